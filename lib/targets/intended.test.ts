import { describe, expect, test } from 'vitest';
import { stateOf } from '../../test/load';
import { dice, NOW, randomWorld, TIMES } from '../../test/random-world';
import { apply } from '../changes';
import { check, finish } from '../engine';
import { walk } from '../model/tree';
import { digestOf } from './digest';
import { loginsAlike, nextChange, withFormerColumns } from './intended';
import { intendedAccess } from './derive';
import { setDigester } from './set-digest';

const worlds = await Promise.all(Array.from({ length: 100 }, (_, seed) => stateOf(randomWorld(dice(seed + 1)))));
const MOMENTS = TIMES.map(Date.parse);
const NOTHING = { read: false, write: false, filter: null, masks: {}, hidden: [] };

const intend = (state, mapping = {}, circumstances = {}) =>
  finish(intendedAccess(state, { catalog: 'c0', ...mapping }, { at: NOW, ...circumstances }));

const outcomeOf = ({ outcomes }, login) => outcomes.find(({ audience }) => audience.logins.includes(login));

function given({ outcomes }, login) {
  const own = outcomes.filter(({ audience }) => audience.logins.includes(login));
  expect(own.length).toBeLessThan(2);
  if (own.length === 0) return NOTHING;
  const { audience, masks, restrictsNewColumns, ...access } = own[0];
  return { ...access, masks: Object.fromEntries(masks) };
}

function decided(state, { fullName: object, type }, user, at = NOW) {
  const { allowed, filter, masks, hidden } = check(state, { user, object, action: `SELECT_${type}`, at });
  const write = type === 'TABLE' && check(state, { user, object, action: 'MODIFY_TABLE', at }).allowed;
  return { read: allowed, write, filter, masks, hidden };
}

/** The most that is no more than either. */
function least(a, b, { columns }) {
  const write = a.write && b.write;
  if (!a.read || !b.read || (a.filter && b.filter && a.filter !== b.filter)) return { ...NOTHING, write };
  const differ = (name) =>
    a.masks[name] && b.masks[name] && JSON.stringify(a.masks[name]) !== JSON.stringify(b.masks[name]);
  const hidden = columns
    .map(({ name }) => name)
    .filter((name) => [...a.hidden, ...b.hidden].includes(name) || differ(name));
  const masks = Object.entries({ ...a.masks, ...b.masks }).filter(([name]) => !hidden.includes(name));
  return { read: true, write, filter: a.filter ?? b.filter, masks: Object.fromEntries(masks), hidden };
}

describe('in random worlds', () => {
  test('each login gets on each table and view just what `check` gives its user', () => {
    const seen = new Set();
    for (const state of worlds) {
      for (const at of MOMENTS) {
        const { tables, logins } = intend(state, {}, { at });
        const leaves = [...walk(state.catalogs.get('c0').children)].filter(({ type }) => /TABLE|VIEW/.test(type));
        expect(tables.map(({ fullName }) => fullName)).toEqual(leaves.map(({ fullName }) => fullName).sort());
        expect(logins).toEqual([...state.users.byName.keys()].sort());
        for (const table of tables) {
          for (const login of logins) {
            const access = decided(state, table, login, at);
            expect(given(table, login)).toEqual(access);
            const { read, write, filter, masks, hidden } = access;
            const traits = {
              read,
              blind: write && !read,
              filter,
              masked: Object.keys(masks).length,
              hidden: hidden.length,
            };
            for (const [trait, has] of Object.entries(traits)) if (has) seen.add(trait);
          }
        }
      }
    }
    expect([...seen].sort()).toEqual(['blind', 'filter', 'hidden', 'masked', 'read']);
  });

  test('a login that two users share gets the least of the two, and is reported', () => {
    for (const state of worlds) {
      const { tables, reports } = intend(state, { users: [{ user: 'Zoë', login: 'ann' }] });
      expect(reports).toMatchObject([{ logins: ['ann'], message: expect.stringContaining('"Zoë", "ann" share') }]);
      for (const table of tables) {
        expect(given(table, 'ann')).toEqual(least(decided(state, table, 'ann'), decided(state, table, 'Zoë'), table));
        expect(given(table, 'bob')).toEqual(decided(state, table, 'bob'));
      }
    }
  });

  test('logins are alike just when all their outcomes are', () => {
    for (const state of worlds) {
      const intended = intend(state);
      const textOf = (login) =>
        JSON.stringify(
          intended.tables.map((table) => [given(table, login), outcomeOf(table, login)?.restrictsNewColumns]),
        );
      const groups = finish(loginsAlike(intended));
      expect(groups.flat().sort()).toEqual(intended.logins);
      expect(groups.map((group) => new Set(group.map(textOf)).size)).toEqual(groups.map(() => 1));
      expect(new Set(intended.logins.map(textOf)).size).toBe(groups.length);
    }
  });

  test('the digest changes just when access does, and only at the moments that `nextChange` gives', () => {
    let changes = 0;
    for (const state of worlds) {
      const [before, after] = [MOMENTS[1] - 1, MOMENTS[1]].map((at) => intend(state, {}, { at }));
      const textOf = ({ tables, logins }) =>
        JSON.stringify(
          tables.map((table) =>
            logins.map((login) => [given(table, login), outcomeOf(table, login)?.restrictsNewColumns]),
          ),
        );
      const differs = finish(digestOf(before)) !== finish(digestOf(after));
      expect(differs).toBe(textOf(before) !== textOf(after));
      if (differs) expect(nextChange(state, 'c0', MOMENTS[1] - 1)).toBe(MOMENTS[1]);
      changes += Number(differs);
    }
    expect(changes).toBeGreaterThan(5);
  });
});

const NAMES = ['Ann@corp.example', 'bob', 'cy', '__proto__'];
const state = await stateOf({
  version: 1,
  metalake: 'm',
  users: NAMES.map((name) => ({ name, roles: ['all'] })),
  roles: [
    {
      name: 'all',
      grants: [{ type: 'CATALOG', fullName: 'c0', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }],
    },
  ],
  objects: ['c0.public.t', 'c0.shop:public.t', 'c0.other:public.u', 'c0.`a.b`.`c:d`'].map((fullName) => ({
    type: 'TABLE',
    fullName,
  })),
});
const places = (mapping) => intend(state, mapping).tables.map(({ schema, name }) => `${schema} ${name}`);

test('a pair beats the rules, and users with no login are listed and get nothing', () => {
  const mapping = {
    loginRules: ['dropDomain', 'lowerCase'],
    users: [{ user: 'bob', login: 'Robert' }, { user: 'cy' }],
  };
  const { logins, skipped, tables } = intend(state, mapping, { logins: new Set(['ann', 'Robert', 'bob', 'cy']) });
  expect(logins).toEqual(['Robert', 'ann']);
  expect(tables[0].outcomes[0].audience.logins).toEqual(logins);
  expect(skipped).toEqual([
    { user: '__proto__', login: '__proto__' },
    { user: 'cy', login: null },
  ]);
});

test("a superuser and the server's administrator are mapped only by a pair", () => {
  const unmapped = { privileged: new Set(['bob', 'cy']), administrator: '__proto__' };
  const { logins, skipped } = intend(state, { users: [{ user: 'cy', login: 'cy' }] }, unmapped);
  expect(logins).toEqual(['Ann@corp.example', 'cy']);
  expect(skipped).toEqual([
    { user: '__proto__', login: '__proto__', reason: 'administrator' },
    { user: 'bob', login: 'bob', reason: 'privileged' },
  ]);
  expect(intend(state, { users: [{ user: '__proto__', login: 'root' }] }, unmapped).logins).toContain('root');
});

test('a renamed table is told its former names, but for those that another table has taken', () => {
  const rename = (name, to) => ({ op: 'object.rename', name: `c0.public.${name}`, to: `c0.public.${to}` });
  const taken = { op: 'object.create', value: { type: 'TABLE', fullName: 'c0.public.u' } };
  const { tables } = intend(apply(state, [rename('t', 'u'), rename('u', 'v'), taken]));
  expect(tables.find(({ name }) => name === 'v').formerNames).toEqual([{ schema: 'public', name: 't' }]);
});

test('a table is told the names of the columns that it had', () => {
  const dropped = ['c0.public.t.`a.b`', 'c0.public.t.ssn', 'c0.public.gone'].map((fullName) => ({ fullName }));
  const { tables } = withFormerColumns(intend(state), dropped);
  expect(tables.filter(({ formerColumns }) => formerColumns)).toMatchObject([
    { fullName: 'c0.public.t', formerColumns: ['a.b', 'ssn'] },
  ]);
});

test('a schema has its own name in the engine, or that inside the outer schema, or that of its pair', () => {
  expect(places({})).toEqual(['a.b c:d', 'other:public u', 'public t', 'shop:public t']);
  expect(places({ under: 'shop' })).toEqual(['public t']);
  expect(places({ under: 'shop', schemas: [{ schema: '`a.b`', as: 'ab' }] })).toEqual(['ab c:d', 'public t']);
});

test('two tables that are mapped to one get no access, and a report', () => {
  const { tables, reports } = intend(state, { schemas: [{ schema: 'shop:public', as: 'public' }] });
  expect(tables.filter(({ schema }) => schema === 'public')).toMatchObject([{ name: 't', outcomes: [] }]);
  expect(reports[0].message).toContain('"c0.public.t" and "c0.shop:public.t" are one table');
});

test('a catalog that has gone gives nothing, and says so', () => {
  expect(intend(state, { catalog: 'gone' })).toMatchObject({
    tables: [],
    reports: [{ message: expect.stringContaining('"gone"') }],
  });
});

test('the digest tells apart any two sets of many logins', () => {
  const digest = setDigester(Array.from({ length: 70 }, (_, number) => `login${number}`));
  const sets = Array.from({ length: 70 }, (_, number) => 1n << BigInt(number)).flatMap((bit) => [
    bit,
    2n ** 70n - 1n - bit,
  ]);
  expect(new Set(sets.map(digest)).size).toBe(140);
  expect(setDigester(['login9', 'another', 'login3'])(0b101n)).toBe(digest((1n << 3n) | (1n << 9n)));
});

test('a new column changes the digest, and a new user who may do nothing does not', () => {
  const after = (change) => finish(digestOf(intend(apply(state, [change]))));
  const digest = finish(digestOf(intend(state)));
  expect(after({ op: 'user.create', value: { name: 'Aaron' } })).toBe(digest);
  expect(after({ op: 'object.update', name: 'c0.public.t', value: { columns: [{ name: 'id' }] } })).not.toBe(digest);
});

test('an imported login is managed once a matching subject can reach it by a group or an attribute', async () => {
  const imported = (name, attributes = {}) => ({
    name,
    attributes,
    origins: [{ source: 'db', itself: true, ids: [name] }],
  });
  const state = await stateOf({
    version: 1,
    metalake: 'm',
    users: [imported('ann', { unit: ['hr'] }), imported('bob'), imported('etl', { floor: ['1'] })],
    groups: [{ name: 'staff', users: ['bob'] }],
    policies: [
      {
        name: 'deny',
        policyType: 'system_access_control',
        content: {
          action: 'SELECT_TABLE',
          effect: 'DENY',
          subjects: { matching: [{ groups: ['staff'] }, { attributes: [{ name: 'unit', values: ['hr'] }] }] },
        },
      },
    ],
  });
  expect([...intend(state).unmanaged]).toEqual(['etl']);
});
