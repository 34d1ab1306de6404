import { expect, it } from 'vitest';
import { startTrino } from '../../../test/trino';
import { ADMIN, world } from '../../../test/trino-orders';
import { targetOn } from '../../../test/trino-worlds';
import { connectTrino } from './session';
import { readTrinoViews } from './views';

const trino = await startTrino();

/** A view made after `USE catalog.s`. */
async function createIn(catalog, sql) {
  const headers = { 'X-Trino-User': 'admin', 'X-Trino-Catalog': catalog, 'X-Trino-Schema': 's' };
  const { origin } = new URL(trino.urlOf('admin'));
  let page = await (await fetch(`${origin}/v1/statement`, { method: 'POST', headers, body: sql })).json();
  while (page.nextUri) page = await (await fetch(page.nextUri, { headers })).json();
  expect(page.error).toBeUndefined();
}

it.skipIf(!trino)('finds what views read, under any rules and under ours', { timeout: 600_000 }, async () => {
  await trino.createCatalog('lake', 'iceberg');
  await trino.createCatalog('other');
  for (const schema of ['lake.s', 'lake.t', 'other.s']) {
    await trino.query(`CREATE SCHEMA ${schema}`);
    await trino.query(`CREATE TABLE ${schema}.orders (region varchar, mail varchar, note varchar)`);
  }
  await trino.query('CREATE TABLE other.s.people (mail varchar)');
  for (const sql of [
    'VIEW named AS SELECT "NOTE" FROM lake.s.orders WHERE region = \'mail\'',
    'VIEW cte AS WITH orders AS (SELECT note FROM lake.t.orders) SELECT * FROM orders',
    'VIEW invoker SECURITY INVOKER AS SELECT * FROM lake.s.orders',
    "VIEW nested COMMENT ' SECURITY INVOKER AS ' AS SELECT * FROM lake.s.invoker, other.s.people p (m)",
    'VIEW raw AS SELECT "$path" p, note FROM lake.s.orders',
    'MATERIALIZED VIEW stored AS SELECT mail FROM lake.s.orders',
  ])
    await createIn('lake', `CREATE ${sql}`);
  await createIn('other', 'CREATE VIEW lake.s.short AS SELECT mail FROM orders');

  const session = connectTrino({ url: trino.urlOf('tagwarden') }, { connectSeconds: 60 });
  const orders = { schema: 's', name: 'orders' };
  const views = await readTrinoViews(session, 'lake');
  expect(Object.fromEntries(views.map(({ name, reads }) => [name, reads]))).toEqual({
    named: [{ ...orders, columns: ['region', 'note'] }],
    cte: [{ ...orders, schema: 't', columns: ['note'] }],
    invoker: [],
    nested: [
      { schema: 's', name: 'invoker' },
      { catalog: 'other', schema: 's', name: 'people' },
    ],
    raw: [orders],
    stored: [{ ...orders, columns: ['mail'] }],
    short: [
      { ...orders, columns: ['mail'] },
      { ...orders, schema: 't', columns: ['mail'] },
      { ...orders, catalog: 'other' },
    ],
  });

  // With no rules of the operator's, the login does not see the other catalog.
  await trino.setRules({ catalogs: [] });
  const target = targetOn(trino, 'lake', { catalog: 'db' });
  await target.rollOutWith(ADMIN, await world());
  expect((await target.driver.survey()).views).toEqual(views);

  const prints = [await target.driver.fingerprint()];
  await trino.query("INSERT INTO lake.s.orders VALUES ('EU', 'm', 'n')");
  expect(await target.driver.fingerprint()).toBe(prints[0]);
  for (const sql of [
    'CREATE OR REPLACE VIEW lake.s.invoker AS SELECT * FROM lake.s.orders',
    'CREATE OR REPLACE VIEW lake.s.cte AS SELECT mail note FROM lake.t.orders',
    'ALTER TABLE lake.t.orders RENAME COLUMN note TO remark',
    'DROP TABLE lake.t.orders',
  ]) {
    await trino.query(sql);
    prints.push(await target.driver.fingerprint());
  }
  expect(new Set(prints).size).toBe(5);
  const changed = await readTrinoViews(session, 'lake');
  expect(changed.find(({ name }) => name === 'invoker').reads).toEqual([orders]);
  expect(changed.filter((view, i) => view.definitionHash !== views[i].definitionHash)).toMatchObject([{ name: 'cte' }]);
});
