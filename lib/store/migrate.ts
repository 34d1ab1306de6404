import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientBase } from 'pg';
import { Refusal } from '../model/faults';
import { ROOT } from './root';

const MIGRATIONS = join(ROOT, 'prisma/migrations');

/** Any number will do, as long as every release uses the same. */
const MIGRATION_LOCK = 0x74616777;

export const knownMigrations = (): string[] =>
  readdirSync(MIGRATIONS)
    .filter((name) => /^\d/.test(name))
    .sort();

export const sqlOf = (migration: string): string => readFileSync(join(MIGRATIONS, migration, 'migration.sql'), 'utf8');

/** `holder` begins the sentence. */
export function refuseNewer(holder: string, migrations: readonly string[]): void {
  const known = knownMigrations();
  const unknown = migrations.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Refusal(
    'unavailable',
    `${holder} has the migration ${JSON.stringify(unknown)}, which this release does not know. Use the release that wrote it, or a newer one.`,
  );
}

/** None if the database holds no store. Refuses one from a newer release. */
export async function appliedMigrations(client: ClientBase): Promise<string[]> {
  if (!(await client.query(`SELECT WHERE to_regclass('_migrations') IS NOT NULL`)).rowCount) return [];
  const { rows } = await client.query<{ name: string }>('SELECT name FROM _migrations');
  const applied = rows.map(({ name }) => name).sort();
  refuseNewer('The database', applied);
  return applied;
}

/** Until the transaction ends, no other process migrates. */
export async function lockMigrations(client: ClientBase): Promise<void> {
  await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
}

/** Applies those of `wanted` that the database lacks. The caller holds the lock. */
export async function applyMigrations(client: ClientBase, wanted = knownMigrations()): Promise<void> {
  const applied = await appliedMigrations(client);
  await client.query('CREATE TABLE IF NOT EXISTS _migrations (name text PRIMARY KEY)');
  for (const name of wanted.filter((name) => !applied.includes(name))) {
    await client.query(sqlOf(name));
    await client.query('INSERT INTO _migrations VALUES ($1)', [name]);
  }
}
