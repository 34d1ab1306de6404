import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from '@playwright/test';
import { connectTrino } from '../../lib/connectors/trino/session';
import { findTrino, launchTrino, REFRESH_MS, trinoIn } from '../../scripts/trino.js';
import { ADMIN_TOKEN } from '../api/support/client';
import { EVE, orders, people, products, REFUSED, SHEET, soon, startCompany } from './company';

/** As docs/rollout-trino.md has it, for whoever builds the tables. */
const FOR_DBT = {
  catalogs: [{ user: 'dbt', catalog: 'shop', allow: 'all' }],
  schemas: [{ user: 'dbt', catalog: 'shop', owner: true }],
  tables: [
    { user: 'dbt', catalog: 'shop', privileges: ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'OWNERSHIP', 'GRANT_SELECT'] },
  ],
};

test('a week on Trino leaks nothing and locks nobody out @thorough', async () => {
  test.skip(!findTrino(), 'Trino is not installed.');
  test.setTimeout(900_000);
  const [trino, company] = [await launchTrino(), await startCompany()];
  const { api, tagwarden, importSheet, aMinuteLater, editUser } = company;
  const { url, rulesFile } = trinoIn(trino.folder);
  const urlOf = (user) => url.replace('//', `//${user}@`);
  const query = (user, text) => connectTrino({ url: urlOf(user) }, { connectSeconds: 60 }).query(text);
  const as = (user, text) =>
    query(user, text).catch((error) => (error.kind === 'invalid' ? REFUSED : Promise.reject(error)));
  const ann = (text) => as('ann', text);
  const importTables = (options = '') => tagwarden(`import --connection shop --yes ${options}`.trim());
  const dbt = async (...statements) => {
    for (const text of statements) await query('dbt', text);
  };

  /** Ann tries every column of every table and view there is, and their statistics. */
  async function nothingLeaks() {
    const columns = await query(
      'dbt',
      "SELECT table_name, column_name FROM shop.information_schema.columns WHERE table_schema = 'sales'",
    );
    const asked = columns.flatMap(([table, column]) => [
      `SELECT ${column} FROM shop.sales.${table}`,
      `SHOW STATS FOR shop.sales.${table}`,
    ]);
    const seen = [];
    for (const text of new Set(asked)) seen.push([text, await ann(text)]);
    expect(seen.filter(([, rows]) => rows !== REFUSED).length).toBeGreaterThan(2);
    expect(seen.filter(([, rows]) => /@example\.com|\+\d{6}|\b999\b/.test(JSON.stringify(rows)))).toEqual([]);
  }
  const day = (title, events) => test.step(title, () => events().then(nothingLeaks));

  let watch;
  try {
    writeFileSync(rulesFile, JSON.stringify({ catalogs: [{ user: 'dbt', allow: 'owner' }, { allow: 'all' }] }));
    await setTimeout(REFRESH_MS + 50);
    await dbt(
      `CREATE CATALOG shop USING iceberg WITH ("iceberg.catalog.type" = 'TESTING_FILE_METASTORE',
        "hive.metastore.catalog.dir" = 'file://${join(trino.folder, 'warehouse')}')`,
      'CREATE SCHEMA shop.sales',
      ...[people('shop.sales.customers'), people('shop.sales.leads'), orders('shop.sales.orders')],
      ...[products('shop.sales.products'), products('shop.sales.scratch')],
    );

    await day('the first rollout masks and filters', async () => {
      await api('PUT', '/connections/shop', { url: `${urlOf('tagwarden')}/shop` });
      await importTables();
      await importSheet(SHEET);
      await api('PUT', '/targets/db', { kind: 'trino', catalog: 'shop', url: urlOf('tagwarden'), rulesFile });
      mkdirSync(`${rulesFile}.d`);
      writeFileSync(join(`${rulesFile}.d`, 'first.json'), JSON.stringify(FOR_DBT));
      await tagwarden('rollout db --yes');
      const env = { ...process.env, ...company.env, TAGWARDEN_URL: company.server.url, TAGWARDEN_TOKEN: ADMIN_TOKEN };
      watch = spawn(process.execPath, ['bin/tagwarden.js', 'rollout', 'db', '--watch', '--yes'], {
        env,
        stdio: 'ignore',
      });
      // No key has been set up in Trino, so the hash is NULL.
      await soon(() => ann('SELECT id, email, phone FROM shop.sales.customers')).toEqual([[1, '****', null]]);
      expect(await ann('SELECT total FROM shop.sales.orders')).toEqual([[10]]);
      expect(await ann('ALTER TABLE shop.sales.products EXECUTE optimize')).toBe(REFUSED);
    });

    await day('views are no way round', async () => {
      await dbt(
        'CREATE VIEW shop.sales.contacts AS SELECT id, email FROM shop.sales.leads',
        'CREATE VIEW shop.sales.menu AS SELECT name FROM shop.sales.products',
      );
      await importTables();
      expect(await company.reason('ann', 'SELECT_VIEW', 'shop.sales.contacts')).toBe('RESTRICTED_SOURCE');
      await soon(() => ann('SELECT name FROM shop.sales.menu')).toEqual([['tea']]);
    });

    await day('a view that is replaced, and not imported, is withdrawn', async () => {
      await dbt('CREATE OR REPLACE VIEW shop.sales.menu AS SELECT email AS name FROM shop.sales.leads');
      await aMinuteLater();
      await soon(() => ann('SELECT name FROM shop.sales.menu')).toBe(REFUSED);
    });

    await day('a renamed column stays masked, in old snapshots too', async () => {
      const [[snapshot]] = await query(
        'dbt',
        'SELECT CAST(max(snapshot_id) AS varchar) FROM shop.sales."customers$snapshots"',
      );
      await dbt('ALTER TABLE shop.sales.customers RENAME COLUMN email TO mail');
      await nothingLeaks();
      await importTables('--drop-missing');
      await soon(() => ann('SELECT id, mail FROM shop.sales.customers')).toEqual([[1, '****']]);
      const old = `SELECT email FROM shop.sales.customers FOR VERSION AS OF ${snapshot} WHERE id = 1`;
      expect(await query('dbt', old)).toEqual([[EVE.email]]);
      expect(await ann(old)).toBe(REFUSED);
    });

    await day('a renamed table stays masked and filtered', async () => {
      await dbt('ALTER TABLE shop.sales.customers RENAME TO shop.sales.clients');
      await importTables('--drop-missing');
      await soon(() => ann('SELECT id, mail FROM shop.sales.clients')).toEqual([[1, '****']]);
    });

    await day('a sheet that was cut off lifts no mask', async () => {
      expect(await importSheet(SHEET.slice(0, 1))).toContain('--lift-restrictions');
      await aMinuteLater();
      expect(await ann('SELECT email FROM shop.sales.leads WHERE id = 1')).toEqual([['****']]);
    });

    await day('a table that an import drops during its rebuild comes back masked', async () => {
      await dbt('DROP TABLE shop.sales.leads');
      await importTables('--drop-missing');
      await dbt(people('shop.sales.leads'));
      await importTables('--drop-missing');
      await soon(() => ann('SELECT email FROM shop.sales.leads WHERE id = 1')).toEqual([['****']]);
    });

    await day('a rebuilt table keeps its readers', async () => {
      await dbt('DROP TABLE shop.sales.orders');
      await aMinuteLater();
      await dbt(orders('shop.sales.orders'));
      await aMinuteLater();
      await soon(() => ann('SELECT total FROM shop.sales.orders')).toEqual([[10]]);
    });

    await day('a leaver loses access past a dropped table', async () => {
      await dbt('DROP TABLE shop.sales.scratch');
      expect(await as('bob', 'SELECT name FROM shop.sales.products')).toEqual([['tea']]);
      await editUser('bob', { enabled: false });
      await soon(() => as('bob', 'SELECT name FROM shop.sales.products')).toBe(REFUSED);
    });

    await test.step('a revocation that nobody delivers is a failure', async () => {
      watch.kill();
      await once(watch, 'close');
      await editUser('cy', { enabled: false });
      // The server counts the delay from when it notices the revocation.
      await aMinuteLater();
      await aMinuteLater();
      expect((await api('GET', '/targets/db')).target).toMatchObject({
        revoking: true,
        failure: { message: expect.stringContaining('--watch') },
      });
    });
  } finally {
    watch?.kill();
    await company.dispose();
    trino.remove();
  }
});
