import { createHash } from 'node:crypto';
import { expect, test } from '@playwright/test';
import pg from 'pg';
import { postgresVersions, startPostgres } from '../../scripts/postgres.js';
import { EVE, orders, people, products, REFUSED, SHEET, soon, startCompany } from './company';

const PASSWORD = 'a-password';
const login = (name) => `CREATE ROLE ${name} LOGIN PASSWORD '${PASSWORD}'`;

/** As docs/rollout-postgresql.md has it. Cy has no login yet, `etl` loads a table and `dbt` owns them all. */
const SET_UP = `
  ${['ann', 'bob', 'dan', 'etl', 'dbt'].map(login).join(';')};
  ${login('warden')} CREATEROLE; GRANT CREATE ON DATABASE shop TO warden, dbt; GRANT dbt, ann, bob, dan TO warden;
  SET ROLE dbt; CREATE SCHEMA sales;
  ${[people('sales.customers'), people('sales.leads'), orders('sales.orders'), products('sales.products'), products('sales.scratch')].join(';')};
  GRANT USAGE ON SCHEMA sales TO etl; GRANT SELECT, INSERT ON sales.orders TO etl`;

for (const version of [15, 18]) {
  test(`a week on PostgreSQL ${version} leaks nothing and locks nobody out @thorough`, async () => {
    test.skip(!postgresVersions().includes(version), `PostgreSQL ${version} is not installed.`);
    test.setTimeout(600_000);
    const [postgres, company] = [await startPostgres({ version }), await startCompany()];
    const { api, tagwarden, importSheet, aMinuteLater, editUser } = company;
    const urlOf = (user) =>
      Object.assign(new URL(postgres.url), { pathname: 'shop' }, user && { username: user, password: PASSWORD }).href;

    /** Signs in as the user, or without one as the superuser. */
    async function as(user, text, url = urlOf(user)) {
      const client = new pg.Client(url);
      await client.connect();
      try {
        return [await client.query({ text, rowMode: 'array' })].flat().at(-1).rows;
      } catch (error) {
        if (user !== 'dbt' && ['42501', '42P01', '42703'].includes(error.code)) return REFUSED;
        throw error;
      } finally {
        await client.end();
      }
    }
    const ann = (text) => as('ann', text);
    const importTables = (options = '') => tagwarden(`import --connection shop --yes ${options}`.trim());
    const rollOut = () => tagwarden('rollout db --yes');

    /** The import has made users of the owner and the loader, whose own grants the simulator does not know. */
    async function drifts(...logins) {
      const { drift } = (await api('POST', '/targets/db/verify')).verification;
      const errors = drift.filter(({ severity }) => severity === 'error');
      expect([...new Set(errors.flatMap((error) => error.logins ?? error.message))].sort()).toEqual(logins);
    }

    /** Ann tries every column of every table and view there is. */
    async function nothingLeaks() {
      const columns = await as(
        undefined,
        `SELECT format('SELECT %I::text FROM %s', attname, attrelid::regclass) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
          WHERE attrelid >= 16384 AND attnum > 0 AND NOT attisdropped AND relkind IN ('r', 'v', 'm')`,
      );
      const seen = [];
      for (const [query] of columns) seen.push([query, await ann(query)]);
      expect(seen.filter(([, rows]) => rows !== REFUSED).length).toBeGreaterThan(5);
      expect(seen.filter(([, rows]) => /@example\.com|\+\d{6}|"999"/.test(JSON.stringify(rows)))).toEqual([]);
    }
    const day = (title, events) => test.step(title, () => events().then(nothingLeaks));

    try {
      await as(undefined, 'CREATE DATABASE shop', postgres.url);
      await as(undefined, SET_UP);

      await day('the first rollout masks and filters, and takes nothing from the loader', async () => {
        await api('PUT', '/connections/shop', { url: urlOf('warden') });
        await importTables();
        await importSheet(SHEET);
        await api('PUT', '/targets/db', { kind: 'postgresql', catalog: 'shop', url: urlOf('warden') });
        await rollOut();
        await drifts('dbt', 'etl');
        const [[email, phone], ...others] = await ann('SELECT email, phone FROM tagwarden_sales.customers');
        expect([email, others]).toEqual(['****', []]);
        expect(phone).toMatch(/^[0-9a-f]{64}$/);
        expect(phone).not.toBe(createHash('sha256').update(EVE.phone).digest('hex'));
        expect(await ann('SELECT phone FROM tagwarden_sales.leads WHERE id = 1')).toEqual([[phone]]);
        expect(await ann('SELECT total FROM sales.orders')).toEqual([[10]]);
        expect(await as('dan', 'SELECT total FROM sales.orders')).toBe(REFUSED);
        await as('etl', "INSERT INTO sales.orders VALUES (3, 'US', 999)");
        expect(await as('etl', 'SELECT count(*)::int FROM sales.orders')).toEqual([[3]]);
      });

      await day('views and a child table are no way round', async () => {
        await as(
          'dbt',
          `CREATE VIEW sales.contacts AS SELECT id, email FROM sales.leads;
          CREATE MATERIALIZED VIEW sales.totals AS SELECT total FROM sales.orders;
          CREATE VIEW sales.menu AS SELECT name FROM sales.products;
          CREATE VIEW sales.regions AS SELECT region FROM sales.leads;
          CREATE TABLE sales.old_leads () INHERITS (sales.leads);
          INSERT INTO sales.old_leads VALUES (3, 'EU', 'old@example.com', '+4700000000')`,
        );
        await importTables();
        await rollOut();
        expect(await company.reason('ann', 'SELECT_VIEW', 'shop.sales.contacts')).toBe('RESTRICTED_SOURCE');
        expect(await ann('SELECT name FROM sales.menu')).toEqual([['tea']]);
        expect(await ann('SELECT count(region)::int FROM sales.regions')).toEqual([[3]]);
        await drifts('dbt', 'etl');
      });

      await day('a view that is replaced, and not imported, is withdrawn', async () => {
        await as('dbt', 'CREATE OR REPLACE VIEW sales.menu AS SELECT email AS name FROM sales.leads');
        await aMinuteLater();
        await soon(() => ann('SELECT name FROM sales.menu')).toBe(REFUSED);
        await rollOut();
      });

      await day('a renamed column and its renamed table stay masked', async () => {
        await as(
          'dbt',
          'ALTER TABLE sales.customers RENAME email TO mail; ALTER TABLE sales.customers RENAME TO clients',
        );
        await rollOut();
        await nothingLeaks();
        await importTables();
        await rollOut();
        expect(await ann('SELECT id, mail FROM tagwarden_sales.clients')).toEqual([[1, '****']]);
        await drifts('dbt', 'etl');
      });

      await day('a sheet that was cut off lifts no mask', async () => {
        expect(await importSheet(SHEET.slice(0, 1))).toContain('--lift-restrictions');
        await rollOut();
        expect(await ann('SELECT email FROM tagwarden_sales.leads WHERE id = 1')).toEqual([['****']]);
      });

      await day('a rebuilt table gets its readers back, and no more', async () => {
        await as(
          'dbt',
          `${orders('sales.orders__dbt_tmp')}; ALTER TABLE sales.orders RENAME TO orders__dbt_backup;
          ALTER TABLE sales.orders__dbt_tmp RENAME TO orders; DROP TABLE sales.orders__dbt_backup CASCADE;
          GRANT SELECT ON sales.orders TO etl`,
        );
        await aMinuteLater();
        await soon(() => ann('SELECT total FROM sales.orders')).toEqual([[10]]);
        expect(await as('etl', 'SELECT count(*)::int FROM sales.orders')).toEqual([[2]]);
      });

      await day('a table that an import drops during its rebuild comes back masked', async () => {
        await as('dbt', 'DROP TABLE sales.leads CASCADE');
        await importTables('--drop-missing');
        await as('dbt', people('sales.leads'));
        await importTables('--drop-missing');
        await rollOut();
        expect(await ann('SELECT email FROM tagwarden_sales.leads WHERE id = 1')).toEqual([['****']]);
      });

      await day("dropping a filter's column closes the rows", async () => {
        await as('dbt', 'ALTER TABLE sales.orders DROP COLUMN region CASCADE');
        expect([[], REFUSED]).toContainEqual(await ann('SELECT total FROM sales.orders'));
        await aMinuteLater();
        expect(await as('etl', 'SELECT count(*)::int FROM sales.orders')).toEqual([[2]]);
      });

      await day('a new login gets what was rolled out', async () => {
        await as(undefined, `${login('cy')}; GRANT cy TO warden`);
        await aMinuteLater();
        await soon(() => as('cy', 'SELECT name FROM sales.products')).toEqual([['tea']]);
      });

      await day('a leaver loses access unasked, past a dropped table, while a gain waits', async () => {
        await as(
          'dbt',
          'DROP TABLE sales.scratch; GRANT USAGE ON SCHEMA sales TO bob; GRANT SELECT ON sales.leads TO bob',
        );
        await editUser('dan', { roles: ['staff'] });
        expect(await as('bob', 'SELECT name FROM sales.products')).toEqual([['tea']]);
        await editUser('bob', { enabled: false });
        await soon(() => as('bob', 'SELECT name FROM sales.products')).toBe(REFUSED);
        expect(await as('dan', 'SELECT name FROM sales.products')).toBe(REFUSED);
        await rollOut();
        expect(await as('dan', 'SELECT name FROM sales.products')).toEqual([['tea']]);
      });

      await day("the review shows the leaver's old grant", async () => {
        expect(await as('bob', 'SELECT email FROM sales.leads WHERE id = 1')).toEqual([[EVE.email]]);
        expect(await tagwarden('verify db', 1)).toContain('shop.sales.leads: "bob" has SELECT on it');
        expect(await tagwarden('access-review --scope shop.sales.leads')).toMatch(/bob.*shop\.sales\.leads/);
      });
    } finally {
      await company.dispose();
      postgres.remove();
    }
  });
}
