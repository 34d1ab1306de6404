import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { check } from '../lib/engine';
import { formatName, parseName } from '../lib/model/names';
import { walk } from '../lib/model/tree';
import { stateOf } from './load';
import { dice, NOW, TIMES } from './random-world';
import {
  afterMoves,
  ATTRIBUTE_FILTERS,
  ATTRIBUTE_MASKS,
  attributeBundle,
  inLongForm,
  rulesOn,
} from './rollout-attributes';
import { EXPRESSIONS, FILTERS, masked, passes } from './rollout-meanings';
import { inOrder, kindOf, rowsFor } from './rollout-rows';

export { canonicalRows, quoted, rowsQuery, selectList } from './rollout-rows';

/**
 * Worlds with rows, to roll out onto a real engine. A world is `{ name, bundle, state, at, users, catalogs }`:
 * - a user is `{ name, login }`, where `login` is null for one who has none;
 * - a catalog is `{ mapping, tables }`, and is one target;
 * - a table is `{ fullName, type, schema, name, columns: [{ name, dataType, kind }], rows }`, with the engine's names.
 * A world with attributes also has `moved`: the same world, with the same rows, after its people's values have changed.
 * No two tables of a random world, or of two, have the same `schema` and `name` in any letter case.
 */
export const SEEDS = Array.from({ length: 20 }, (_, i) => i + 1);
const ATTRIBUTE_SEEDS = [1, 2, 3, 4, 5];

const USERS = ['ann', "o'brien", 'Dana "D" Q', 'a.b*', 'aXb', '__proto__', 'kim@example.com', 'no login'];
const PAIRS = [
  { user: 'kim@example.com', login: 'svc (kim)' },
  { user: 'no login', login: null },
];
const ROLES = ['r0', 'r1', 'r2'];
const LEAVES = ['orders', 'Big Table', 'a.b', 'aXb', 'it\'s "x"', 't[0-9]+|.*', 'select', 'v\\d$'];
const COLUMNS = [
  ['id', 'bigint'],
  ['Region', 'varchar'],
  ['Owner Name', 'varchar'],
  ['e.mail', 'varchar'],
  ['say "hi"', 'varchar'],
  ['pay$ (net)', 'decimal(18,2)'],
  ['count', 'integer'],
  ['born', 'date'],
  ['seen', 'timestamp'],
  ['sent', 'timestamp with time zone'],
];
const BUILT_IN = ['NULLIFY', 'REDACT', 'HASH', 'LAST_4', 'YEAR'];

function randomBundle(d, seed) {
  const subjects = (p) => ({ users: d.some(USERS, p / 2), roles: d.some(ROLES, p), groups: d.some(['team'], p) });
  const policy = (name, policyType, content, tag = name) => ({
    name,
    policyType,
    content: { subjects: subjects(0.5), except: subjects(0.08), ...content },
    bindings: [{ tag }],
  });
  const access = (name, content, tag) => policy(name, 'system_access_control', content, tag);

  // By turns, so that the worlds together use every one.
  const nth = (list, i) => list[i % list.length];
  const filters = [0, 1, 2].map((i) =>
    policy(`filter${i}`, 'system_row_filter', { filter: nth([...FILTERS.keys()], seed + i * 10) }),
  );
  const masks = BUILT_IN.map((mask) => policy(mask, 'system_column_mask', { mask }));
  const expressions = Object.entries(EXPRESSIONS).map(([kind, meanings]) =>
    policy(kind, 'system_column_mask', { mask: { expression: nth([...meanings.keys()], seed) } }),
  );
  const policies = [
    access('open', { action: 'SELECT_TABLE', subjects: { everyone: true } }),
    access('read', { actions: ['SELECT_TABLE', 'SELECT_VIEW'], subjects: subjects(0.7) }, 'system_all'),
    access('write', { action: 'MODIFY_TABLE' }),
    access('secret', { effect: 'DENY', actions: ['SELECT_TABLE', 'SELECT_VIEW'] }),
    access('dated', { action: 'SELECT_TABLE', [d.pick(['validFrom', 'validUntil'])]: d.pick(TIMES) }),
    ...filters,
    ...masks,
    ...expressions,
  ];

  const column = ([name, dataType]) => ({
    name,
    dataType,
    tags: [...d.some(BUILT_IN, 0.07), ...d.some(['secret'], 0.14), ...d.some([kindOf(dataType)], 0.15)].filter((tag) =>
      policies.some((policy) => policy.name === tag),
    ),
  });
  const schemas = [[`w${seed}`], [`W${seed} s.x+`], [`w${seed}`, 'eu']];
  const leaves = d.some(LEAVES, 0.8).map((leaf, i) => ({
    type: d.chance(0.3) ? 'VIEW' : 'TABLE',
    fullName: formatName({ catalog: 'db', schemas: d.pick(schemas), leaf }),
    tags: [
      ...d.some(['open', 'write', 'dated'], 0.4),
      ...d.some(['secret'], 0.15),
      ...d.some([nth(filters, i).name], 0.75),
      ...d.some(['filter0'], 0.1),
    ].filter((tag, i, all) => all.indexOf(tag) === i),
    columns: COLUMNS.map(column),
  }));

  const traversal = { type: 'CATALOG', fullName: 'db', allow: ['USE_CATALOG', 'USE_SCHEMA'] };
  return {
    version: 1,
    metalake: `world${seed}`,
    users: USERS.map((name) => ({ name, enabled: d.chance(0.95), roles: d.some(ROLES, 0.5) })),
    groups: [{ name: 'team', users: d.some(USERS, 0.4), roles: d.some(ROLES, 0.3) }],
    roles: ROLES.map((name) => ({ name, grants: [traversal] })),
    tags: policies.filter(({ name }) => name !== 'read').map(({ name }) => ({ name })),
    objects: [
      { type: 'CATALOG', fullName: 'db' },
      ...schemas.map((path) => ({ type: 'SCHEMA', fullName: formatName({ catalog: 'db', schemas: path }) })),
      ...leaves,
    ],
    policies,
  };
}

/** The columns of a table for which the catalog lists none. */
const UNLISTED = [
  { name: 'id', dataType: 'bigint' },
  { name: 'region', dataType: 'varchar' },
];

/** Gives a state's tables their rows. */
async function worldOf(name, bundle, d, pairs = []) {
  const state = await stateOf(bundle);
  const users = [...state.users.byName.keys()].map((user) => ({
    name: user,
    login: (pairs.find((pair) => pair.user === user) ?? { login: user }).login,
  }));
  const owners = users.filter(({ login }) => login).map((user) => user.name);
  const tableOf = ({ fullName, type, columns: listed }) => {
    const { schemas, leaf } = parseName(fullName);
    const columns = (listed.length > 0 ? listed : UNLISTED).map(({ name, dataType }) => ({
      name,
      dataType,
      kind: kindOf(dataType),
    }));
    return { fullName, type, schema: schemas.join(':'), name: leaf, columns, rows: rowsFor(d, columns, owners) };
  };
  const catalogs = [...state.catalogs.values()].map((catalog) => ({
    mapping: { catalog: catalog.fullName, users: pairs },
    tables: [...walk(catalog.children)].filter(({ type }) => type === 'TABLE' || type === 'VIEW').map(tableOf),
  }));
  return {
    name,
    bundle: inLongForm(bundle),
    state,
    at: NOW,
    users,
    catalogs: catalogs.filter(({ tables }) => tables.length > 0),
  };
}

function sampleWorld() {
  const text = readFileSync(new URL('../public/sample-company.yaml', import.meta.url), 'utf8');
  return worldOf('the sample company', parse(text), dice(0));
}

export function seededWorld(seed) {
  const d = dice(seed);
  return worldOf(`world ${seed}`, randomBundle(d, seed), d, PAIRS);
}

async function worldWithAttributes(seed) {
  const d = dice(seed);
  const bundle = attributeBundle(d, seed, randomBundle(d, seed), COLUMNS);
  const world = await worldOf(`world ${seed} with attributes`, bundle, d, PAIRS);
  const moved = afterMoves(bundle);
  return { ...world, moved: { ...world, bundle: inLongForm(moved), state: await stateOf(moved) } };
}

/** The two kinds take turns, so that a run of only the first few has both. */
export const allWorlds = () =>
  Promise.all([
    sampleWorld(),
    ...SEEDS.flatMap((seed) => [
      seededWorld(seed),
      ...(ATTRIBUTE_SEEDS.includes(seed) ? [worldWithAttributes(seed)] : []),
    ]),
  ]);

/**
 * The simulator's decision for one user (by name), applied to a table's rows here. `columns` are those that are not
 * hidden, and `rows` hold their values, as `canonicalRows` would give them. `clauses` are the policies' own filters.
 */
export function expectedOf(world, user, table) {
  const { state, at } = world;
  const ask = (action) => check(state, { user, action, object: table.fullName, at });
  const { allowed: read, filter, masks, hidden } = ask(table.type === 'VIEW' ? 'SELECT_VIEW' : 'SELECT_TABLE');
  const write = table.type === 'TABLE' && ask('MODIFY_TABLE').allowed;
  const maskOf = new Map(Object.entries(masks));
  const columns = read ? table.columns.filter(({ name }) => !hidden.includes(name)) : [];
  const rules = read ? rulesOn(world, user, table) : undefined;
  const holds = (text, row) =>
    ATTRIBUTE_FILTERS.has(text)
      ? ATTRIBUTE_FILTERS.get(text)(...rules.argumentsFor(row))
      : passes(text, table.columns, row, user);
  const rows = (read ? table.rows : [])
    .filter((row) => rules.clauses.every((clause) => clause.some((text) => holds(text, row))))
    .map((row) =>
      columns.map((column) => {
        const [value, mask] = [row[table.columns.indexOf(column)], maskOf.get(column.name)];
        // A writer could insert a guess, and read its hash.
        if (mask === 'HASH' && write) return null;
        const meaning = mask?.expression && ATTRIBUTE_MASKS.get(rules.expressionOn(column.name));
        if (meaning) return meaning(value, ...rules.argumentsFor(row));
        return mask ? masked(mask, column.kind, value, user) : value;
      }),
    );
  return { read, write, filter, clauses: rules?.clauses ?? [], masks: maskOf, hidden, columns, rows: inOrder(rows) };
}
