import { describe, expect, it } from 'vitest';
import { enough, seeds } from '../../../test/effort';
import { stateOf } from '../../../test/load';
import { randomSurgery } from '../../../test/random-draft';
import {
  ATTRIBUTES,
  attributeWorld,
  dice,
  NOW,
  randomWorld,
  TIMES,
  viewWorld,
  withSiblingsShuffled,
} from '../../../test/random-world';
import { meaningOf } from '../../../test/reference-sql';
import { check, finish } from '../../engine';
import { describeObject } from '../../model/describe';
import { isRefusal } from '../../model/faults';
import { isWithin } from '../../model/names';
import { findObject, walk } from '../../model/tree';
import { actionsOf, ADMIN_PRIVILEGES, EDIT_ACTIONS, isDataAction, isLeafType } from '../../model/vocabulary';
import { apply } from '../apply';
import { revert } from '../undo';
import { authorize, isMetalakeOwner } from '.';

const MOMENTS = [NOW, ...TIMES.map(Date.parse).filter((time) => time > NOW)];

const common = (name, policyType, content, tag = 'system_all') => ({ name, policyType, content, bindings: [{ tag }] });

/** Rules that most real worlds have, and random ones seldom: broad reading, under masks that hang on columns. */
const COMMON = [
  common('all read', 'access_control', { action: 'SELECT_TABLE', subjects: { roles: ['r0', 'r1'] } }),
  common('all read later', 'access_control', {
    action: 'SELECT_TABLE',
    subjects: { everyone: true },
    validFrom: TIMES[2],
  }),
  common(
    'hash',
    'system_column_mask',
    { mask: 'HASH', subjects: { everyone: true }, except: { groups: ['g0'] } },
    't2',
  ),
];

const bareCopy = ({ type, fullName, columns }) => ({ type, fullName, columns: columns.map(({ name }) => ({ name })) });

/** One write of any kind that a steward might try. Most are small, or none would ever be accepted. */
function randomWrite(d, state, dropped, history) {
  const names = (registry) => [...registry.byName.keys()];
  const object = d.pick([...walk(state.catalogs)]) ?? { fullName: 'c0', columns: [] };
  const name = object.fullName;
  const target = d.pick([name, name, ...object.columns.map((column) => `${name}.${column.name}`)]);
  const [user, group, tag] = [state.users, state.groups, state.tags].map((registry) => d.pick(names(registry)));
  const member = d.chance(0.7) ? { kind: 'user', name: user } : { kind: 'group', name: d.pick(names(state.groups)) };
  const owners = d
    .some(['OWNER', 'TECHNICAL_OWNER', 'custom'], 0.3)
    .map((type) => ({ [member.kind]: member.name, type }));
  const collections = d.some(names(state.collections), 0.3);
  const columns = d.some(['region', 'id', 'mail'], 0.6).map((column) => ({ name: column }));
  const worn = d.pick(
    [...walk(state.catalogs)].flatMap(({ fullName, columns }) =>
      columns.flatMap((column) =>
        column.tags.map(({ tag }) => [`${fullName}.${column.name}`, state.tags.byId.get(tag).name]),
      ),
    ),
  ) ?? [target, tag];
  const again = d.pick(dropped) ?? object;
  return d.pick([
    () => [{ op: 'tag.assign', object: target, tag, values: d.some(['a', 'b'], 0.5) }],
    () => [{ op: 'tag.assign', object: target, tag, values: d.some(['a', 'b'], 0.5) }],
    () => [{ op: 'tag.unassign', object: target, tag }],
    () => [{ op: 'tag.unassign', object: worn[0], tag: worn[1] }],
    () => [{ op: 'object.update', name, value: { tags: [] } }],
    () => [{ op: 'object.update', name, value: { owners } }],
    () => [{ op: 'object.update', name, value: { in: collections } }],
    () => [{ op: 'object.update', name, value: { columns } }],
    () => [{ op: 'object.delete', name: target }],
    () => [{ op: 'object.create', value: bareCopy(again) }],
    () => [{ op: d.pick(['group.addMember', 'group.removeMember']), group, ...member }],
    () => [{ op: 'group.update', name: group, value: d.pick([{ users: [] }, { groups: [] }]) }],
    () => [{ op: 'user.update', name: user, value: { enabled: d.chance(0.6) } }],
    () => [{ op: 'user.create', value: { name: `new${state.nextId}` } }],
    () => [
      {
        op: 'collection.update',
        name: d.pick(names(state.collections)),
        value: d.pick([{ owners }, { in: collections }]),
      },
    ],
    () => [{ op: 'policy.update', name: d.pick(names(state.policies)), value: { enabled: d.chance(0.5) } }],
    () => [{ op: d.pick(['policy.bind', 'policy.unbind']), policy: d.pick(names(state.policies)), tag }],
    () => [{ op: d.pick(['role.give', 'role.take']), role: d.pick(names(state.roles)), ...member }],
    () => revert(state, ...history.slice(-2).concat(state).slice(0, 2)),
    () => randomSurgery(d, state),
  ])();
}

/** One write that renames something, takes a name that is free again, or changes a view or what it reads. */
function randomRearrangement(d, state, dropped) {
  const all = [...walk(state.catalogs)];
  const leaves = all.filter(({ type }) => isLeafType(type));
  const views = leaves.filter(({ type }) => type === 'VIEW');
  if (views.length === 0) return [];
  const tagged = leaves.filter(({ columns }) => columns.some(({ tags }) => tags.length > 0));
  const leaf = (d.chance(0.5) && d.pick(tagged)) || d.pick(leaves);
  const [other, view] = [d.pick(leaves), d.pick(views)];
  const sources = views.flatMap(({ reads = [] }) => reads.map(({ object }) => object));
  const schemas = all.filter(({ type }) => type === 'SCHEMA').map(({ fullName }) => fullName);
  const freed = d.pick(dropped) ?? leaf;
  const [column, second] = [0, 1].map(() => `${leaf.fullName}.${d.pick(leaf.columns)?.name}`);
  const columnNames = ['region', 'id', 'mail', 'z'];
  const rename = (name, to) => [{ op: 'object.rename', name, to }];
  const swap = (a, b) => [...rename(a, `${a}_`), ...rename(b, a), ...rename(`${a}_`, b)];
  const edit = ({ fullName }, value) => [{ op: 'object.update', name: fullName, value }];
  const source = d.pick(view.reads ?? [])?.object ?? leaf.fullName;
  const tags = findObject(state, source)?.path.flatMap(({ tags }) => tags) ?? [];
  const described = describeObject(state, leaf).columns ?? [];
  return d.pick([
    () => rename(leaf.fullName, `${leaf.fullName}x`),
    () => rename(leaf.fullName, `${d.pick(schemas)}.${d.pick(['t', 'z'])}`),
    () => rename(leaf.fullName, d.pick([freed.fullName, ...d.some(sources, 0.3)])),
    () => rename(column, `${leaf.fullName}.${d.pick(columnNames)}`),
    () => swap(leaf.fullName, other.fullName),
    () => swap(column, second),
    () => swap(...[0, -1].map((at) => `${leaf.fullName}.${leaf.columns.at(at)?.name}`)),
    () => edit(leaf, { columns: [...described, { name: d.pick(columnNames) }] }),
    () => [{ op: 'object.create', value: bareCopy(freed) }],
    () => [{ op: 'object.delete', name: d.pick([view.fullName, source]) }],
    () => edit(view, { reads: d.some(view.reads ?? [], 0.5) }),
    () => edit(view, { reads: [{ object: source, columns: d.some(columnNames, 0.4) }] }),
    () => edit(view, { reviewed: [{ policy: d.pick([...state.policies.byName.keys()]), source }] }),
    () =>
      tags.map(({ tag, values }) => ({
        op: 'tag.assign',
        object: view.fullName,
        tag: state.tags.byId.get(tag).name,
        values,
      })),
  ])();
}

/** One write that changes attributes, moves a tag between columns, or makes a filter of one's own in a dimension. */
function randomAttributeWrite(d, state) {
  const attributes = Object.fromEntries(ATTRIBUTES.map((name) => [name, d.some(['a', 'b'], 0.5)]));
  const kind = d.pick(['user', 'user', 'group']);
  const leaf = d.pick([...walk(state.catalogs)].filter(({ columns }) => columns.length > 1));
  const [from, to] = d.shuffled(leaf?.columns ?? []).map(({ name }) => `${leaf.fullName}.${name}`);
  const tag = d.pick(['t0', 't1']);
  const filter = d.pick(['TRUE', "has_attribute('site', region)", 'id > 0']);
  const content = {
    filter,
    dimension: d.pick(['where', 'privacy', 'own']),
    subjects: d.pick([{ everyone: true }, { groups: ['g1'] }, { matching: [{ attributes: [{ name: 'unit', tag }] }] }]),
    scope: { catalog: 'c0', schema: 's' },
  };
  const steps = [
    { op: 'tag.unassign', object: from, tag },
    { op: 'tag.assign', object: to, tag, values: [] },
  ];
  return d.pick([
    () => [{ op: `${kind}.update`, name: d.pick([...state[`${kind}s`].byName.keys()]), value: { attributes } }],
    () => [{ op: `${kind}.update`, name: d.pick([...state[`${kind}s`].byName.keys()]), value: { attributes } }],
    () => [{ op: 'user.create', value: { name: `new${state.nextId}`, attributes } }],
    () => (leaf ? d.pick([steps, steps.slice(0, 1), steps.slice(1)]) : []),
    () => [
      {
        op: 'policy.create',
        value: common(`own${state.nextId}`, 'system_row_filter', content, d.pick([tag, 'system_all'])),
      },
    ],
  ])();
}

/** A filter as the AND of lists, each the OR of its conditions. */
const clausesIn = (decision) =>
  (meaningOf(decision).filter?.split(' AND ') ?? []).map((clause) => clause.split(' OR '));

/** Whether every row that passes one filter passes another, whatever their conditions mean. */
const implies = (clauses, others) =>
  others.every((other) => other.includes('true') || clauses.some((some) => some.every((one) => other.includes(one))));

const identityOf = (column) => column.originalName ?? column.name;

/**
 * Each object of `start` with what `now` has in its place, and each column's name likewise. An engine may or may not
 * have followed a rename, so that is both the object itself and whatever has its name.
 */
function* successors(start, now, dropped) {
  const byId = new Map([...walk(now.catalogs)].map((object) => [object.id, object]));
  for (const old of walk(start.catalogs)) {
    const [named, self] = [findObject(now, old.fullName)?.object, byId.get(old.id)];
    // The state forgets a dropped object, so a leaf that is renamed to its name later is as one that gets a fresh name.
    const isForgotten =
      named?.formerNames && dropped.some(({ id, fullName }) => !byId.has(id) && fullName === old.fullName);
    if (named && !isForgotten) yield { old, object: named, nameOf: (column) => column };
    if (!self || (self === named && !self.columns.some(({ formerNames }) => formerNames))) continue;
    const nameOf = (column) => {
      const identity = identityOf(old.columns.find(({ name }) => name === column));
      return self.columns.find((each) => identityOf(each) === identity)?.name;
    };
    yield { old, object: self, nameOf };
  }
}

/** What someone has in `now` and lacked in `start`, on the objects of `start`, now or later. Users go by identity and by name. */
function escalations(start, now, counts, dropped = []) {
  const found = [];
  for (const { old, object, nameOf } of successors(start, now, dropped)) {
    const { type, fullName, id } = old;
    if (object.type !== type || !counts(old, object)) continue;
    for (const user of now.users.byId.values()) {
      const earlier = new Set([user.name, start.users.byId.get(user.id)?.name ?? '(nobody)']);
      for (const [action, at, name] of actionsOf(type)
        .filter(isDataAction)
        .flatMap((a) => MOMENTS.flatMap((t) => [...earlier].map((n) => [a, t, n])))) {
        const is = check(now, { user: user.name, action, object: object.fullName, at });
        if (!is.allowed) continue;
        const was = check(start, { user: name, action, object: fullName, at });
        // A table that is made again has other columns, on which the same filter or mask can now do its work.
        if (object.id !== id && ['BROKEN_FILTER', 'UNKNOWN_COLUMNS'].includes(was.reason)) continue;
        const covered = (column) => is.hidden.includes(column) || !object.columns.some(({ name }) => name === column);
        const isAsStrict =
          was.allowed &&
          (was.filter === is.filter || implies(clausesIn(is), clausesIn(was))) &&
          was.hidden.map(nameOf).every(covered) &&
          Object.entries(was.masks).every(
            ([column, mask]) =>
              covered(nameOf(column)) ||
              [mask, 'NULLIFY'].map((one) => JSON.stringify(one)).includes(JSON.stringify(is.masks[nameOf(column)])),
          );
        if (!isAsStrict) found.push({ user: user.name, action, fullName, at, was, is });
      }
    }
  }
  return found;
}

/** Tries a sequence of writes as `eve`, who has every privilege, but MANAGE_GRANTS only by these grants. */
async function play(seed, makeWorld, managing, counts, tally) {
  const d = dice(seed);
  const world = makeWorld(d);
  const isAboutViews = makeWorld === viewWorld;
  const policies = makeWorld !== randomWorld ? world.policies : world.policies.slice(0, d.pick([0, 3, 6, 10]));
  const isKept = ({ policy }) => policies.some(({ name }) => name === policy);
  const write = (state) => {
    if (makeWorld === attributeWorld && d.chance(0.4)) return randomAttributeWrite(d, state);
    const isRearranging = makeWorld !== randomWorld && d.chance(isAboutViews ? 0.8 : 0.2);
    return isRearranging ? randomRearrangement(d, state, dropped) : randomWrite(d, state, dropped, history);
  };
  const grants = [{ type: 'METALAKE', allow: [...ADMIN_PRIVILEGES, ...EDIT_ACTIONS] }, ...managing];
  const loaded = await stateOf({
    ...world,
    owners: [...world.owners, { user: 'root' }],
    users: [...world.users, { name: 'root' }, { name: 'eve', roles: ['steward'] }],
    roles: [...world.roles, { name: 'steward', grants }],
    objects: world.objects.map((object) => ({ ...object, reviewed: object.reviewed?.filter(isKept) })),
    policies: [...policies, ...d.some(COMMON, isAboutViews ? 0.8 : 0.5)],
  });
  const start = withSiblingsShuffled(dice(-seed), loaded);
  const actor = { userId: start.users.byName.get('eve').id };
  const [history, dropped] = [[start], []];
  for (let step = 0; step < 40; step++) {
    const before = history.at(-1);
    let changes, after;
    try {
      changes = write(before);
      if (d.chance(0.2)) changes = [...changes, ...write(apply(before, changes))];
      after = apply(before, changes);
      if (after === before) continue;
      finish(authorize({ before, after, changes, at: NOW, actor }));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (error.proposable && escalations(before, after, counts).length > 0) tally.caught++;
      continue;
    }
    tally.accepted++;
    history.push(after);
    dropped.push(...[...walk(before.catalogs)].filter(({ fullName }) => !findObject(after, fullName)));
    const story = `seed ${seed}: ${JSON.stringify(changes)}`;
    expect([...escalations(before, after, counts), ...escalations(start, after, counts, dropped)], story).toEqual([]);
    expect(isMetalakeOwner(after, actor.userId, NOW), story).toBe(false);
  }
}

describe.each([
  ['writes', randomWorld],
  ['renames and changes to views', viewWorld],
  ['changes to attributes, tagged columns and dimensions', attributeWorld],
])('random sequences of %s', (_title, makeWorld) => {
  it.each([
    ['without MANAGE_GRANTS give nobody data access, and lift no filter or mask', [], () => true],
    [
      'with MANAGE_GRANTS on one schema do neither outside it',
      [{ type: 'SCHEMA', fullName: 'c0.s', allow: ['MANAGE_GRANTS'] }],
      // What has been in that schema could be opened while it was there.
      (...versions) =>
        !versions.some(({ fullName, formerNames = [] }) =>
          [fullName, ...formerNames].some((name) => isWithin(name, 'c0.s')),
        ),
    ],
  ])('%s', { timeout: 600_000 }, async (_title, managing, counts) => {
    const tally = { accepted: 0, caught: 0 };
    for (const seed of seeds(60)) await play(seed, makeWorld, managing, counts, tally);
    // Refusing everything would pass the rest, and so would writes that never widen.
    expect(tally.accepted).toBeGreaterThan(enough(480));
    expect(tally.caught).toBeGreaterThan(enough(30));
  });
});
