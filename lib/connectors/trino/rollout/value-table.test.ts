import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { startTrino } from '../../../../test/trino';
import { messages, ROWS, saying, world } from '../../../../test/trino-orders';
import { refusedOr, targetOn } from '../../../../test/trino-worlds';
import { apply } from '../../../changes';
import { LIMITS } from '../../../model/limits';
import { identitiesFor } from '../identities';
import { KEY_CATALOG } from './key';

const trino = await startTrino();

const base = await world({ filter: "has_attribute('region', region)" });
const AMYS = `amy's "own", \\ 地域 😀`;
const withValues = ({ state }, regions) => ({
  at: 0,
  state: apply(state, [
    { op: 'user.update', name: 'ann', value: { attributes: { region: regions } } },
    { op: 'user.update', name: 'amy', value: { attributes: { region: ['US', AMYS] } } },
  ]),
});
const having = (...regions) => withValues(base, regions);
const SELECT = 'SELECT note FROM lake.s.orders ORDER BY 1';
const notes = async (login) => (await trino.query(SELECT, login)).join();
const asKeeper = (sql) => trino.query(sql, identitiesFor('lake').keeper);
const tables = async () =>
  (await asKeeper(`SHOW TABLES FROM ${KEY_CATALOG}.default`)).map(([name]) => `${KEY_CATALOG}.default."${name}"`);

describe.skipIf(!trino)('on a real Trino, with more values than rules should list', { timeout: 600_000 }, () => {
  const { trinoListedBytes } = LIMITS;
  let target;
  beforeEach(async () => {
    Object.assign(LIMITS, { trinoListedBytes: 0 });
    await trino.reset();
    await trino.createCatalog('lake');
    await trino.query('CREATE SCHEMA lake.s');
    await trino.query(`CREATE TABLE lake.s.orders AS ${ROWS}`);
    target = targetOn(trino, 'lake', { catalog: 'db' });
  }, 600_000);
  afterEach(() => void Object.assign(LIMITS, { trinoListedBytes }));

  it("lists them all the same where there is no place for a table, and shows nobody another's", async () => {
    await target.rollOut(having('EU'));
    expect(messages((await target.rollOut(having('EU'))).reports)).toEqual(saying('connector.name=memory'));
    expect([await notes('ann'), await notes('amy')]).toEqual(['a', 'b']);
    const plans = await Promise.all(['ann', 'amy'].map((login) => trino.query(`EXPLAIN ${SELECT}`, login)));
    expect(plans.map((plan) => String(plan).includes('own'))).toEqual([false, true]);
  });

  it.each([trinoListedBytes, 0])('lets a mask test a hidden column, where lists may take %i bytes', async (bytes) => {
    Object.assign(LIMITS, { trinoListedBytes: bytes });
    await trino.createCatalog(KEY_CATALOG);
    const expression = "CASE WHEN IF(has_attribute('region', region), 1, 0) * 2 = 2 THEN value ELSE '-' END";
    const given = withValues(await world({ filter: 'true', mask: { expression } }), ['EU']);
    if ((await target.rollOut(given)).isProvisional) await target.rollOut(given);
    const mails = async (login) => (await trino.query('SELECT mail FROM lake.s.orders ORDER BY note', login)).join();
    expect([await mails('ann'), await mails('amy')]).toEqual(['ann@sentinel,-', '-,bob@sentinel']);
  });

  it('keeps them in a table that no user reads, that no preview changes, and that comes back after a restart', async () => {
    await trino.createCatalog(KEY_CATALOG);
    const given = having('EU', ...Array.from({ length: 700 }, (_, i) => `A${i}`));
    expect((await target.rollOut(given)).isProvisional).toBe(true);
    await target.rollOut(given);
    const [table] = await tables();
    expect([await notes('ann'), await notes('amy')]).toEqual(['a', 'b']);
    expect(await asKeeper(`SELECT vals FROM ${table} WHERE login = 'amy'`)).toEqual([[['US', AMYS]]]);
    expect(await refusedOr(trino.query(`SELECT vals FROM ${table}`, 'ann'))).toBe('refused');
    expect(String(await trino.query(`EXPLAIN ANALYZE VERBOSE ${SELECT}`, 'ann'))).not.toContain('amy');

    for (const region of ['a', 'b', 'c', 'd']) await target.preview(having('US', region));
    expect([await notes('ann'), (await tables()).length]).toEqual(['a', 4]);

    const fingerprint = await target.driver.fingerprint();
    await asKeeper(`DROP TABLE ${table}`);
    await expect(notes('ann')).rejects.toThrow('does not exist');
    expect(await target.driver.fingerprint()).not.toBe(fingerprint);
    await target.preview(given);
    expect([await notes('ann'), messages((await target.verify(given)).drift, 'error')]).toEqual(['a', []]);

    await asKeeper(`INSERT INTO ${table} (login, attribute, vals) VALUES ('ann', 'region', ARRAY['US'])`);
    const rules = JSON.parse(readFileSync(trino.rulesFile, 'utf8'));
    const open = { user: 'amy', catalog: KEY_CATALOG };
    await trino.setRules({
      ...rules,
      catalogs: [{ ...open, allow: 'all' }, ...rules.catalogs],
      tables: [{ ...open, privileges: ['SELECT'] }, ...rules.tables],
    });
    expect(messages((await target.verify(given)).drift, 'error')).toEqual(
      saying('"ann" sees more rows', `"amy" can read other people's attribute values`),
    );
    await target.rollOut(having());
    expect([await notes('ann'), await notes('amy')]).toEqual(['', 'b']);
  });
});
