// The steps from a fresh clone to a running console. Each does nothing while its result is up to date.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson, ROOT, run, runTool, whenStale } from './project.js';

/** Standard output belongs to the command that the user asked for. */
const TO_STDERR = /** @type {['ignore', 2, 2]} */ (['ignore', 2, 2]);

/** @type {(lock: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (lock) => (existsSync(join(ROOT, lock)) ? readJson(lock).packages : {});

export async function install() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isInstalled = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || (installed[path] ? installed[path].version === version : optional),
  );
  if (isInstalled) return;
  console.error('Installing packages. This takes a minute or two, once…');
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // These two would be inherited from `npm install --global` and `npm pack --dry-run`.
  args.push('--global=false', '--dry-run=false');
  if (!(await run('npm', args, { stdio: TO_STDERR, shell: process.platform === 'win32' }))) process.exit(1);
}

export const generateClient = () =>
  whenStale({ output: 'lib/store/generated', sources: ['prisma/schema.prisma', 'package-lock.json'] }, () =>
    runTool('prisma', ['generate', '--no-hints'], {
      quiet: true,
      // Generating never runs the schema engine, but downloads it unless told that there is one.
      env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    }),
  );

/** What every command on files needs. Node takes longer to find and load their hundreds of files than to answer. */
const BUNDLED = ['commander', 'fastest-levenshtein', 'jsonc-parser', 'yaml', 'zod'];

/** Gives the paths of the files that it wrote. */
async function bundleCommand() {
  const { build } = await import('esbuild');
  const { dependencies } = readJson('package.json');
  const commit = spawnSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).stdout?.trim();
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    // The library is what package.json exports. The last three are started by their paths.
    entryPoints: {
      main: 'lib/cli/main.ts',
      library: 'lib/library/index.ts',
      worker: 'lib/cli/server/worker.ts',
      'embedded-thread': 'lib/store/embedded-thread.ts',
      development: 'lib/server/development.ts',
    },
    // For /api/version.
    define: {
      'process.env.BUILD_DATE': JSON.stringify(new Date().toISOString()),
      'process.env.BUILD_COMMIT': JSON.stringify(commit || 'unknown'),
    },
    // As deep as lib/store and lib/cli, so that `../..` is the project's folder in the source and in the bundle.
    outdir: 'dist/cli',
    bundle: true,
    // Keeps `import()` lazy, so that commands on files load neither Next nor the database.
    splitting: true,
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    mainFields: ['module', 'main'],
    // Some of the bundled packages `require` parts of Node.
    banner: { js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);` },
    platform: 'node',
    format: 'esm',
    target: 'node20',
    write: false,
  });
  // Another command may be starting now: each file appears whole, and chunks before the entry that needs them.
  /** @param {{ path: string }} file */
  const isEntry = ({ path }) => Number(!/-[A-Z\d]{8}\.js$/.test(path));
  for (const { path, contents } of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  return outputFiles.map(({ path }) => path);
}

const LIB_SOURCES = ['lib', 'prisma/schema.prisma', 'package-lock.json'];

export async function buildCommand() {
  await generateClient();
  // esbuild prints its own errors.
  await whenStale({ output: 'dist', sources: [...LIB_SOURCES, 'scripts/steps.js', 'package.json'] }, () =>
    bundleCommand().then(
      () => true,
      (error) => (error.errors ? false : Promise.reject(error)),
    ),
  );
}

const CONSOLE_SOURCES = [
  'app',
  'components',
  ...LIB_SOURCES,
  'public',
  'instrumentation.ts',
  'instrumentation-client.ts',
  'next.config.js',
  'postcss.config.js',
  'tsconfig.json',
];

export async function buildConsole() {
  await buildCommand();
  const output = process.env.NEXT_DIST_DIR || '.next';
  await whenStale({ output, sources: CONSOLE_SOURCES }, () => {
    console.error('Building the console. This takes a minute or two…');
    return runTool('next', ['build'], { quiet: true, env: { NODE_ENV: 'production' } });
  });
}

/** All that `files` in package.json names. */
export async function buildPackage() {
  delete process.env.NEXT_DIST_DIR;
  await install();
  await buildConsole();
  // The chunks of earlier bundles are otherwise kept, for a server that is still running on them.
  const current = await bundleCommand();
  const files = readdirSync(join(ROOT, 'dist/cli')).map((name) => join(ROOT, 'dist/cli', name));
  for (const file of files) if (!current.includes(file)) rmSync(file);
}
