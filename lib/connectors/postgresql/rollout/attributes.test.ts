import { describe, expect, test } from 'vitest';
import { postgresVersions } from '../../../../scripts/postgres.js';
import { attempt, catalogOf, connect, REFUSED } from '../../../../test/rollout-postgresql';
import { faults, IDS, MASKED, messages, shop, useShop } from '../../../../test/rollout-shop';

const OWN_REGIONS = "has_attribute('region', region)";
const [ALL, EU, US] = [[[1], [2], [3]], [[1], [3]], [[2]]];
const IDS_MASKED = 'SELECT id FROM tagwarden_shop.orders ORDER BY id';

/** Values that no row has, enough of them for the filter to hash them unless there is an index. */
const MANY = Array.from({ length: 20 }, (_, i) => `elsewhere ${i}`);

/** The shop, where `ann` and `bob` have this filter, and the users have these regions. */
const regional = (regions, sql = OWN_REGIONS, edit?) =>
  shop((parts) => {
    parts.filter.filter = sql;
    for (const user of parts.bundle.users) if (regions[user.name]) user.attributes = { region: regions[user.name] };
    edit?.(parts);
  });

const errors = ({ drift }) => drift.filter(({ severity }) => severity === 'error').map(({ message }) => message);

describe.each(postgresVersions())('attributes in PostgreSQL %i', (version) => {
  const db = useShop(version);
  const one = async (sql) => (await attempt(db.admin, sql))[0]?.[0];
  const valuesTable = () => one("SELECT oid::regclass::text FROM pg_class WHERE relname = 'attribute_values'");

  /** The same rows must come from the table and from its masking view. */
  async function idsOf(login, ...before) {
    const ids = await db.as(login, ...before, IDS);
    expect(await db.as(login, ...before, IDS_MASKED)).toEqual(ids);
    return ids;
  }

  test('each login reads its own regions, a move is two statements, and removal leaves nothing', async () => {
    const target = await db.warden();
    const before = await catalogOf(db.admin);
    await target.apply(await regional({ ann: ['EU'] }));
    expect([await idsOf('ann'), await idsOf('bob'), await idsOf('cy')]).toEqual([EU, [], ALL]);
    const installed = await catalogOf(db.admin);

    const moved = await regional({ ann: ['US'], bob: ['EU', 'US'], cy: ['EU'] });
    expect((await target.apply(moved)).steps.map((sql) => sql.split(' ')[0])).toEqual(['DELETE', 'INSERT']);
    expect([await idsOf('ann'), await idsOf('bob'), await idsOf('cy')]).toEqual([US, ALL, ALL]);
    expect(await catalogOf(db.admin)).toEqual(installed);
    expect(errors(await target.verify(moved))).toEqual([]);
    expect((await target.apply(moved)).steps).toEqual([]);
    await target.remove();
    expect(await catalogOf(db.admin)).toEqual(before);
  });

  test('attributes can be added to a rollout that had none, and taken out again', async () => {
    await db.target.apply(await shop());
    const plain = await catalogOf(db.admin);
    await db.target.apply(await regional({ ann: ['US'] }));
    expect(await idsOf('ann')).toEqual(US);
    await db.target.apply(await shop());
    expect(await catalogOf(db.admin)).toEqual(plain);
  });

  test('a prepared statement follows the values and the role that it runs as', async () => {
    await db.target.apply(await regional({ ann: ['EU'], bob: ['US', ...MANY] }));
    const client = await connect(db.url);
    const run = async (login) => {
      await client.query(`SET ROLE ${login}`);
      return [await attempt(client, 'EXECUTE direct'), await attempt(client, 'EXECUTE masked')];
    };
    await client.query(`PREPARE direct AS ${IDS}; PREPARE masked AS ${IDS_MASKED}`);
    expect([...(await run('ann')), ...(await run('bob'))]).toEqual([EU, EU, US, US]);
    await db.target.apply(await regional({ ann: ['US', ...MANY], bob: ['EU'] }));
    expect([...(await run('bob')), ...(await run('ann'))]).toEqual([EU, EU, US, US]);
    await client.end();
  });

  test("a login cannot read others' values or change its own, even with the rights to all data", async () => {
    await db.run(
      'ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO ann; ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO ann',
    );
    await db.target.apply(await regional({ ann: ['EU'], bob: ['US'] }));
    const table = await valuesTable();
    const read = `SELECT login, value_list FROM ${table}`;
    expect(await db.as('ann', read)).toBe(REFUSED);
    await db.run('GRANT pg_read_all_data, pg_write_all_data TO ann; ANALYZE');
    expect(await db.as('ann', read)).toEqual([['ann', ['EU']]]);
    expect(await db.as('ann', `UPDATE ${table} SET value_list = '{US}' RETURNING 1`)).toEqual([]);
    expect(await db.as('ann', `INSERT INTO ${table} VALUES ('ann', 'other', '{US}')`)).toBe(REFUSED);
    const statistics = `SELECT FROM pg_statistic WHERE starelid = '${table}'::regclass AND staattnum = 3`;
    expect(await db.as('ann', statistics)).toEqual([]);
    expect(await idsOf('ann')).toEqual(EU);
  });

  test("a user's own condition never sees a row of another region, with few values or many", async () => {
    const cheapCast =
      'CREATE FUNCTION pg_temp.cheap(text) RETURNS int COST 0.0001 LANGUAGE plpgsql AS $$ BEGIN RETURN $1; END $$';
    const ofOthers = "CASE WHEN region = 'EU' THEN '1' ELSE rep END";
    const conditions = [`CAST(${ofOthers} AS int) = 1`, `pg_temp.cheap(${ofOthers}) = 1`, '1 / (id - 2) <> 0'];
    await db.run("INSERT INTO shop.orders (rep) VALUES ('of no region')");
    await db.target.apply(await regional({ ann: ['EU'], bob: ['EU', ...MANY] }));
    for (const schema of ['shop', 'tagwarden_shop']) {
      for (const condition of conditions) {
        const sql = `SELECT id FROM ${schema}.orders WHERE ${condition} ORDER BY id`;
        expect([await db.as('ann', cheapCast, sql), await db.as('bob', cheapCast, sql)], sql).toEqual([EU, EU]);
        await expect(db.as('cy', cheapCast, sql)).rejects.toThrow(/"bob"|division by zero/);
      }
    }
  });

  test('a filter that shows rows to people with no value shows none to a role whose values are unknown', async () => {
    await db.target.apply(await regional({ ann: ['EU'] }, `${OWN_REGIONS} IS NULL OR NOT ${OWN_REGIONS}`));
    expect([await idsOf('ann'), await idsOf('bob')]).toEqual([US, ALL]);
    expect(await db.as('ann', `SET ROLE ${await db.roleOf('ann')}`, IDS)).toBeOneOf([[], REFUSED]);
    await db.run(`GRANT USAGE ON SCHEMA shop, tagwarden_shop TO PUBLIC`);
    expect(await idsOf('ann', `SET ROLE ${await db.roleOf('ann')}`)).toEqual([]);
    const lookalike =
      "CREATE TEMP TABLE attribute_values AS SELECT 'ann' AS login, 'region' AS attribute, '{}'::text[] AS value_list";
    expect(await idsOf('ann', lookalike, 'SET search_path = pg_temp, pg_catalog')).toEqual(US);
    await db.run(`TRUNCATE ${await valuesTable()}`);
    expect([await idsOf('ann'), await idsOf('bob')]).toEqual([[], []]);
  });

  test.each([
    [
      "UPDATE % SET value_list = '{EU,US}' WHERE login = 'bob'",
      /holds other values of the attribute "region" for "bob"/,
    ],
    ['TRUNCATE %', /has no record of the attribute "region" for "ann", "bob"/],
    ['DROP TABLE % CASCADE', /has no record/],
    ['GRANT UPDATE ON % TO ann', /table of attribute values has been changed/],
    ['ALTER TABLE % DISABLE ROW LEVEL SECURITY', /table of attribute values has been changed/],
    ['ALTER TABLE % FORCE ROW LEVEL SECURITY', /table of attribute values has been changed/],
    ['CREATE POLICY every ON % USING (true)', /table of attribute values has been changed/],
    ['ALTER TABLE % OWNER TO keeper', /table of attribute values has been changed/],
    ['ALTER TABLE % SET SCHEMA shop', /table of attribute values has been changed/],
    ['ALTER TABLE % RENAME TO former', /table of attribute values has been changed/],
  ])('%s changes the fingerprint, is found, and is repaired', async (sql, finding) => {
    const [target, state] = [await db.warden(), await regional({ ann: ['EU'], bob: ['US'] })];
    await target.apply(state);
    const [installed, fingerprint] = [await catalogOf(db.admin), await target.driver.fingerprint()];
    await db.run('VACUUM FULL FREEZE ' + (await valuesTable()));
    expect(await target.driver.fingerprint()).toBe(fingerprint);
    await db.run(sql.replace('%', await valuesTable()));
    expect(await target.driver.fingerprint()).not.toBe(fingerprint);
    if (sql.startsWith('DROP')) expect(await db.as('ann', IDS)).toEqual([]);
    expect(errors(await target.verify(state)).join('\n')).toMatch(finding);
    expect(faults(await target.apply(state))).toBe('');
    expect([await idsOf('ann'), await idsOf('bob')]).toEqual([EU, US]);
    expect(await catalogOf(db.admin)).toEqual(installed);
    expect((await target.apply(state)).steps).toEqual([]);
  });

  test('dropping the restrictive policy, or the column with CASCADE, closes the rows', async () => {
    await db.target.apply(await regional({ ann: ['EU'] }));
    await db.run(`DROP POLICY ${await one("SELECT polname FROM pg_policy WHERE polname ~ '_filter_'")} ON shop.orders`);
    expect(await db.as('ann', IDS)).toEqual([]);
    await db.target.apply(await regional({ ann: ['EU'] }));
    expect(await db.as('ann', IDS)).toEqual(EU);
    await db.run('ALTER TABLE shop.orders DROP region CASCADE');
    expect([await db.as('ann', IDS), await db.as('cy', IDS)]).toEqual([[], ALL]);
  });

  test('if the values cannot be written, those whose values change lose the tables that depend on them', async () => {
    const target = await db.warden({ lockSeconds: 0.2 });
    await target.apply(await regional({ ann: ['EU'], bob: ['US'] }));
    const release = await db.hold(`LOCK ${await valuesTable()} IN SHARE MODE`);
    const moved = await regional({ ann: ['US'], bob: ['US'] });
    expect(faults(await target.apply(moved))).toMatch(/^People's attribute values could not be brought up to date/);
    expect([await idsOf('ann'), await idsOf('bob')]).toEqual([REFUSED, US]);
    expect(await db.as('ann', 'SELECT count(*) FROM shop.notes')).toEqual([['2']]);
    await release();
    await target.apply(moved);
    expect(await idsOf('ann')).toEqual(US);
  });

  test('cutting a login off deletes its values', async () => {
    const target = await db.warden();
    await target.apply(await regional({ ann: ['EU'], bob: ['US'] }));
    await target.driver.cutOff(['ann']);
    expect(await attempt(db.admin, `SELECT login FROM ${await valuesTable()}`)).toEqual([['bob']]);
  });

  const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
  const TEXTS = ['a,b', '{"x"}', 'NULL', "'); --", 'back\\slash\\', '東京 😀', 'line\nbreak\u0001', '$&'];

  /** Each type with the rows that some value spells, other rows, and values that come near to spelling those. */
  const TYPES = [
    ['text', TEXTS, ['a', 'eu', 'x'], ['EU']],
    ['varchar(2)', ['EU'], ['US'], ['USA', 'US ']],
    ['char(3)', ['EU'], ['US', 'ABC'], ['US ', 'ABCD']],
    ['text COLLATE "C"', ['EU'], ['us'], ['US']],
    ['text COLLATE shop.caseless', ['EU'], ['eu', 'us'], ['US']],
    ['smallint', ['0', '-7'], ['25', '1'], ['025', '+1', '1.0', '1 ', '-0', '99999', '٢٥', '9'.repeat(30)]],
    ['integer', ['2147483647', '999999999'], ['0'], ['2147483648']],
    ['bigint', ['9223372036854775807', '-9223372036854775808'], ['0'], ['9223372036854775808']],
    ['numeric(6,2)', ['7.50', '-0.25'], ['0.00', '3.00'], ['-0.00', '3', '3.000', '1e9', '99999999.00']],
    ['numeric(9)', ['12'], ['3'], ['3.0']],
    ['numeric', ['1.5'], ['3'], ['03', '1e0']],
    [
      'date',
      ['2024-02-29', '0001-01-01'],
      ['2023-03-01'],
      ['2023-02-29', '2023-3-1', '0000-01-01', '2023-13-01', 'today'],
    ],
    ['uuid', [UUID], [UUID.replace('a0', 'b0')], [UUID.replace('a0', 'B0')]],
    ['shop.zone', ['north'], ['south'], ['SOUTH']],
    ['shop.zone_domain', ['north'], ['south'], ['SOUTH']],
    ['boolean', ['true'], ['false'], ['f', 'FALSE']],
  ];

  test('a column of any type is tested as its text, with few values or many, and with or without an index', async () => {
    await db.run(`
      CREATE COLLATION shop.caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
      CREATE TYPE shop.zone AS ENUM ('north', 'south'); CREATE DOMAIN shop.zone_domain AS shop.zone`);
    for (const [i, [type, spelt, others]] of TYPES.entries()) {
      await db.run(`CREATE TABLE shop.t${i} (id serial, value ${type})`);
      for (const value of [...spelt, ...others, null])
        await db.admin.query(`INSERT INTO shop.t${i} (value) VALUES ($1)`, [value]);
    }
    const stateWith = (filterOf) =>
      shop(({ bundle }) => {
        const valuesOf = (more) =>
          Object.fromEntries(TYPES.map(([, spelt, , near], i) => [`t${i}`, [...spelt, ...near, ...more]]));
        const [ann, bob, cy] = bundle.users;
        [ann.attributes, bob.attributes] = [valuesOf([]), valuesOf(MANY)];
        cy.attributes = Object.fromEntries(TYPES.map((_, i) => [`t${i}`, 'none of them']));
        bundle.policies[0].content.subjects = { everyone: true };
        for (const name of TYPES.map((_, i) => `t${i}`)) {
          bundle.tags.push({ name });
          const columns = [{ name: 'id' }, { name: 'value' }];
          bundle.objects.push({ type: 'TABLE', fullName: `db.shop.${name}`, tags: ['open', name], columns });
          const content = { subjects: { everyone: true }, filter: filterOf(`has_attribute('${name}', value)`) };
          bundle.policies.push({ name, policyType: 'system_row_filter', content, bindings: [{ tag: name }] });
        }
      });
    const query = `SELECT ${TYPES.map((_, i) => `ARRAY(SELECT id FROM shop.t${i} ORDER BY id)`)}`;
    const idsBy = async (login) => (await db.as(login, query))[0].map((ids, i) => [TYPES[i][0], ids]);
    const expected = (keeps) =>
      TYPES.map(([type, spelt, others]) => [
        type,
        [...spelt.map(() => true), ...others.map(() => false), null].flatMap((has, at) => (keeps(has) ? at + 1 : [])),
      ]);
    for (const withIndexes of [false, true]) {
      if (withIndexes) await db.run(TYPES.map((_, i) => `CREATE INDEX ON shop.t${i} (value)`).join(';'));
      for (const [filterOf, result] of [
        [(has) => has, true],
        [(has) => `NOT ${has}`, false],
        [(has) => `${has} IS NULL`, null],
      ] as const) {
        const state = await stateWith(filterOf);
        await db.target.apply(state);
        for (const login of ['ann', 'bob']) expect(await idsBy(login)).toEqual(expected((has) => has === result));
        expect(await idsBy('cy')).toEqual(expected((has) => (has === null ? null : false) === result));
        expect(await idsBy('dee')).toEqual(expected(() => result === null));
        expect((await db.target.apply(state)).steps).toEqual([]);
      }
    }
    await db.target.apply(await stateWith((has) => has));
    for (const [i, [type]] of TYPES.slice(0, -1).entries())
      expect(await planOf('bob', `SELECT id FROM shop.t${i}`), type).toMatch(/Index Cond: .*value.* = ANY/);
  });

  const planOf = async (login, query) =>
    (await db.as(login, 'SET enable_seqscan = off', `EXPLAIN ${query}`)).join('\n');

  test('many values are hashed unless an index can serve, in the table and in its masking view', async () => {
    const plans = () =>
      Promise.all(['shop', 'tagwarden_shop'].map((schema) => planOf('ann', `SELECT id FROM ${schema}.orders`)));
    const expectPlans = async (pattern) =>
      expect(await plans()).toEqual([expect.stringMatching(pattern), expect.stringMatching(pattern)]);
    const [HASHED, INDEXED] = [/region (= ANY|<> ALL) \('\{EU,/, /Index Cond: \(region = ANY/];
    const apply = async (sql) => db.target.apply(await regional({ ann: ['EU', ...MANY] }, sql));
    await apply(OWN_REGIONS);
    await expectPlans(HASHED);
    await db.run('CREATE INDEX ON shop.orders (region)');
    await expectPlans(INDEXED);
    expect((await apply(OWN_REGIONS)).steps).toEqual([]);
    await apply(`NOT ${OWN_REGIONS}`);
    await expectPlans(HASHED);
    await apply(`(${OWN_REGIONS} OR rep = current_user) AND salary > 0`);
    await expectPlans(HASHED);
    await db.run('CREATE INDEX ON shop.orders (rep)');
    await expectPlans(INDEXED);
  });

  test('a mask sees the clear values of other columns, also of hidden and masked ones', async () => {
    const expression = `CASE WHEN ${OWN_REGIONS} AND salary > 71000 THEN value ELSE 'kept' END`;
    const state = await regional({ ann: ['US'] }, 'TRUE', ({ mask, orders }) => {
      mask.mask = { expression };
      orders.columns[1].tags = ['mask'];
    });
    await db.target.apply(state);
    const query = 'SELECT region, email FROM tagwarden_shop.orders ORDER BY id';
    const kept = ['kept', 'kept'];
    expect(await db.as('ann', query)).toEqual([kept, ['US', 'uma@example.com'], kept]);
    expect(await db.as('bob', query)).toEqual([kept, kept, kept]);
    expect(errors(await db.target.verify(state))).toEqual([]);
    await db.run(`TRUNCATE ${await valuesTable()}`);
    expect((await db.as('ann', MASKED)).map(([, email]) => email)).toEqual([null, null, null]);
  });

  test('a writer cannot update the columns that decide a mask, and a grant that lets them is found', async () => {
    const update = (column) => db.as('bob', `UPDATE shop.orders SET ${column} = 'US'`);
    const masked = await regional({ bob: ['US'] }, 'TRUE', ({ mask }) => {
      mask.mask = { expression: `CASE WHEN ${OWN_REGIONS} THEN value END` };
    });
    await db.target.apply(await shop());
    expect(messages(await db.target.apply(masked))).toContain('depends on "region" cannot update that column');
    expect([await update('region'), await update('rep')]).toEqual([REFUSED, []]);
    expect([errors(await db.target.verify(masked)), (await db.target.apply(masked)).steps]).toEqual([[], []]);
    await db.run('GRANT UPDATE (region) ON shop.orders TO bob');
    expect(errors(await db.target.verify(masked))).toEqual([expect.stringContaining('"bob" has UPDATE ("region")')]);
    await db.run('REVOKE ALL ON shop.orders FROM bob');
    await db.target.apply(await shop());
    expect(await update('region')).toEqual([]);
  });
});
