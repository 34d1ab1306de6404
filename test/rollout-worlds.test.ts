import { beforeAll, expect, test } from 'vitest';
import { ATTRIBUTE_FILTERS, ATTRIBUTE_MASKS, rulesOn } from './rollout-attributes';
import { EXPRESSIONS, FILTERS } from './rollout-meanings';
import { allWorlds, expectedOf } from './rollout-worlds';

let worlds;
/** Every user with a login, on every table. */
let cases;

beforeAll(async () => {
  worlds = await allWorlds();
  cases = worlds.flatMap((world) =>
    world.catalogs
      .flatMap(({ tables }) => tables)
      .flatMap((table) =>
        world.users
          .filter(({ login }) => login)
          .map((user) => ({ world, table, user, ...expectedOf(world, user.name, table) })),
      ),
  );
});

const masksInUse = () =>
  cases
    .filter(({ rows }) => rows.length > 0)
    .flatMap(({ masks, columns }) =>
      columns.flatMap(({ name, kind }) => (masks.has(name) ? [[masks.get(name), kind]] : [])),
    );

const some = (test) => cases.some(test);
const cuts = ({ rows, table }) => rows.length > 0 && rows.length < table.rows.length;
const names = (filter, column) => filter?.toLowerCase().includes(column.toLowerCase());

test('there are the sample company and twenty-five random worlds', () => {
  expect(worlds).toHaveLength(26);
  expect(worlds.every(({ catalogs }) => catalogs.length > 0)).toBe(true);
});

test('every built-in mask falls on text, number, date and timestamp columns', () => {
  const found = new Set(masksInUse().map(([mask, kind]) => `${mask} on ${kind}`));
  const wanted = ['NULLIFY', 'REDACT', 'HASH', 'LAST_4', 'YEAR'].flatMap((mask) =>
    ['text', 'number', 'date', 'timestamp', 'instant'].map((kind) => `${mask} on ${kind}`),
  );
  expect(wanted.filter((pair) => !found.has(pair))).toEqual([]);
});

test('every mask expression is used, and every filter keeps some rows and drops others', () => {
  const used = new Set([...masksInUse().map(([mask]) => mask.expression), ...cases.filter(cuts).map((c) => c.filter)]);
  const wanted = [FILTERS, ...Object.values(EXPRESSIONS)].flatMap((meanings) => [...meanings.keys()]);
  expect(wanted.filter((text) => !used.has(text))).toEqual([]);
});

test('every rule with attributes is used, and each filter alone gives two users different rows of one table', () => {
  const alone = cases.filter(({ clauses }) => clauses.flat().length === 1);
  const differs = (text) =>
    alone.some(
      (one) =>
        one.clauses[0][0] === text &&
        cuts(one) &&
        (!text.includes('has_') ||
          alone.some((other) => other.table === one.table && other.rows.length !== one.rows.length)),
    );
  expect([...ATTRIBUTE_FILTERS.keys()].filter((text) => !differs(text))).toEqual([]);
  const used = cases
    .filter(({ world, rows }) => world.moved && rows.length > 0)
    .flatMap(({ world, user, table, masks }) => [...masks.keys()].map(rulesOn(world, user.name, table).expressionOn));
  expect(new Set(used)).toEqual(new Set(ATTRIBUTE_MASKS.keys()));
});

test('filters add up and hold together, for readers and writers, and a move changes rows and access', () => {
  const combines = ({ clauses }) => clauses.length > 1 && clauses.some(({ length }) => length > 1);
  expect(some((c) => cuts(c) && combines(c) && c.write)).toBe(true);
  expect(some((c) => cuts(c) && combines(c) && !c.write)).toBe(true);
  const moves = cases
    .filter(({ world }) => world.moved)
    .map((before) => [before, expectedOf(before.world.moved, before.user.name, before.table)]);
  expect(moves.some(([before, after]) => before.read && !after.read)).toBe(true);
  expect(moves.some(([before, after]) => after.read && before.rows.length > after.rows.length)).toBe(true);
  expect(moves.some(([before, after]) => before.read && before.rows.length < after.rows.length)).toBe(true);
});

test('filters look at masked and at hidden columns, on tables and on views', () => {
  for (const type of ['TABLE', 'VIEW']) {
    const filtered = cases.filter((c) => c.table.type === type && cuts(c));
    expect(filtered.some(({ filter, masks }) => [...masks.keys()].some((name) => names(filter, name)))).toBe(true);
    expect(filtered.some(({ filter, hidden }) => hidden.some((name) => names(filter, name)))).toBe(true);
  }
});

test("a filter with current_user binds a user whose login is not the user's name", () => {
  expect(some((c) => cuts(c) && c.filter.includes('current_user') && c.user.login !== c.user.name)).toBe(true);
});

test('there are writers who read everything, something and nothing, and users who may do nothing', () => {
  expect(some((c) => c.write && c.read && !c.filter)).toBe(true);
  expect(some((c) => c.write && cuts(c) && c.masks.size > 0 && c.hidden.length > 0)).toBe(true);
  expect(some((c) => c.write && !c.read)).toBe(true);
  expect(some((c) => !c.write && !c.read)).toBe(true);
});

test('masks meet NULL, and awkward characters stand in the names of what is read', () => {
  const meetsNull = ({ table, masks }) =>
    table.columns.some(({ name }, i) => masks.has(name) && table.rows.some((row) => row[i] === null));
  expect(some(meetsNull)).toBe(true);
  const read = cases.filter((c) => c.read);
  const places = {
    table: read.map(({ table }) => table.name),
    column: read.flatMap(({ masks }) => [...masks.keys()]),
    login: read.map(({ user }) => user.login),
  };
  for (const [place, found] of Object.entries(places)) {
    for (const pattern of [/"/, /\./, / /, /[A-Z]/, /[*+([$]/]) {
      expect(
        found.some((name) => pattern.test(name)),
        `${pattern} in a ${place}`,
      ).toBe(true);
    }
  }
});
