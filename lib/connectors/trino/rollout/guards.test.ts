import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { startTrino } from '../../../../test/trino';
import { ADMIN, column, messages, ORDERS, saying, world } from '../../../../test/trino-orders';
import { targetOn } from '../../../../test/trino-worlds';
import { trinoErrorOf } from '../session';

const trino = await startTrino();

const COLUMNS = [column('region'), column('pay'), column('mail', 'pii'), column('note')];
const withColumns = (columns, options = {}, tags = ['open']) =>
  world({ objects: [{ ...ORDERS, tags, columns }], ...options });
const masked = await withColumns(COLUMNS);

/** The rows, or the name of Trino's error. */
const ask = (login, sql = 'SELECT * FROM lake.s.orders') => trino.query(sql, login).catch(trinoErrorOf);
const notes = (login) => ask(login, 'SELECT note FROM lake.s.orders ORDER BY 1');
const NOTES = [['a'], ['b']];

async function alter(...changes) {
  for (const change of changes) await trino.query(`ALTER TABLE lake.s.orders ${change}`);
}

describe.skipIf(!trino)('on a real Trino with Iceberg', { timeout: 600_000 }, () => {
  let target;
  beforeEach(async () => {
    await trino.reset();
    await trino.createCatalog('lake', 'iceberg');
    await trino.query('CREATE SCHEMA lake.s');
    await trino.query(
      "CREATE TABLE lake.s.orders AS SELECT * FROM (VALUES ('EU', 10.5, 'ann@x', 'a'), ('US', 999.5, 'bob@x', 'b')) t (region, pay, mail, note)",
    );
    target = targetOn(trino, 'lake', { catalog: 'db' });
  }, 600_000);

  it('shows a renamed masked or hidden column to nobody who is restricted, before a rollout or after', async () => {
    for (const tag of ['pii', 'secret']) {
      const given = await withColumns(COLUMNS.with(2, column('mail', tag)));
      await target.rollOutWith(ADMIN, given);
      expect(await notes('ann')).toEqual(NOTES);
      await alter('RENAME COLUMN mail TO contact');
      expect(await ask('ann', 'SELECT contact FROM lake.s.orders')).toBe('COLUMN_NOT_FOUND');
      await alter('ADD COLUMN mail varchar');
      expect([await ask('ann'), await notes('bob')]).toEqual([[], NOTES]);

      await target.rollOut(given);
      expect(await notes('ann')).toEqual(NOTES);
      expect(await ask('ann', 'SELECT contact FROM lake.s.orders')).toBe('PERMISSION_DENIED');
      await alter('RENAME COLUMN contact TO address');
      expect(await ask('ann', 'SELECT address FROM lake.s.orders')).toBe('COLUMN_NOT_FOUND');
      await alter('DROP COLUMN mail', 'RENAME COLUMN address TO mail');
    }
  });

  it('lets readers go on when other columns come, go or are renamed', async () => {
    await target.rollOutWith(ADMIN, masked);
    await alter('ADD COLUMN extra integer', 'RENAME COLUMN region TO area', 'DROP COLUMN note');
    expect(await ask('ann', 'SELECT mail, extra FROM lake.s.orders')).toEqual(Array(2).fill(['****', null]));
  });

  it('guards columns of any name, after columns of any type', async () => {
    await alter(
      'ADD COLUMN "a*b (" row(x decimal(9, 2), y map(varchar, array(date)))',
      `ADD COLUMN "it's ""x" varchar`,
    );
    const columns = [column('region', 'pii'), ...COLUMNS.slice(1), column('a*b ('), column('it\'s "x', 'secret')];
    await target.rollOutWith(ADMIN, await withColumns(columns));
    expect(await notes('ann')).toEqual(NOTES);
  });

  it('shows no new column where an untagged one would be restricted', async () => {
    const given = await withColumns(COLUMNS, { maskTag: 'eu', filter: 'TRUE' }, ['open', 'eu']);
    await target.rollOutWith(ADMIN, given);
    expect(await notes('ann')).toEqual([['****'], ['****']]);
    await alter('ADD COLUMN ssn varchar');
    expect(await ask('ann', 'SELECT ssn FROM lake.s.orders')).toBe('MISMATCHED_COLUMN_ALIASES');
    await alter('DROP COLUMN region');
    expect(await ask('ann', 'SELECT ssn FROM lake.s.orders')).toBe('COLUMN_NOT_FOUND');
    await alter('ADD COLUMN region varchar');
    await target.rollOut(given);
    expect(await notes('ann')).toEqual([['****'], ['****']]);
    expect(await ask('ann', 'SELECT ssn FROM lake.s.orders')).toBe('PERMISSION_DENIED');
  });

  it('shows no former column in an old snapshot', async () => {
    const [[snapshot]] = await trino.query('SELECT CAST(snapshot_id AS varchar) FROM lake.s."orders$snapshots"');
    const then = (name) => ask('ann', `SELECT ${name} FROM lake.s.orders FOR VERSION AS OF ${snapshot} ORDER BY 1`);
    const rollOut = async (columns) =>
      target.rollOutWith(ADMIN, { ...(await withColumns(columns)), dropped: [{ fullName: 'db.s.orders.mail' }] });
    await alter('RENAME COLUMN mail TO contact');
    await rollOut(COLUMNS.with(2, column('contact', 'pii')));
    expect(await then('mail')).toBe('COLUMN_NOT_FOUND');
    await alter('DROP COLUMN contact');
    await rollOut(COLUMNS.toSpliced(2, 1));
    expect([await then('mail'), await then('note')]).toEqual(['PERMISSION_DENIED', NOTES]);
    await alter('ADD COLUMN mail varchar');
    await rollOut(COLUMNS.with(2, column('mail')));
    expect([await then('mail'), await notes('ann')]).toEqual([[], NOTES]);
  });

  it('gives no extremes of hidden rows, or of masked or hidden columns, in SHOW STATS', async () => {
    const stats = async (login, what = 'lake.s.orders') =>
      JSON.stringify(await trino.query(`SHOW STATS FOR ${what}`, login));
    const given = await withColumns(COLUMNS, {}, ['open', 'eu']);
    await target.rollOutWith(ADMIN, given);
    expect(await stats('bob')).toContain('999.5');
    expect(await ask('admin', 'SELECT * FROM lake.s."orders$files"')).toHaveLength(1);
    expect(await stats('ann')).not.toContain('999');
    for (const where of ['pay > 0', 'pay > rand()', "region = 'US'"])
      expect(await stats('ann', `(SELECT pay FROM lake.s.orders WHERE ${where})`)).not.toContain('999');
    const failing = 'SELECT note FROM lake.s.orders WHERE IF(pay > 500, CAST(note AS integer), 1) = 1';
    expect(await ask('ann', failing)).toEqual([['a']]);
    expect(await ask('ann', 'SELECT * FROM lake.s."orders$files"')).toBe('TABLE_NOT_FOUND');
    expect(await ask('ann', 'SET SESSION enable_stats_calculator = true')).toBe('PERMISSION_DENIED');
    expect(await ask('ann', 'SET SESSION query_priority = 1')).toEqual([]);
    expect(messages((await target.verify(given)).drift)).toEqual(saying('enable-stats-calculator=false', 'password'));

    for (const tag of ['pii', 'secret']) {
      await target.rollOut(await withColumns(COLUMNS.with(1, column('pay', tag))));
      expect(await stats('ann')).not.toContain('999');
    }
  });

  it("keeps a writer's INSERT and DELETE to their rows", async () => {
    await target.rollOutWith(
      ADMIN,
      await withColumns(COLUMNS.with(2, column('mail', 'secret')), { writers: ['ann'] }, ['open', 'eu']),
    );
    const insert = (region) => ask('ann', `INSERT INTO lake.s.orders (region) VALUES ('${region}')`);
    expect([await insert('EU'), await insert('US')]).toEqual([[[1]], 'PERMISSION_DENIED']);
    expect([await ask('ann', 'DELETE FROM lake.s.orders'), await notes('admin')]).toEqual([[[2]], [['b']]]);
  });

  it('lets no reader run a table procedure', async () => {
    await target.rollOutWith(ADMIN, await withColumns(COLUMNS.with(2, column('mail'))));
    const expire = "ALTER TABLE lake.s.orders EXECUTE expire_snapshots(retention_threshold => '7d')";
    expect([await ask('ann', expire), await ask('cy', expire), await ask('bob', expire)]).toEqual([
      'NOT_SUPPORTED',
      'PERMISSION_DENIED',
      [],
    ]);
    expect(await ask('bob', "UPDATE lake.s.orders SET note = 'c' WHERE note = 'b'")).toEqual([[1]]);
  });

  it('rolls out and verifies the rest when Trino cannot load one table, or read another', async () => {
    for (const [name, folder] of [
      ['unloadable', 'metadata'],
      ['unreadable', 'data'],
    ]) {
      await trino.query(`CREATE TABLE lake.s.${name} AS TABLE lake.s.orders`);
      const [[file]] = await trino.query(`SELECT "$path" FROM lake.s.${name} LIMIT 1`);
      const lost = join(new URL(file).pathname, '..', '..', folder);
      for (const entry of readdirSync(lost)) rmSync(join(lost, entry));
    }
    const objects = ['orders', 'unloadable', 'unreadable'].map((name) => ({
      ...ORDERS,
      fullName: `db.s.${name}`,
      tags: ['open'],
      columns: COLUMNS,
    }));
    const given = await world({ objects, readers: ['ann'] });
    const { reports } = await target.rollOutWith(ADMIN, given);
    expect(reports).toMatchObject([{ object: 'db.s.unloadable', isFault: true }]);
    expect(await notes('ann')).toEqual(NOTES);
    expect(await target.driver.fingerprint()).toBe(await target.driver.fingerprint());
    const { checked, unchecked, drift } = await target.verify(given);
    expect([checked, unchecked, messages(drift, 'error')]).toEqual([4, 4, []]);
    expect(messages(drift)).toContainEqual(saying('"ann" could not be checked on "db.s.unreadable"')[0]);
  });
});
