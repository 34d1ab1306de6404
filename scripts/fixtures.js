// `node scripts/fixtures.js [--folder] [COMMIT]`: has that commit, or HEAD, write the sample store into test/fixtures,
// under the number of its last migration and its hash. `--folder` keeps the embedded database's files too.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { brotliCompressSync, constants } from 'node:zlib';
import { buildSync } from 'esbuild';
import { startPostgres } from './postgres.js';
import { refuse, ROOT } from './project.js';

const { values, positionals } = parseArgs({ options: { folder: { type: 'boolean' } }, allowPositionals: true });

// The fixtures must need none of the user's secrets, and never touch their database.
/** @type {NodeJS.ProcessEnv} */
const env = {
  NODE_ENV: 'production',
  PATH: process.env.PATH,
  CHECKPOINT_DISABLE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};
/** @type {(cwd: string, program: string, args: string[], input?: Buffer) => Buffer} */
const call = (cwd, program, args, input) => execFileSync(program, args, { cwd, env, input, maxBuffer: 2 ** 30 });

const commit = String(call(ROOT, 'git', ['rev-parse', '--short=7', positionals[0] ?? 'HEAD'])).trim();
const release = mkdtempSync(join(tmpdir(), 'tagwarden-release-'));
process.once('exit', () => rmSync(release, { recursive: true, force: true }));
call(release, 'tar', ['-x'], call(ROOT, 'git', ['archive', commit]));
symlinkSync(join(ROOT, 'node_modules'), join(release, 'node_modules'));

const migrations = readdirSync(join(release, 'prisma/migrations')).filter((name) => /^\d/.test(name));
const fixtures = join(ROOT, 'test/fixtures', `${migrations.sort().at(-1)?.slice(0, 4)}-${commit}`);
if (existsSync(fixtures)) refuse(`${fixtures} exists. What a release has written is never written again.`);
const engine = (await startPostgres()) ?? refuse('Install PostgreSQL: the sample store rolls out to one.');

call(release, process.execPath, [join(ROOT, 'node_modules/prisma/build/index.js'), 'generate']);
const [data, output] = [join(release, 'data'), join(release, 'output')];
// As deep as lib/store, so that it finds that release's migrations.
const outfile = join(release, 'dist/cli/write-fixtures.mjs');
const bundling = /** @type {const} */ ({ bundle: true, packages: 'external', platform: 'node', format: 'esm' });
buildSync({ entryPoints: [join(ROOT, 'test/fixtures/write.ts')], outfile, alias: { '@': release }, ...bundling });
mkdirSync(output);
call(release, process.execPath, [outfile, data, output, engine.url]);

env.PGPASSWORD = new URL(engine.url).password;
const dump = call(release, join(engine.programs, 'pg_dumpall'), ['--no-role-passwords', '--dbname', engine.url]);
writeFileSync(join(output, 'engine.sql'), dump);
if (existsSync(join(data, 'secret.key'))) cpSync(join(data, 'secret.key'), join(output, 'secret.key'));
if (values.folder) {
  const archive = call(data, 'tar', ['-c', '--owner=0', '--group=0', '--numeric-owner', 'database']);
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
  writeFileSync(join(output, 'folder.tar.br'), brotliCompressSync(archive, { params }));
}
cpSync(output, fixtures, { recursive: true });
console.log(`Wrote ${fixtures}.`);
