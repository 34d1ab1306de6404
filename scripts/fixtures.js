// `node scripts/fixtures.js [--folder] [COMMIT]`: has this checkout, or that commit, write the sample store and its
// bundle into test/fixtures, under the number of its last migration. `--folder` keeps the embedded database's files too.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { brotliCompressSync, constants } from 'node:zlib';
import { buildSync } from 'esbuild';
import { ROOT } from './project.js';
import { buildCommand } from './steps.js';

const { values, positionals } = parseArgs({ options: { folder: { type: 'boolean' } }, allowPositionals: true });
const [commit] = positionals;

// The fixtures must need none of the user's secrets, and never touch their database.
const env = { PATH: process.env.PATH, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
const call = (cwd, program, args, input) => execFileSync(program, args, { cwd, env, input, maxBuffer: 2 ** 30 });

// Inside the checkout, where an earlier commit finds its packages.
const scratch = mkdtempSync(join(ROOT, 'dist-fixtures-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
await buildCommand();
const release = commit ? scratch : ROOT;
if (commit) {
  call(scratch, 'tar', ['-x'], call(ROOT, 'git', ['archive', commit]));
  call(scratch, process.execPath, [join(ROOT, 'node_modules/prisma/build/index.js'), 'generate']);
}

const migrations = readdirSync(join(release, 'prisma/migrations')).filter((name) => /^\d/.test(name));
const fixtures = join(ROOT, 'test/fixtures', migrations.sort().at(-1).slice(0, 4));
if (existsSync(fixtures)) {
  console.error(`${fixtures} exists. What a release has written is never written again.`);
  process.exit(1);
}

const [data, output] = ['data', 'output'].map((name) => join(scratch, name));
// As deep as lib/store, so that it finds that release's migrations.
const outfile = join(release, 'node_modules/.cache/write-fixtures.mjs');
const bundling = { bundle: true, packages: 'external', platform: 'node', format: 'esm' };
buildSync({ entryPoints: [join(ROOT, 'test/fixtures/write.ts')], outfile, alias: { '@': release }, ...bundling });
mkdirSync(output);
call(release, process.execPath, [outfile, data, output]);
call(ROOT, process.execPath, ['bin/tagwarden.js', 'backup', join(output, 'store.backup'), '--data', data]);
if (values.folder) {
  const archive = call(data, 'tar', ['-c', '--owner=0', '--group=0', '--numeric-owner', 'database']);
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
  writeFileSync(join(output, 'folder.tar.br'), brotliCompressSync(archive, { params }));
}
renameSync(output, fixtures);
console.log(`Wrote ${fixtures}.`);
