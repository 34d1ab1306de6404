import { describe, expect, it } from 'vitest';
import { imported, importing, inventoryOf, placesOf, readable, restriction } from '../../../../test/importing';
import { said, seenBy, sheet, tagsOn, thingIn } from '../../../../test/importing';
import { stateOf } from '../../../../test/load';
import { dbtCatalog, importJson, manifest, model, relation, table, tagged } from '../../../../test/metadata';
import { apply } from '../../../changes';
import { exportBundle } from '../../../model/export';

const empty = await readable({
  policies: [restriction('m', 'HASH', 'pii'), restriction('f', 'id > 1', 'zone'), restriction('d', 'DENY', 'level')],
});
const pii = { tags: ['pii'] };
const byId = (models, make) =>
  Object.fromEntries(Object.entries(models).map(([name, fields]) => [`model.shop.${name}`, make(name, fields)]));

/** From `{ model: its fields }` and, for a catalog, `{ model: 'its columns' }`. The same files again must change nothing. */
async function dbt(state, models, listed?, options?) {
  const files: object[] = [manifest(byId(models, model))];
  if (listed) files.push(dbtCatalog(byId(listed, (name, columns) => relation(name, columns.split(' ')))));
  const result = await importJson(state, files, options);
  expect((await importJson(result.state, files, options)).changes).toEqual([]);
  return result;
}
const named = (name) => `postgres.dw:main.${name}`;
const seen = ({ state }, ...names) => names.map((name) => seenBy(state, 'ann', named(name)));

describe('a column that is only documented', () => {
  const documented = { columns: { email: pii } };
  const start = async () => (await dbt(empty, { t: documented }, { t: 'id email a b' })).state;

  it('has gone for dbt, whose catalog has another', async () => {
    const result = await dbt(await start(), { t: documented }, { t: 'id mail a b' });
    expect([seen(result, 't'), placesOf(result, 'taken-over')]).toEqual([['email, mail'], [named('t.mail')]]);
  });

  it('has gone where its model is renamed too', async () => {
    expect(seen(await dbt(await start(), { u: documented }, { u: 'id mail a b' }), 'u')).toEqual(['email, mail']);
  });

  it('is new once the catalog has it', async () => {
    const ahead = { t: { columns: { mail: {} } } };
    const { state } = await dbt(await start(), ahead, { t: 'id email a b' });
    const result = await dbt(await stateOf(exportBundle(state)), ahead, { t: 'id mail a b' });
    expect(seen(result, 't')).toEqual(['email, mail']);
  });

  it('has not gone if it is a field of a listed one', async () => {
    const models = { t: { columns: { address: {}, 'address.city': pii } } };
    const { state } = await dbt(empty, models, { t: 'id address' });
    expect(placesOf(await dbt(state, models, { t: 'id address more' }), 'taken-over')).toEqual([]);
  });

  it('has gone for DataHub, whose schema has another', async () => {
    const file = (...names) =>
      table('db.t', {
        schemaMetadata: { fields: names.map((fieldPath) => ({ fieldPath })) },
        editableSchemaMetadata: { editableSchemaFieldInfo: [{ fieldPath: 'email', globalTags: tagged('pii') }] },
      });
    const { state } = await importJson(empty, [file('id', 'email')]);
    const result = await importJson(state, [file('id', 'mail')]);
    expect(seenBy(result.state, 'ann', 'hive.db.t')).toBe('email, mail');
    expect((await importJson(result.state, [file('id', 'mail')])).changes).toEqual([]);
  });
});

describe('what a sheet no longer names', () => {
  const first = sheet({ 'c.s.t.id': {}, 'c.s.t.email': pii, 'c.s.orders': { tags: ['level'] } });
  const listed = inventoryOf('trino', 'trino', { 'c.s.t.id': {}, 'c.s.t.email': {}, 'c.s.orders': {} });

  describe.each([
    ['that it created', importing(empty, first)],
    ['that it only tagged', importing(empty, listed, first)],
  ])('%s', (_, state) => {
    it('hands its tags to a new column, and to none that was there', () => {
      const next = sheet({ 'c.s.t.id': {}, 'c.s.t.mail': {}, 'c.s.orders': { tags: ['level'] } });
      const after = importing(state, next);
      expect(seenBy(after, 'ann', 'c.s.t')).toBe('email, mail');
      const decided = apply(after, [{ op: 'tag.unassign', object: 'c.s.t.mail', tag: 'pii' }]);
      expect(imported(decided, next).changes).toEqual([]);
    });

    it('hands them to a new table', () => {
      const after = importing(state, sheet({ 'c.s.t.id': {}, 'c.s.t.email': pii, 'c.s.sales': {} }));
      expect(['sales', 't'].map((name) => seenBy(after, 'ann', `c.s.${name}`))).toEqual(['DENIED', 'email']);
    });
  });

  it('hands nothing to a table with quite other columns', () => {
    const rows = (name, columns) => columns.map((column) => [`c.s.${name}.${column}`, column === 'email' ? pii : {}]);
    const state = importing(empty, sheet(Object.fromEntries(rows('t', ['id', 'email', 'city']))));
    const next = sheet(Object.fromEntries(rows('u', ['id', 'sku', 'price'])));
    expect(placesOf(imported(state, next), 'taken-over')).toEqual([]);
  });
});

describe('a new leaf whose columns cannot tell', () => {
  const customers = { tags: ['zone'], columns: { email: pii } };
  const start = async () =>
    (await dbt(empty, { customers, orders: { tags: ['level'] } }, { customers: 'id email', orders: 'id note' })).state;
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`m${at}`, {}]));

  it('replaces the one with a name like its own, in any schema', async () => {
    const models = { dim_customers: {}, orders_daily: { schema: 'marts' }, ...many(11) };
    const result = await dbt(await start(), models);
    expect([
      ...seen(result, 'dim_customers', 'm0'),
      seenBy(result.state, 'ann', 'postgres.dw:marts.orders_daily'),
    ]).toEqual(['id > 1, email', 'all', 'DENIED']);
  });

  it('otherwise replaces those that left its schema, and is the only one to', async () => {
    const models = { customers, sales: {}, far: { schema: 'marts' } };
    const result = await dbt(await start(), models);
    expect([seen(result, 'sales'), placesOf(result, 'taken-over')]).toEqual([['DENIED'], [named('sales')]]);
    const decided = apply(result.state, [{ op: 'tag.unassign', object: named('sales'), tag: 'level' }]);
    expect(seen(await dbt(decided, { ...models, later: {} }), 'sales', 'later')).toEqual(['all', 'all']);
  });

  it('is not taken for one whose successor has its tags from the source', async () => {
    const models = { customers, sales: { tags: ['level'] } };
    const { state } = await dbt(await start(), models, { customers: 'id email', sales: 'id note' });
    expect(seen(await dbt(state, { ...models, later: {} }), 'later')).toEqual(['all']);
  });

  it('is warned of among too many, and judged once its columns show', async () => {
    const models = { customers, ...many(11) };
    const result = await dbt(await start(), models);
    expect([placesOf(result, 'taken-over'), said(result).join('\n')]).toEqual([
      [],
      expect.stringContaining(`which of 11 new objects may replace the restricted "${named('orders')}"`),
    ]);
    const listed = { customers: 'id email', m0: 'id note', m1: 'sku' };
    expect(seen(await dbt(result.state, models, listed), 'm0', 'm1')).toEqual(['DENIED', 'all']);
  });

  it('gets only the restricted columns if it lists some', async () => {
    const result = await dbt(await start(), { dim_customers: { columns: { city: {} } }, orders: {} });
    const { columns } = thingIn(result.state, named('dim_customers'));
    expect(columns.map(({ name, tags }) => [name, tags])).toEqual([
      ['city', ['pii']],
      ['email', ['pii']],
    ]);
  });

  it('loses a column that it was given and turns out to lack, whose tags go to the new one', async () => {
    const models = { dim_customers: {}, orders: {} };
    const { state } = await dbt(await start(), models);
    const options = { dropMissing: true, dropped: [] };
    const result = await dbt(state, models, { dim_customers: 'id mail' }, options);
    expect(seen(result, 'dim_customers')).toEqual(['id > 1, mail']);
  });

  it('replaces one of its own kind', () => {
    const datahub = (things) => inventoryOf('datahub', 'datahub', things);
    const state = importing(empty, datahub({ 'c.s.a': { type: 'TOPIC', tags: ['level'] } }));
    const subjects = { everyone: true };
    const deny = restriction('topics', 'DENY', 'level', { action: 'CONSUME_TOPIC', subjects });
    const after = importing(
      apply(state, [{ op: 'policy.create', value: deny }]),
      datahub({ 'c.s.b': { type: 'TOPIC' }, 'c.s.t': { type: 'TABLE' } }),
    );
    expect([tagsOn(after, 'c.s.b'), tagsOn(after, 'c.s.t')]).toEqual([['level'], []]);
  });
});
