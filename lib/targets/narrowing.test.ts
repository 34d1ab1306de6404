import { describe, expect, test } from 'vitest';
import { stateOf } from '../../test/load';
import { randomDraft } from '../../test/random-draft';
import { attributeWorld, dice, NOW, randomWorld } from '../../test/random-world';
import { apply } from '../changes';
import { finish } from '../engine';
import { LIMITS } from '../model/limits';
import { remember } from '../model/maps';
import { digestOf } from './digest';
import { textOf, treeOf } from './filter-logic';
import { grantedOf } from './granted';
import { intendedAccess } from './derive';
import { leastMask } from './least';
import { advanced, leftWithNothing, narrowed } from './narrowing';
import { NO_ACCESS } from './outcomes';

const intend = (state, mapping = {}, circumstances = {}) =>
  finish(intendedAccess(state, { catalog: 'c0', ...mapping }, { at: NOW, ...circumstances }));
/** Through JSON, as the store keeps it. */
const stored = (access) => JSON.parse(JSON.stringify(finish(grantedOf(access))));
const narrow = (given, latest) => finish(narrowed(stored(given), latest));

const tableOf = ({ tables }, name) => tables.find(({ fullName }) => fullName === name);
const accessOf = (table, login) => table?.outcomes.find(({ audience }) => audience.logins.includes(login)) ?? NO_ACCESS;
const names = (differences) => differences.map(({ object, audience }) => `${object} ${audience.logins}`);

const valuesOf = ({ attributes }, login, attribute) => attributes?.get(attribute)?.get(login) ?? [];

/** Each made-up row has one value in all its columns, and its own answer to every other condition. */
const ROWS = ['a', 'b', "o'k, ∑", 'other'].flatMap((value) =>
  Array.from({ length: 12 }, () => ({ value, answers: new Map() })),
);
const coin = dice(1);

function truthOf(node, row, values) {
  const inner = (node.operands ?? (node.kind === 'not' ? [node.operand] : [])).map((one) => truthOf(one, row, values));
  if (node.kind === 'and') return Math.min(...inner);
  if (node.kind === 'or') return Math.max(...inner);
  if (node.kind === 'not') return -inner[0];
  if (node.kind === 'boolean') return node.value ? 1 : -1;
  if (node.kind !== 'hasAttribute') return remember(row.answers, textOf(node), () => coin.pick([1, 1, -1]));
  return values(node.attribute).length === 0 ? 0 : values(node.attribute).includes(row.value) ? 1 : -1;
}

function rowsOf(intended, name, login) {
  const { read, filter } = accessOf(tableOf(intended, name), login);
  const values = (attribute) => valuesOf(intended, login, attribute);
  return ROWS.filter((row) => read && (filter === null || truthOf(treeOf(filter), row, values) === 1));
}

/** Whether one login gets no more on a table from the first access than from the second. */
function isNoMore(first, second, name, login) {
  const [table, other] = [tableOf(first, name), tableOf(second, name)];
  const [less, more] = [accessOf(table, login), accessOf(other, login)];
  if (less.write && !more.write) return false;
  if (!less.read) return true;
  const shown = rowsOf(second, name, login);
  if (!more.read || !rowsOf(first, name, login).every((row) => shown.includes(row))) return false;
  if (table.columns.length === 0) return other.columns.length === 0;
  return table.columns.every(({ name }) => {
    if (less.hidden.includes(name)) return true;
    const isListed = other.columns.length === 0 || other.columns.some((column) => column.name === name);
    const [ours, theirs] = [less.masks.get(name), more.masks.get(name)];
    const isMasked = !theirs || (ours && JSON.stringify(leastMask(ours, theirs)) === JSON.stringify(ours));
    const isByOthers =
      theirs?.expression?.includes("has_attribute('unit'") &&
      ours !== 'NULLIFY' &&
      String(valuesOf(first, login, 'unit')) !== String(valuesOf(second, login, 'unit'));
    return !isByOthers && isListed && !more.hidden.includes(name) && Boolean(isMasked);
  });
}

/** Gives one user other values. */
const move = (d, { users }) => ({
  op: 'user.update',
  name: d.pick([...users.byName.keys()]),
  value: { attributes: { unit: d.some(['a', 'b'], 0.6), site: d.some(['a', 'b', "o'k, ∑"], 0.6) } },
});

test.each([
  ['plain', randomWorld],
  ['attribute', attributeWorld],
])(
  'through revisions of %s worlds, nobody gets more than in any, or loses what all of them give',
  async (_, worldOf) => {
    const seen = { gains: 0, losses: 0, kept: 0, ...(worldOf === attributeWorld && { byValues: 0 }) };
    for (let seed = 1; seed <= 50; seed++) {
      const d = dice(seed);
      const world = worldOf(d);
      let state = await stateOf(world);
      let given = intend(state);
      const revisions = [given];
      const moves = worldOf === attributeWorld ? [[], [], [], []] : [];
      for (const changes of [...(await randomDraft(d, world, state)).steps.map(({ changes }) => changes), ...moves]) {
        state = apply(state, moves.includes(changes) ? [move(d, state), move(d, state)] : changes);
        const latest = intend(state);
        const { access, gains, losses } = narrow(given, latest);
        revisions.push(latest);
        for (const table of access.tables) {
          const versions = revisions.map((revision) => tableOf(revision, table.fullName));
          for (const login of access.logins) {
            const place = `seed ${seed}: ${login} on ${table.fullName}`;
            for (const revision of revisions)
              expect(isNoMore(access, revision, table.fullName, login), place).toBe(true);
            const isListed = (list) =>
              list.some((one) => one.object === table.fullName && one.audience.logins.includes(login));
            if (!isNoMore(latest, access, table.fullName, login)) expect(isListed(gains), place).toBe(true);
            const had = tableOf(given, table.fullName);
            if (had?.columns.length > 0 && !isNoMore(given, access, table.fullName, login))
              expect(isListed(losses), place).toBe(true);
            if (table.type === 'VIEW' || !versions.every((version) => accessOf(version, login).read)) continue;
            expect(accessOf(table, login).read, place).toBe(true);
            seen.kept++;
          }
        }
        expect(finish(digestOf(access)) === finish(digestOf(latest)), `seed ${seed}`).toBe(gains.length === 0);
        const again = narrow(access, intend(state));
        expect([finish(digestOf(again.access)), again.losses], `seed ${seed}`).toEqual([finish(digestOf(access)), []]);
        seen.gains += gains.length;
        seen.losses += losses.length;
        if ('byValues' in seen) seen.byValues += [...gains, ...losses].filter(({ isByValues }) => isByValues).length;
        given = access;
      }
    }
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
  },
);

const T = 'c0.s.t';
const everyone = { subjects: { everyone: true } };
const filter = (text) => ({ op: 'policy.update', name: 'rows', value: { content: { filter: text, ...everyone } } });
const mask = (kind) => ({ op: 'policy.update', name: 'mask', value: { content: { mask: kind, ...everyone } } });
const rename = (name, to) => ({ op: 'object.rename', name, to });
const enable = (name, enabled) => ({ op: 'user.update', name, value: { enabled } });
const base = await stateOf({
  version: 1,
  metalake: 'm',
  users: ['ann', 'bob'].map((name) => ({ name, roles: ['all'] })),
  roles: [
    {
      name: 'all',
      grants: [
        { type: 'CATALOG', fullName: 'c0', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE', 'SELECT_VIEW'] },
      ],
    },
  ],
  tags: [{ name: 'pii' }, { name: 'regional' }],
  objects: [
    { type: 'TABLE', fullName: T, tags: ['regional'], columns: [{ name: 'region' }, { name: 'card', tags: ['pii'] }] },
    { type: 'TABLE', fullName: 'c0.s.open', columns: [{ name: 'id' }] },
    { type: 'VIEW', fullName: 'c0.s.v', columns: [{ name: 'id' }] },
  ],
  policies: [
    {
      name: 'rows',
      policyType: 'system_row_filter',
      content: { filter: "region <> 'region'", ...everyone },
      bindings: [{ tag: 'regional' }],
    },
    {
      name: 'mask',
      policyType: 'system_column_mask',
      content: { mask: 'LAST_4', ...everyone },
      bindings: [{ tag: 'pii' }],
    },
  ],
});

/** Each list of changes is a revision that the server sees. */
function after(...revisions) {
  let [state, result] = [base, { access: intend(base), gains: [], losses: [] }];
  for (const changes of revisions) result = narrow(result.access, intend((state = apply(state, changes))));
  return result;
}
const ann = ({ access }, table = T) => accessOf(tableOf(access, table), 'ann');

describe('a change', () => {
  test('of a filter keeps both, and of a mask what neither shows', () => {
    expect(ann(after([filter("region = 'EU'"), mask('HASH')]))).toMatchObject({
      read: true,
      filter: "(region <> 'region') AND (region = 'EU')",
      masks: new Map([['card', 'REDACT']]),
      hidden: [],
    });
    expect(ann(after([mask({ expression: 'upper(value)' })])).masks.get('card')).toBe('NULLIFY');
  });

  test('of a filter keeps versions of any length, and refuses the read once they are too many', () => {
    const long = (letter) => [filter(`region = '${letter.repeat(LIMITS.sqlLength / 2)}'`)];
    const many = Array.from({ length: LIMITS.filterVersions }, (_, i) => [filter(`region <> '${i}'`)]);
    const results = [after(long('a'), long('b')), after(...many.slice(1)), after(...many)];
    expect(results.map((result) => ann(result).read)).toEqual([true, true, false]);
  });

  test('that gives back what was revoked waits', () => {
    const result = after([enable('ann', false)], [enable('ann', true)], [enable('bob', false)]);
    expect([ann(result).read, names(result.gains)]).toEqual([false, ['c0.s.open ann', `${T} ann`, 'c0.s.v ann']]);
  });

  test('leaves a login with nothing only if it takes all of its tables', () => {
    const dropped = { op: 'object.delete', name: T };
    expect([after([dropped]), after([dropped, enable('bob', false)])].map(leftWithNothing)).toEqual([[], ['bob']]);
  });

  test('that renames a table and its columns takes nothing and leaves nothing waiting', () => {
    const renames = [rename(`${T}.region`, `${T}.area`), rename(`${T}.card`, `${T}.region`), rename(T, 'c0.s.u')];
    const result = after([...renames, filter("area <> 'region'")]);
    expect([result.gains, result.losses]).toEqual([[], []]);
    expect(ann(result, 'c0.s.u')).toMatchObject({ filter: "area <> 'region'", masks: new Map([['region', 'LAST_4']]) });
  });

  test('that renames carries along the restrictions that are still in force', () => {
    const lifted = ['rows', 'mask'].map((name) => ({ op: 'policy.delete', name }));
    const result = after(lifted, [
      rename(`${T}.region`, `${T}.order`),
      rename(`${T}.card`, `${T}.pan`),
      rename(T, 'c0.s.u'),
    ]);
    expect(ann(result, 'c0.s.u')).toMatchObject({ filter: `"order" <> 'region'`, masks: new Map([['pan', 'LAST_4']]) });
  });

  test('that adds a column or a table waits, and takes nothing', () => {
    const added = [
      { op: 'object.update', name: 'c0.s.open', value: { columns: [{ name: 'id' }, { name: 'more' }] } },
      { op: 'object.create', value: { type: 'TABLE', fullName: 'c0.s.new' } },
    ];
    for (const result of [after(added), after(added, [])])
      expect([ann(result, 'c0.s.open').hidden, ann(result, 'c0.s.new').read, result.losses]).toEqual([
        ['more'],
        false,
        [],
      ]);
  });

  test('of the mapping takes from the old login or schema, and the new one waits', () => {
    const moved = narrow(intend(base), intend(base, { users: [{ user: 'ann', login: 'anna' }] }));
    expect([names(moved.losses)[0], names(moved.gains)[0]]).toEqual(['c0.s.open ann', 'c0.s.open anna']);
    const elsewhere = narrow(intend(base), intend(base, { schemas: [{ schema: 's', as: 'secret' }] }));
    expect(elsewhere.access.tables.flatMap(({ outcomes }) => outcomes)).toEqual([]);
  });

  test("of a login's user does not show it the new user's rows", () => {
    const state = apply(base, [filter('region = current_user')]);
    const swapped = {
      users: [
        { user: 'ann', login: 'bob' },
        { user: 'bob', login: 'ann' },
      ],
    };
    const result = narrow(intend(state), intend(state, swapped));
    expect([ann(result).read, ann(result, 'c0.s.open').read]).toEqual([false, true]);
  });
});

test('a view that comes to read a table is withheld while a restriction that was lifted there is still in force', () => {
  const reading = (name) => ({
    views: [{ schema: 's', name: 'v', definitionHash: name, reads: [{ schema: 's', name }] }],
  });
  const lifted = apply(base, [
    { op: 'policy.delete', name: 'mask' },
    { op: 'policy.delete', name: 'rows' },
  ]);
  const given = intend(base, {}, reading('open'));
  const reads = (source) => ann(narrow(given, intend(lifted, {}, reading(source))), 'c0.s.v').read;
  expect([reads('open'), reads('t')]).toEqual([true, false]);
});

test('a date gives what its revision approved, except where something was revoked and given again', () => {
  const ending = { filter: "region = 'EU'", ...everyone, validUntil: new Date(NOW + 1000).toISOString() };
  const state = apply(base, [{ op: 'policy.update', name: 'rows', value: { content: ending } }]);
  const [before, later] = [intend(state), () => intend(state, {}, { at: NOW + 2000 })];
  const held = narrow(before, intend(apply(state, [enable('bob', false)]))).access;
  const { access } = finish(advanced(stored(held), later(), stored(before), stored(later())));
  expect(['ann', 'bob'].map((login) => accessOf(tableOf(access, T), login))).toMatchObject([
    { read: true, filter: null },
    { read: false },
  ]);
});

describe('with attributes', () => {
  const OWN = "has_attribute('region', region)";
  const has = (region, name = 'ann') => ({ op: 'user.update', name, value: { attributes: { region } } });
  const adding = (name, text) => ({
    op: 'policy.create',
    value: {
      name,
      policyType: 'system_row_filter',
      content: { filter: text, dimension: 'where', ...everyone },
      bindings: [{ tag: 'regional' }],
    },
  });
  function changed(rules, ...changes) {
    const state = apply(base, [...rules, has(['EU', 'US'])]);
    const { access, gains, losses } = narrow(intend(state), intend(apply(state, changes)));
    const kinds = (list) => list.map(({ isByValues }) => (isByValues ? 'values' : 'rules')).join();
    const { filter, masks } = ann({ access });
    const values = valuesOf(access, 'ann', 'region').join();
    return { values, filter, mask: masks.get('card'), gains: kinds(gains), losses: kinds(losses) };
  }

  test.each([
    [OWN, ['EU'], 'EU', '', 'values'],
    [OWN, ['EU', 'UK', 'US'], 'EU,US', 'values', ''],
    [OWN, ['EU', 'UK'], 'EU', 'values', 'values'],
    [`NOT ${OWN}`, ['EU'], 'EU,US', 'values', ''],
    [`NOT ${OWN}`, ['EU', 'UK', 'US'], 'EU,UK,US', '', 'values'],
    [`NOT ${OWN}`, [], '', '', 'values'],
    ["region = 'EU'", ['UK'], '', '', ''],
  ])('under %s, a move from EU and US to %j leaves %j', (text, to, values, gains, losses) => {
    expect(changed([filter(text)], has(to))).toMatchObject({ filter: text, values, gains, losses });
  });

  test('a condition or a mask that could show more under either list is closed until the rollout', () => {
    const rules = [
      filter(`${OWN} OR NOT has_attribute('region', card)`),
      mask({ expression: "concat(has_attribute('region', value))" }),
    ];
    expect(changed(rules, has(['EU']))).toMatchObject({ filter: OWN, mask: 'NULLIFY', values: 'EU', gains: 'values' });
  });

  test.each([
    [`CASE WHEN ${OWN} THEN value ELSE left(value, 1) END`, true],
    [`IF(${OWN} IS TRUE, value, NULL)`, true],
    [`CASE WHEN ${OWN} IS NOT TRUE THEN value END`, false],
    [`CASE WHEN ${OWN} THEN '*' ELSE value END`, false],
  ])('whether the mask %s stays through a move is %s', (expression, stays) => {
    const result = changed([mask({ expression })], has(['EU', 'UK']));
    expect([result.mask, result.values]).toEqual(stays ? [{ expression }, 'EU'] : ['NULLIFY', '']);
  });

  test('a mask that is still in force follows the columns that it names through a rename', () => {
    const masked = apply(base, [mask({ expression: `IF(${OWN}, value, NULL)` })]);
    const lifted = ['rows', 'mask'].map((name) => ({ op: 'policy.delete', name }));
    const latest = apply(masked, [...lifted, rename(`${T}.region`, `${T}.area`)]);
    expect(ann(narrow(intend(masked), intend(latest))).masks.get('card')).toEqual({
      expression: "IF(has_attribute('region', area), value, NULL)",
    });
  });

  test('a filter that adds rows waits and takes nothing, and its removal leaves nothing waiting', () => {
    const [own, more] = [[{ op: 'policy.delete', name: 'rows' }, adding('own', OWN)], adding('more', "region = 'HQ'")];
    expect(changed(own, more)).toMatchObject({ filter: OWN, gains: 'rules', losses: '' });
    const removed = changed([...own, more], { op: 'policy.delete', name: 'more' });
    expect(removed).toMatchObject({ filter: OWN, gains: '', losses: 'rules' });
  });

  test('a date does not bring in a value that waits', () => {
    const state = apply(base, [filter(OWN), has(['EU'])]);
    const [given, latest] = [stored(intend(state)), intend(apply(state, [has(['EU', 'US'])]))];
    const { access, gains } = finish(advanced(given, latest, given, given));
    expect([valuesOf(access, 'ann', 'region'), names(gains)]).toEqual([['EU'], [`${T} ann`]]);
  });

  test.each([
    [OWN, ['US']],
    [`NOT ${OWN}`, ['EU', 'UK', 'US']],
  ])('a shared login gets, under %s, only what each of its users may see', (text, values) => {
    const state = apply(base, [filter(text), has(['EU', 'US']), has(['UK', 'US'], 'bob')]);
    const access = intend(state, { users: [{ user: 'bob', login: 'ann' }] });
    expect([valuesOf(access, 'ann', 'region'), access.reports.length]).toEqual([values, 2]);
  });

  test('what was stored without values still opens', () => {
    const { attributes: _, ...old } = stored(intend(base));
    const { losses } = finish(narrowed({ ...old, revoked: [[T, 0]] }, intend(base)));
    expect(names(losses)).toEqual([`${T} ann,bob`]);
  });
});
