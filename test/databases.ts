import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll } from 'vitest';
import { findPostgres, startPostgres } from '../scripts/postgres.js';
import { copyEmptyDatabase } from './empty-database';

export const hasLocalPostgres = Boolean(findPostgres());
export const hasPostgres = Boolean(process.env.TEST_DATABASE_URL) || hasLocalPostgres;

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.toReversed()) await cleanup();
});

/** With nothing in it, as on a first start. */
export function newBareFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tagwarden-test-'));
  cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
  return { folder };
}

/** With an embedded database that has no tables yet. */
export function newFolder() {
  const location = newBareFolder();
  copyEmptyDatabase(location.folder);
  return location;
}

/** A server that a test may stop and start. */
export async function newPostgresServer(version?) {
  const server = await startPostgres({ version });
  cleanups.push(server.remove);
  return server;
}

export async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

let serverUrl = process.env.TEST_DATABASE_URL;

/** An empty database of its own, so that nothing else on the server is touched. */
export async function newPostgresDatabase() {
  serverUrl ||= (await newPostgresServer()).url;
  const name = `tagwarden_test_${randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `CREATE DATABASE ${name}`);
  cleanups.push(() => query(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`));
  return { url: Object.assign(new URL(serverUrl), { pathname: name }).href, data: newBareFolder().folder };
}

export const DATABASES = [
  { kind: 'the embedded database', isAvailable: true, newLocation: newFolder },
  { kind: 'a PostgreSQL server', isAvailable: hasPostgres, newLocation: newPostgresDatabase },
];
