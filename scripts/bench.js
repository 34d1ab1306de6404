// `npm run bench`. Packages are installed before anything that needs them is imported.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './project.js';
import { buildCommand, install } from './steps.js';

await install();
await buildCommand();

// As deep as lib/store, so that `../..` is the project's folder in the source and in the bundle.
const outdir = join(ROOT, 'node_modules/.bench');
const { build } = await import('esbuild');
await build({
  absWorkingDir: ROOT,
  entryPoints: ['bench/main.ts', 'bench/jobs/*.ts'],
  entryNames: '[name]',
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  packages: 'external',
  external: ['./scripts/*'],
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
await import(pathToFileURL(join(outdir, 'main.mjs')).href);
