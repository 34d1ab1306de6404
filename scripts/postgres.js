// A throw-away PostgreSQL server on loopback, made from the programs installed on this machine.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findProgram } from './project.js';

const DEBIAN = '/usr/lib/postgresql';

/** The folder of PostgreSQL's server programs, which Debian keeps off PATH. */
export function findPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const initdb = findProgram(
    ['initdb'],
    versions.map((version) => join(DEBIAN, version, 'bin')),
  );
  return initdb && dirname(initdb);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (option) => Number(execFileSync('id', [option, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** Gives its `url`, `stop` and `start` to interrupt it, and `remove`. Nothing if PostgreSQL is not installed. */
export async function startPostgres({ durable = false, within = tmpdir() } = {}) {
  const programs = findPostgres();
  if (!programs) return undefined;
  const folder = mkdtempSync(join(within, 'tagwarden-postgres-'));
  const user = unprivileged();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, PGDATA: join(folder, 'data'), LC_ALL: 'C' } };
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
  return { url: `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`, start, stop, remove };
}
