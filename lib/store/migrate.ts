import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pool } from 'pg';
import { Refusal } from '../model/faults';
import { ROOT } from './root';

const MIGRATIONS = join(ROOT, 'prisma/migrations');

/** Any number will do, as long as every release uses the same. */
const MIGRATION_LOCK = 0x74616777;

/** Applies the migrations that the database lacks, all or none. Servers that start together take turns. */
export async function migrate(pool: Pool): Promise<void> {
  const known = readdirSync(MIGRATIONS)
    .filter((name) => /^\d/.test(name))
    .sort();
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await client.query('CREATE TABLE IF NOT EXISTS _migrations (name text PRIMARY KEY)');
    const { rows } = await client.query<{ name: string }>('SELECT name FROM _migrations');
    const applied = rows.map(({ name }) => name);
    const unknown = applied.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      throw new Refusal(
        'unavailable',
        `The database has the migration ${JSON.stringify(unknown)}, which this release does not know. Use the release that wrote it, or a newer one.`,
      );
    }
    for (const name of known.filter((name) => !applied.includes(name))) {
      await client.query(readFileSync(join(MIGRATIONS, name, 'migration.sql'), 'utf8'));
      await client.query('INSERT INTO _migrations VALUES ($1)', [name]);
    }
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}
