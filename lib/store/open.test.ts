import { readFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { diffSchemas } from '@/scripts/schema-diff.js';
import { DATABASES, hasPostgres, newBareFolder, newFolder, newPostgresDatabase, query } from '@/test/databases';
import { copyEmptyDatabase } from '@/test/empty-database';
import { openDatabase } from './open';

const CATALOG = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default) AS line
    FROM information_schema.columns WHERE table_schema = 'public'
  UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
  UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'`;
const linesOf = (rows) =>
  rows
    .map(({ line }) => line)
    .filter((line) => !line.includes('_migrations'))
    .sort();

let wanted;
beforeAll(async () => {
  const scratch = await PGlite.create(copyEmptyDatabase(newBareFolder().folder));
  await scratch.exec(await diffSchemas(undefined, readFileSync('prisma/schema.prisma', 'utf8')));
  wanted = linesOf((await scratch.query(CATALOG)).rows);
  await scratch.close();
});

for (const { kind, isAvailable, newEmpty } of DATABASES) {
  describe.skipIf(!isAvailable)(`opening ${kind}`, () => {
    let location, database;
    beforeAll(async () => (database = await openDatabase((location = await newEmpty()))) && undefined);
    afterAll(() => database?.close());

    test('the migrations build exactly what schema.prisma describes', async () => {
      expect(wanted.length).toBeGreaterThan(200);
      expect(linesOf(await database.use((prisma) => prisma.$queryRawUnsafe(CATALOG)))).toEqual(wanted);
    });

    test('a COMMIT that fails is reported, and the connection works afterwards', async () => {
      const write = database.use((prisma) =>
        prisma.$transaction(async (tx) => {
          await tx.$executeRaw`CREATE TABLE twice (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)`;
          await tx.$executeRaw`INSERT INTO twice VALUES (1), (1)`;
        }),
      );
      await expect(write).rejects.toThrow(/unique/i);
      expect(await database.use((prisma) => prisma.$queryRaw`SELECT to_regclass('twice')::text AS t`)).toEqual([
        { t: null },
      ]);
    });

    test('a database from a newer release is refused', async () => {
      await database.use((prisma) => prisma.$executeRaw`INSERT INTO _migrations VALUES ('9999_future')`);
      await database.close();
      database = undefined;
      await expect(openDatabase(location)).rejects.toThrow('"9999_future", which this release does not know');
    });
  });
}

test('the snapshot that the next migration starts from matches schema.prisma', async () => {
  const [from, to] = ['migrated.snapshot', 'schema.prisma'].map((file) => readFileSync(`prisma/${file}`, 'utf8'));
  expect(await diffSchemas(from, to)).toContain('This is an empty migration');
});

test('a bare folder gets a database, and cannot be opened again while it is open', async () => {
  const location = newBareFolder();
  const first = await openDatabase(location);
  await expect(openDatabase(location)).rejects.toThrow('is in use by another Tagwarden process');
  expect(await first.isUp()).toBe(true);
  await first.close();
});

test.skipIf(!hasPostgres)('servers that start together on an empty database migrate it once', async () => {
  const location = await newPostgresDatabase();
  const databases = await Promise.all([1, 2, 3].map(() => openDatabase(location)));
  await Promise.all(databases.map((database) => database.close()));
  const { rows } = await query(location.url, `SELECT name FROM _migrations WHERE name LIKE '0001%'`);
  expect(rows).toEqual([{ name: '0001_initial' }]);
});

test('the embedded database cuts back its write-ahead log by itself', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const database = await openDatabase(newFolder());
  onTestFinished(() => database.close().finally(vi.useRealTimers));
  const read = (prisma) => prisma.$queryRaw`SELECT checkpoint_lsn::text FROM pg_control_checkpoint()`;
  const before = await database.use(read);
  vi.advanceTimersByTime(15 * 60_000);
  expect(await database.use(read)).not.toEqual(before);
});
