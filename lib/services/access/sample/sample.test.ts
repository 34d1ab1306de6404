import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES } from '../../../../test/databases';
import { stateOf } from '../../../../test/load';
import { NOW } from '../../../../test/random-world';
import { contextOf } from '../../../../test/views';
import { openDatabase } from '../../../store/open';
import { Store } from '../../../store/store';
import { answer } from '../../console';

const ODD = `it's "x", \\ $1 東京`;
const policy = (policyType, tag) => (name, content) => ({
  name,
  policyType,
  bindings: [{ tag }],
  content: { subjects: { everyone: true }, ...content },
});
const filter = (name, text, dimension) => policy('system_row_filter', 'sales')(name, { filter: text, dimension });
const mask = (tag, mask) => policy('system_column_mask', tag)(`mask_${tag}`, { mask });
const OWN_REGIONS = filter('own_regions', "has_attribute('region', column_tagged('region'))", 'region');

const COLUMNS = [
  { name: 'id', dataType: 'bigint', tags: ['number'] },
  { name: 'Sales "Area"', dataType: 'varchar(20)', tags: ['region'] },
  { name: 'email', dataType: 'text', tags: ['pii'] },
  { name: 'owner' },
  { name: 'amount', dataType: 'decimal(10,2)' },
  { name: 'consent', dataType: 'boolean' },
  { name: 'created_at', dataType: 'timestamp', tags: ['time'] },
];

const company = (policies, columns = COLUMNS) =>
  stateOf({
    version: 1,
    metalake: 'm',
    users: [
      { name: 'mia', roles: ['staff'], attributes: { region: ['north', ODD] } },
      { name: 'sam', roles: ['staff'], attributes: { region: ['secret'] } },
      { name: 'new', roles: ['staff'] },
      { name: 'out' },
    ],
    roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }] }],
    tags: ['sales', 'region', 'pii', 'time', 'number'].map((name) => ({ name })),
    objects: [{ type: 'TABLE', fullName: 'c.s.t', tags: ['sales'], columns }],
    policies,
  });

describe.each(DATABASES.filter(({ isAvailable }) => isAvailable))('made-up rows on $kind', ({ newLocation }) => {
  let database;
  beforeAll(async () => void (database = await openDatabase(await newLocation())));
  afterAll(() => database.close());

  async function sample(policies, { user = 'mia', caller, columns } = {}) {
    const context = contextOf(await company(policies, columns), caller);
    const requester = { ...context.requester, store: new Store(database) };
    const found = await answer({ ...context, requester }, 'sampleRows', { user, object: 'c.s.t' });
    const rows = found?.rows.map(({ cells, removedBy }) => ({
      ...Object.fromEntries(cells.map(({ seen }, at) => [found.columns[at].name, seen])),
      removedBy,
    }));
    return found && { ...found, kept: rows.filter(({ removedBy }) => removedBy.length === 0), all: rows };
  }
  const areasOf = (rows) => [...new Set(rows.map((row) => row['Sales "Area"']))].sort();

  test('show each of the person’s values, and a row that each filter alone removes', async () => {
    const { kept, all } = await sample([OWN_REGIONS, filter('privacy', 'consent')]);
    expect(areasOf(kept)).toEqual([ODD, 'north']);
    expect(kept.map(({ consent }) => consent)).toEqual(['true', 'true', 'true']);
    expect(all.filter(({ removedBy }) => removedBy.length === 1).flatMap(({ removedBy }) => removedBy)).toEqual(
      expect.arrayContaining(['own_regions', 'privacy']),
    );
  });

  test('add up in a dimension, and are all removed for a person with no value', async () => {
    const shared = filter('shared', "column_tagged('region') = 'global'", 'region');
    expect(areasOf((await sample([OWN_REGIONS, shared])).kept)).toEqual(['global', ODD, 'north']);
    const { kept, all } = await sample([OWN_REGIONS], { user: 'new' });
    expect([kept.length, all.length]).toEqual([0, 6]);
  });

  test('hold other people’s values only for a caller who may see them', async () => {
    expect(areasOf((await sample([OWN_REGIONS])).all)).toContain('secret');
    expect(areasOf((await sample([OWN_REGIONS], { caller: 'mia' })).all)).not.toContain('secret');
    await expect(sample([OWN_REGIONS], { caller: 'sam' })).rejects.toMatchObject({ kind: 'forbidden' });
    expect(await sample([OWN_REGIONS], { user: 'out' })).toBeNull();
  });

  const today = new Date(NOW).toJSON().slice(0, 10);
  test.each([
    ['owner = current_user', ({ owner }) => owner === 'mia'],
    ["email = current_user || '@acme.com'", ({ email }) => email === 'mia@acme.com'],
    ["email LIKE '%@acme.com'", ({ email }) => email.endsWith('@acme.com')],
    ['amount > 99999.5 AND id BETWEEN 5 AND 7', ({ amount, id }) => amount > 99999.5 && id >= 5 && id <= 7],
    ["created_at < DATE '2001-01-01'", ({ created_at }) => created_at < '2001'],
    ["owner IS NULL OR lower(owner) IN ('a', 'b')", ({ owner }) => [null, 'a', 'b'].includes(owner)],
    ["NOT has_attribute('region', owner)", ({ owner }) => !['north', ODD].includes(owner)],
    [
      "created_at > now() - INTERVAL '90' DAY",
      ({ created_at }) => NOW - Date.parse(`${created_at}Z`) < 90 * 86_400_000,
    ],
    ["CASE owner WHEN 'ops' THEN consent END", ({ owner, consent }) => owner === 'ops' && consent === 'true'],
    ['created_at >= current_date', ({ created_at }) => created_at >= today],
  ])('fall on both sides of %s', async (text, passes) => {
    const { kept, all } = await sample([filter('f', text)]);
    expect([kept.length, all.length]).toEqual([3, 6]);
    expect(all.filter(passes)).toEqual(kept);
  });

  test('are masked, with a key for HASH that is not the metalake’s', async () => {
    const { rows } = await sample([mask('pii', 'HASH'), mask('time', 'YEAR'), mask('number', 'REDACT')]);
    expect(rows).toHaveLength(6);
    for (const { cells } of rows) {
      const [id, email, time] = cells;
      expect(id.seen).toBeNull();
      expect(email.seen).toBe(createHmac('sha256', '').update(email.stored).digest('hex'));
      expect(time.seen).toBe(`${time.stored.slice(0, 4)}-01-01 00:00:00`);
    }
    const { kept } = await sample([mask('pii', { expression: "upper(left(value, 2)) || '…'" })]);
    expect(kept[0].email).toBe('AN…');
    const columns = [{ name: 'born', dataType: 'date', tags: ['time'] }];
    const cut = await sample([mask('time', { expression: "date_trunc('month', value)" })], { columns });
    expect(cut.kept[0].born).toMatch(/^\d{4}-\d\d-01$/);
    const expression = "CASE WHEN has_attribute('region', owner) THEN value ELSE repeat('*', length(value)) END";
    const { all } = await sample([mask('pii', { expression })]);
    expect(all.map(({ email }) => email.includes('@'))).toEqual([true, false, true, false, true, false]);
  });

  test('leave out a hidden column, and say how many others do not fit', async () => {
    const hide = policy('access_control', 'pii')('hide', { effect: 'DENY', action: 'SELECT_TABLE' });
    const many = Array.from({ length: 20 }, (_, at) => ({ name: `note_${at}` }));
    const { columns, more } = await sample([hide, OWN_REGIONS], { columns: [...many, ...COLUMNS] });
    expect(columns.map(({ name }) => name)).toEqual(['Sales "Area"', ...many.slice(0, 11).map(({ name }) => name)]);
    expect(more).toBe(14);
  });

  test('use the filter’s columns on a table that lists none', async () => {
    expect((await sample([filter('f', 'level = 3')], { columns: [] })).kept[0].level).toBe('3');
  });

  test('say why an expression cannot be run, and still run the other masks', async () => {
    expect((await sample([filter('f', 'email > 5')])).problem).toEqual({
      policies: ['f'],
      cause: 'it mixes text with a number (email is text)',
    });
    // The type of `owner` is not stated, so only PostgreSQL can tell.
    expect((await sample([filter('f', 'owner > amount')])).problem.cause).toBe(
      'operator does not exist: text > numeric',
    );
    const { columns, kept } = await sample([mask('number', { expression: "'hidden'" }), mask('pii', 'REDACT')]);
    expect(columns[0].problem).toContain('bigint');
    expect(kept[0].email).toBe('****');
  });

  test('are not given to an expression that would build a long text', async () => {
    const growing = Array.from({ length: 12 }).reduce((inner) => `replace(${inner}, 'a', 'aaaaaaaaaa')`, 'email');
    expect((await sample([filter('f', `${growing} = 'a'`)])).problem.cause).toContain('very long texts');
  });

  test('are run where nothing can be written', async () => {
    const given = { columns: [], rows: [[]] };
    expect(await new Store(database).expressions.evaluate(given, ["current_setting('transaction_read_only')"])).toEqual(
      [{ values: ['on'] }],
    );
  });
});
