// A throw-away PostgreSQL server on loopback, made from the programs installed on this machine.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findProgram } from './project.js';

const DEBIAN = '/usr/lib/postgresql';

/** The rules for roles changed in version 16, so `.ci/run` installs this version beside Debian's. */
export const NEWEST_POSTGRES = 18;

const isRoot = process.getuid?.() === 0;

/** Root runs the server as `nobody`, who cannot enter root's home, and an installation cannot be moved. */
const caches = isRoot ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
export const POSTGRES_CACHE = join(caches, 'tagwarden', `postgresql-${NEWEST_POSTGRES}`);

/** The folders of PostgreSQL's server programs, which Debian keeps off PATH. The first is the default. */
function installations() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const onPath = findProgram(['initdb']);
  return [
    ...debian.map((version) => join(DEBIAN, version, 'bin')),
    ...(onPath ? [dirname(onPath)] : []),
    join(POSTGRES_CACHE, 'bin'),
  ].filter((folder) => existsSync(join(folder, 'initdb')));
}

/** @param {string} folder */
const versionIn = (folder) => Number(/\d+/.exec(String(execFileSync(join(folder, 'initdb'), ['--version']))));

/** The major versions to test on: the oldest that is installed, or all of them in a thorough run. */
export function postgresVersions() {
  const installed = [...new Set(installations().map(versionIn))].sort((a, b) => a - b);
  return process.env.TEST_THOROUGH ? installed : installed.slice(0, 1);
}

/**
 * The folder of the server programs of this major version, or of any.
 * @param {number} [version]
 */
export const findPostgres = (version) =>
  installations().find((folder) => version === undefined || versionIn(folder) === version);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
export function unprivileged() {
  if (!isRoot) return {};
  /** @param {string} option */
  const id = (option) => Number(execFileSync('id', [option, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/**
 * Gives its `url`, `stop` and `start` to interrupt it, and `remove`. Nothing if PostgreSQL is not installed.
 * @param {{ durable?: boolean, within?: string, version?: number }} options
 */
export async function startPostgres({ durable = false, within = tmpdir(), version } = {}) {
  const programs = findPostgres(version);
  if (!programs) return undefined;
  const folder = mkdtempSync(join(within, 'tagwarden-postgres-'));
  const user = unprivileged();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const { PATH, NODE_ENV } = process.env;
  const options = { ...user, cwd: folder, env: { PATH, NODE_ENV, PGDATA: join(folder, 'data'), LC_ALL: 'C' } };
  /** @type {(program: string, ...args: string[]) => void} */
  const call = (program, ...args) => void execFileSync(join(programs, program), args, options);

  const password = randomBytes(16).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  call('initdb', '--username=postgres', '--pwfile=password', '--auth=scram-sha-256', '--encoding=UTF8', '--no-sync');
  const port = await freePort();
  // Not UTC, to show that stored times do not depend on the server's zone. No test cuts the power: only the benchmark syncs.
  const settings = `-p ${port} -h 127.0.0.1 -c unix_socket_directories= -c TimeZone=Asia/Kolkata -c fsync=${durable}`;
  const start = () => call('pg_ctl', 'start', '--log=log', '-o', settings);
  const stop = () => void spawnSync(join(programs, 'pg_ctl'), ['stop', '--mode=fast'], options);
  const remove = () => {
    stop();
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', remove);
  start();
  return { url: `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`, programs, start, stop, remove };
}
