import { describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { attempt, REFUSED } from '../../../../test/rollout-postgresql';
import { EU_MASKED, IDS, MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';
import { finish } from '../../../engine';
import { intendedAccess } from '../../../targets/derive';
import { relationIdSql } from '../ids';

describe.each(postgresVersions())('between a change in PostgreSQL %i and the next import', (version) => {
  const db = useShop(version);
  const idOf = async (name) =>
    (await attempt(db.admin, `SELECT ${relationIdSql(`'shop.${name}'::regclass::oid`)}`))[0][0];

  /** Rolls out the shop with the ids that an import would give it, then again after the change. */
  async function after(change, edit?) {
    const ids = { orders: await idOf('orders'), notes: await idOf('notes') };
    const state = await shop((parts) => {
      for (const [name, engineId] of Object.entries(ids)) {
        parts[name].engineId = engineId;
        parts[name].columns.forEach((column, i) => (column.engineId = String(i + 1)));
      }
      edit?.(parts);
    });
    await db.target.apply(state);
    await db.run(change);
    const rollout = await db.target.apply(state);
    expect((await db.target.apply(state)).steps).toEqual([]);
    return { rollout, errors: (await db.target.verify(state)).drift.filter(({ severity }) => severity === 'error') };
  }

  test('a renamed table and its renamed columns keep their readers, masks and filter', async () => {
    const { rollout, errors } = await after(`
      ALTER TABLE shop.orders RENAME email TO contact; ALTER TABLE shop.orders RENAME region TO area;
      ALTER TABLE shop.orders RENAME salary TO pay; ALTER TABLE shop.orders RENAME TO sales`);
    expect(messages(rollout)).toContain('it is "shop"."sales", its column "region" is "area"');
    expect(await db.as('ann', 'SELECT id, contact FROM tagwarden_shop.sales ORDER BY id')).toEqual(EU_MASKED);
    expect(await db.as('ann', 'SELECT area FROM shop.sales')).toEqual([['EU'], ['EU']]);
    for (const column of ['contact', 'pay'])
      expect(await db.as('ann', `SELECT ${column} FROM shop.sales`)).toBe(REFUSED);
    expect(errors).toEqual([]);
  });

  test.each([
    ['swaps names with', 'RENAME email TO x', 'RENAME rep TO email', 'RENAME x TO rep'],
    ['takes the name of', 'DROP rep CASCADE', 'RENAME email TO rep'],
  ])('a masked column that %s a clear one stays masked', async (_, ...changes) => {
    await after(changes.map((change) => `ALTER TABLE shop.orders ${change}`).join(';'));
    expect(await db.as('ann', 'SELECT rep FROM shop.orders')).toBe(REFUSED);
    expect(await db.as('ann', MASKED.replace('email', 'rep'))).toEqual(EU_MASKED);
  });

  test('a restricted table that takes the name of an open one stays restricted', async () => {
    await after(
      'DROP TABLE shop.notes; ALTER TABLE shop.orders RENAME email TO body; ALTER TABLE shop.orders RENAME TO notes',
    );
    expect(await db.as('ann', 'SELECT body FROM shop.notes')).toBe(REFUSED);
    expect(await db.as('ann', 'SELECT id FROM shop.notes ORDER BY id')).toEqual([[1], [3]]);
  });

  test.each([
    ['is dropped', 'DROP TABLE shop.orders CASCADE'],
    ['is kept', 'ALTER TABLE shop.orders RENAME TO old'],
  ])('an open table that takes the name of a restricted one, which %s, gets its restrictions', async (_, change) => {
    await db.run('DROP TABLE shop.notes; CREATE TABLE shop.notes AS TABLE shop.orders');
    const { rollout } = await after(
      `${change}; ALTER TABLE shop.notes RENAME TO orders`,
      ({ notes, orders }) => (notes.columns = orders.columns.map(({ name, engineId }) => ({ name, engineId }))),
    );
    expect([await db.as('ann', IDS), await db.as('ann', MASKED)]).toEqual([[[1], [3]], EU_MASKED]);
    for (const column of ['email', 'salary'])
      expect(await db.as('ann', `SELECT ${column} FROM shop.orders`)).toBe(REFUSED);
    expect(await db.as('cy', IDS)).toEqual([[1], [2], [3]]);
    expect(messages(rollout)).not.toContain('has no table');
  });

  test('a clear column that takes the name of a masked one gets its mask', async () => {
    await after(`UPDATE shop.orders SET rep = email;
      ALTER TABLE shop.orders DROP email CASCADE; ALTER TABLE shop.orders RENAME rep TO email`);
    expect(await db.as('ann', 'SELECT email FROM shop.orders')).toBe(REFUSED);
    expect(await db.as('ann', MASKED)).toEqual(EU_MASKED);
  });

  test.each([
    ['stays', ''],
    ['is dropped', 'DROP TABLE shop.orders__dbt_backup CASCADE'],
  ])('a table that is rebuilt and swapped in gets its access back, when the backup %s', async (_, drop) => {
    const { errors } = await after(`
      CREATE TABLE shop.orders__dbt_tmp AS SELECT email, rep, salary, region, id FROM shop.orders;
      ALTER TABLE shop.orders RENAME TO orders__dbt_backup; ALTER TABLE shop.orders__dbt_tmp RENAME TO orders; ${drop}`);
    expect([await db.as('ann', IDS), await db.as('ann', MASKED)]).toEqual([[[1], [3]], EU_MASKED]);
    expect(await db.as('ann', 'SELECT email FROM shop.orders')).toBe(REFUSED);
    if (!drop) expect(await db.as('cy', 'SELECT id FROM shop.orders__dbt_backup')).toBe(REFUSED);
    expect(errors).toEqual([]);
  });

  test('a rename in the catalog alone opens no table that bears the new name', async () => {
    await db.run('CREATE TABLE shop.secret AS TABLE shop.notes');
    const state = await shop();
    const [notes] = finish(intendedAccess(state, { catalog: 'db' }, { at: 0 })).tables;
    const renamed = { ...notes, name: 'secret', formerNames: [{ schema: 'shop', name: 'notes' }] };
    const counts = () =>
      Promise.all(['notes', 'secret'].map((name) => db.as('cy', `SELECT count(*)::int FROM shop.${name}`)));
    expect(messages(await db.target.apply(state, { tables: [renamed] }))).toContain('still has "shop"."notes"');
    expect(await counts()).toEqual([REFUSED, REFUSED]);
    await db.target.apply(state, { tables: [{ ...renamed, engineId: await idOf('notes') }] });
    expect(await counts()).toEqual([[[2]], REFUSED]);
  });

  describe('a table of the catalog that INHERITS another', () => {
    const CHILD =
      "CREATE TABLE shop.old () INHERITS (shop.orders); INSERT INTO shop.old VALUES (7, 'EU', 'old@example.com', 1, 'a'), (8, 'US', '', 1, 'b')";
    const childOf = ({ orders }, tags = {}) => ({
      type: 'TABLE',
      fullName: 'db.shop.old',
      tags: ['open'],
      columns: orders.columns.map(({ name }) => ({ name, tags: tags[name] ?? [] })),
    });

    test("has its parent's filter, masks and hidden columns", async () => {
      const { errors } = await after(CHILD, (parts) => parts.bundle.objects.push(childOf(parts)));
      expect(await db.as('ann', 'SELECT id, email FROM tagwarden_shop.old')).toEqual([[7, '****.com']]);
      for (const column of ['email', 'salary'])
        expect(await db.as('ann', `SELECT ${column} FROM shop.old`)).toBe(REFUSED);
      expect(await db.as('cy', 'SELECT id FROM shop.old')).toEqual([[7], [8]]);
      expect(errors).toEqual([]);
    });

    test('is closed to those who may not read the parent', async () => {
      await after(CHILD, (parts) => ((parts.orders.tags = []), parts.bundle.objects.push(childOf(parts))));
      expect(await db.as('cy', 'SELECT id FROM shop.old')).toBe(REFUSED);
    });

    test('does not show its own masked columns through the parent', async () => {
      await after(CHILD, (parts) => parts.bundle.objects.push(childOf(parts, { rep: ['mask'] })));
      expect(await db.as('ann', 'SELECT rep FROM shop.orders')).toBe(REFUSED);
    });
  });
});
