import { expect, it, onTestFinished } from 'vitest';
import { stateOf } from '../../../../test/load';
import { expectedOf, seededWorld, SEEDS } from '../../../../test/rollout-worlds';
import { apply } from '../../../changes';
import { finish } from '../../../engine';
import { LIMITS } from '../../../model/limits';
import { intendedAccess } from '../../../targets/derive';
import { kindOf } from '../dialect';
import { RESERVED } from '../identities';
import { compile } from './compile';
import { match } from './match';
import { compose, partIn, printRules } from './rules';

const asTrinoHas = ({ schema, name, columns }) => ({
  schema: schema.toLowerCase(),
  name: name.toLowerCase(),
  isView: false,
  columns: columns.map(({ name, dataType: type }) => ({ name: name.toLowerCase(), type, kind: kindOf(type) })),
});

function compiled(state, mapping, tables?, at = 0, noValueTable?) {
  const intended = finish(intendedAccess(state, mapping, { at }));
  const matching = finish(match(intended.tables, (tables ?? intended.tables).map(asTrinoHas)));
  const result = finish(compile(intended, matching, { catalog: 'lake', login: 'tagwarden' }, undefined, noValueTable));
  const rules = result.part.tables.filter(({ user }) => user && !user.includes(RESERVED));
  return { ...result, rules };
}

const matches = (pattern, text) => new RegExp(`^(?:${pattern})$`, 'u').test(text);

const bundle = (users, objects, policies = []) =>
  stateOf({
    version: 1,
    metalake: 'prod',
    users: users.map((name) => ({ name, roles: ['reader'] })),
    roles: [
      {
        name: 'reader',
        grants: [{ type: 'CATALOG', fullName: 'db', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }],
      },
    ],
    objects,
    policies: policies.map(([policyType, content]) => ({
      name: policyType,
      policyType,
      content: { subjects: { everyone: true }, ...content },
      bindings: [{ tag: 'system_all' }],
    })),
  });
const table = (fullName, ...columns) => ({
  type: 'TABLE',
  fullName,
  columns: columns.map((name) => ({ name, dataType: 'varchar' })),
});

it('gives each user one rule on a table that they may use, and none on any other', async () => {
  for (const world of await Promise.all(SEEDS.map(seededWorld))) {
    for (const { mapping, tables } of world.catalogs) {
      const { rules, part } = compiled(world.state, mapping, tables, world.at);
      expect(partIn(printRules(compose([part])))).toEqual(part);
      for (const table of tables) {
        const { schema, name } = asTrinoHas(table);
        const here = rules.filter((rule) => matches(rule.schema, schema) && matches(rule.table, name));
        for (const user of world.users) {
          const { read, write } = expectedOf(world, user.name, table);
          const found = here.filter((rule) => matches(rule.user, user.login ?? user.name));
          expect(found).toHaveLength(user.login && (read || write) ? 1 : 0);
        }
      }
    }
  }
});

it('writes one rule for all the users and tables that share a decision', async () => {
  const users = Array.from({ length: 300 }, (_, i) => `user${i}`);
  const tables = users.flatMap((_, i) => [table(`db.eu.t${i}`, 'id'), table(`db.us.t${i}`, 'id')]);
  expect(compiled(await bundle(users, tables), { catalog: 'db' }).rules).toHaveLength(1);
});

it('gives no access to tables, or columns, that differ only in letter case', async () => {
  const state = await bundle(
    ['ann'],
    [table('db.s.Orders', 'id'), table('db.s.orders', 'id'), table('db.s.t', 'id', 'Mail', 'mail')],
  );
  const tables = [table('', 'id'), table('', 'id', 'mail')].map(({ columns }, i) => ({
    schema: 's',
    name: ['orders', 't'][i],
    columns,
  }));
  const { rules, reports } = compiled(state, { catalog: 'db' }, tables);
  expect(rules).toMatchObject([{ table: 't', columns: expect.arrayContaining([{ name: 'mail', allow: false }]) }]);
  expect(reports.map(({ message }) => message)).toEqual([
    expect.stringContaining('"db.s.Orders", "db.s.orders", so nobody gets access'),
    expect.stringContaining('"Mail", "mail", so nobody may read them'),
  ]);
});

it('gives no access to a renamed table while Trino still has its former name', async () => {
  const { tables } = finish(
    intendedAccess(await bundle(['ann'], [table('db.s.pay', 'id')]), { catalog: 'db' }, { at: 0 }),
  );
  const matched = (former, ...names) =>
    finish(
      match(
        [{ ...tables[0], formerNames: [{ schema: 's', name: former }] }],
        names.map((name) => asTrinoHas({ ...tables[0], name })),
      ),
    );
  expect(matched('Menu', 'menu', 'pay')).toMatchObject({
    pairs: [],
    reports: [{ message: expect.stringContaining('Trino still has "s.Menu"') }],
  });
  for (const former of ['Menu', 'PAY']) expect(matched(former, 'pay').pairs).toHaveLength(1);
});

it("gives Tagwarden's own names no user's access", async () => {
  const state = await bundle(['ann', 'tagwarden', 'tagwarden:x:reader'], [table('db.s.t', 'id')]);
  const { part, reports } = compiled(state, { catalog: 'db' });
  expect(part.tables.filter(({ table }) => table).map(({ user }) => user)).toEqual(['ann']);
  expect(reports.flatMap(({ logins }) => logins)).toEqual(['tagwarden', 'tagwarden:x:reader']);
});

it('shows no rows through current_user to a login that users share', async () => {
  const state = await bundle(
    ['ann', 'ANN', 'Bob'],
    [table('db.s.t', 'owner')],
    [['system_row_filter', { filter: 'owner <> current_user' }]],
  );
  const { rules, reports } = compiled(state, { catalog: 'db', loginRules: ['lowerCase'] });
  expect(rules).toMatchObject([
    { user: 'ann', filter: 'FALSE' },
    { user: 'bob', filter: expect.stringContaining("WHEN 'bob' THEN 'Bob'") },
  ]);
  expect(reports).toMatchObject([{ severity: 'error', logins: ['ann'] }]);
});

it('hides a masked column that Trino lacks today, and the raw columns of connectors', async () => {
  const state = await bundle(['ann'], [table('db.s.t', 'id', 'Mail')], [['system_column_mask', { mask: 'REDACT' }]]);
  const { rules } = compiled(state, { catalog: 'db' }, [{ ...table('', 'id'), schema: 's', name: 't' }]);
  expect(rules[0].columns.filter(({ allow }) => allow === false).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['mail', '$path']),
  );
});

it('refuses rules past the limit of size', async () => {
  const { trinoRulesBytes } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { trinoRulesBytes }));
  Object.assign(LIMITS, { trinoRulesBytes: 10 });
  const state = await bundle(['ann'], [table('db.s.t', 'id')]);
  expect(() => compiled(state, { catalog: 'db' })).toThrow('The rules for "lake" take more than');
});

it('has no more rules for more sets of values, or else refuses and says why', async () => {
  const users = Array.from({ length: 400 }, (_, i) => `u${i}`);
  const tables = Array.from({ length: 200 }, (_, i) => table(`db.s${i}.t${i}`, 'region'));
  const regions = Array.from({ length: 100 }, (_, i) => `region ${i}`);
  const state = apply(
    await bundle(users, tables, [['system_row_filter', { filter: "has_attribute('region', region)" }]]),
    users.map((name) => ({ op: 'user.update', name, value: { attributes: { region: [...regions, name] } } })),
  );
  const { rules, valueTable } = compiled(state, { catalog: 'db' });
  expect([rules.length, valueTable.rows.size]).toEqual([tables.length, users.length]);
  expect(JSON.stringify(rules)).not.toContain('region 1');
  expect(() => compiled(state, { catalog: 'db' }, undefined, 0, 'There is no place')).toThrow(
    /more than 64 MiB.*attribute values\. There is no place/,
  );
});
