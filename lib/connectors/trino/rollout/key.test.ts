import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { HASH_KEY } from '../../../../test/rollout-meanings';
import { startTrino } from '../../../../test/trino';
import { ADMIN, messages, ROWS, saying, world } from '../../../../test/trino-orders';
import { refusedOr, targetOn } from '../../../../test/trino-worlds';
import { identitiesFor } from '../identities';
import { connectTrino } from '../session';
import { KEY_CATALOG, KeyTable } from './key';

const trino = await startTrino();

const HASHED = [[createHmac('sha256', HASH_KEY).update('ann@sentinel').digest('hex')]];
const MAIL = 'SELECT mail FROM lake.s.orders';
const ask = (login, sql = MAIL) => refusedOr(trino.query(sql, login));

/** The start of the key, as text could hold it. */
const SPELLINGS = [
  HASH_KEY.toString('hex', 0, 6),
  HASH_KEY.toString('hex', 0, 6).replace(/..(?!$)/g, '$& '),
  HASH_KEY.toString('base64', 0, 6),
  String(HASH_KEY.readBigInt64BE()),
];
const showsKey = (value) => SPELLINGS.some((text) => JSON.stringify(value).toLowerCase().includes(text.toLowerCase()));

it.skipIf(!trino)('hashes with a key that no user can read', { timeout: 600_000 }, async () => {
  await trino.createCatalog('lake');
  await trino.query('CREATE SCHEMA lake.s');
  await trino.query(`CREATE TABLE lake.s.orders AS ${ROWS}`);
  const target = targetOn(trino, 'lake', { catalog: 'db' });
  const given = await world({ mask: 'HASH' });
  expect(await target.rollOut(given)).toMatchObject({ isProvisional: true });
  const first = { ...ADMIN, queries: [{ user: 'admin', allow: ['execute', 'view'] }] };
  const without = await target.rollOutWith(first, given);
  expect([messages(without.reports), without.isProvisional, await ask('ann')]).toEqual([
    saying(`etc/catalog/${KEY_CATALOG}.properties`),
    undefined,
    [[null]],
  ]);

  await trino.createCatalog(KEY_CATALOG);
  // Rules of Tagwarden's that know no keeper do not close that catalog, so no key may be stored under them.
  await trino.setRules(readFileSync(trino.rulesFile, 'utf8').replaceAll(/keeper|tagwarden_keys/g, 'other'));
  expect(await target.preview(given)).toMatchObject({ isProvisional: true });
  expect(await trino.query(`SHOW TABLES FROM ${KEY_CATALOG}.default`)).toEqual([]);
  await target.rollOut(given);
  const rollout = await target.rollOut(given);
  const statements = await trino.query('SELECT query FROM system.runtime.queries');
  expect([rollout.reports, await ask('ann')]).toEqual([[], HASHED]);
  expect(JSON.stringify(statements)).toContain('bitwise_xor');
  expect([rollout, statements, readFileSync(trino.rulesFile, 'utf8')].some(showsKey)).toBe(false);
  expect(messages((await target.verify(given)).drift, 'error')).toEqual([]);

  const plan = await ask('ann', `EXPLAIN ANALYZE VERBOSE ${MAIL} WHERE mail = 'a'`);
  const [[id]] = await ask(
    'ann',
    "SELECT max(query_id) FROM system.runtime.queries WHERE query LIKE 'EXPLAIN ANALYZE%'",
  );
  const url = `${new URL(trino.urlOf('ann')).origin}/v1/query/${id}`;
  const details = await (await fetch(url, { headers: { 'X-Trino-User': 'ann' } })).text();
  for (const told of [plan, details]) {
    expect(String(told)).toContain('hmac_sha256');
    expect(showsKey(told)).toBe(false);
  }
  const ownFunction = 'WITH FUNCTION hmac_sha256(a varbinary, b varbinary) RETURNS varbinary RETURN b';
  expect(await ask('ann', `${ownFunction} ${MAIL}`)).toEqual(HASHED);
  const session = connectTrino({ url: trino.urlOf('tagwarden') }, { connectSeconds: 60 });
  const { key } = await new KeyTable(session, 'lake', { hashKey: HASH_KEY }).look();
  for (const login of ['ann', 'bob', 'admin', 'tagwarden']) expect(await ask(login, `SELECT ${key}`)).toBe('refused');
  const asKeeper = connectTrino({ url: trino.urlOf('ann') }).query('SELECT 1', { user: identitiesFor('lake').keeper });
  await expect(asKeeper).rejects.toThrow('cannot impersonate');

  // A restart empties the catalog in the same way.
  const before = await target.driver.fingerprint();
  await trino.query(`DROP CATALOG ${KEY_CATALOG}`);
  await trino.createCatalog(KEY_CATALOG);
  expect(await target.driver.fingerprint()).not.toBe(before);
  await target.preview(given);
  expect([await ask('ann'), await target.driver.fingerprint()]).toEqual([HASHED, before]);

  const written = JSON.parse(readFileSync(trino.rulesFile, 'utf8'));
  const byHand = { user: 'cy', catalog: KEY_CATALOG, privileges: ['SELECT'] };
  await trino.setRules({ ...written, tables: [byHand, ...written.tables] });
  expect(messages((await target.verify(given)).drift, 'error')).toEqual(saying('"cy" can read the key'));
});

it('sends the key to no other machine that asks for no password', async () => {
  const session = { address: { url: 'http://tagwarden@trino.invalid:8080' } };
  expect(await new KeyTable(session, 'lake', { hashKey: HASH_KEY }).ensure()).toEqual({
    advice: saying('asks for no password')[0],
  });
});
