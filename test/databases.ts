import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll } from 'vitest';
import { findPostgres, startPostgres } from '../scripts/postgres.js';
import { IS_THOROUGH } from './effort';
import { copyEmptyDatabase, copyMigratedDatabase } from './empty-database';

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

/** Only a thorough run waits for the disk, which syncs a thousand files at each opening. */
function folderWith(copyDatabase) {
  const { folder } = newBareFolder();
  copyDatabase(folder);
  return { folder, isScratch: !IS_THOROUGH };
}

/** With an embedded database that has no tables yet, for a test of migrating or restoring. */
export const newEmptyFolder = () => folderWith(copyEmptyDatabase);

/** With a store that holds nothing. */
export const newFolder = () => folderWith(copyMigratedDatabase);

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
  { kind: 'the embedded database', isAvailable: true, newLocation: newFolder, newEmpty: newEmptyFolder },
  {
    kind: 'a PostgreSQL server',
    isAvailable: hasPostgres,
    newLocation: newPostgresDatabase,
    newEmpty: newPostgresDatabase,
  },
];
