import { describe, expect, it } from 'vitest';
import { enough, seeds } from '../../../test/effort';
import { stateOf } from '../../../test/load';
import { randomSurgery } from '../../../test/random-draft';
import { dice, NOW, randomWorld, TIMES } from '../../../test/random-world';
import { check, finish } from '../../engine';
import { isRefusal } from '../../model/faults';
import { isWithin } from '../../model/names';
import { findObject, walk } from '../../model/tree';
import { actionsOf, ADMIN_PRIVILEGES, EDIT_ACTIONS, isDataAction } from '../../model/vocabulary';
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
    () => [
      {
        op: 'object.create',
        value: { type: again.type, fullName: again.fullName, columns: again.columns.map(({ name }) => ({ name })) },
      },
    ],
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

/** What someone has in `now` and lacked in `start`, on the objects of `start`, now or later. Users go by identity and by name. */
function escalations(start, now, counts) {
  const found = [];
  for (const { type, fullName, id } of walk(start.catalogs)) {
    const object = findObject(now, fullName)?.object;
    if (object?.type !== type || !counts(fullName)) continue;
    for (const user of now.users.byId.values()) {
      const earlier = new Set([user.name, start.users.byId.get(user.id)?.name ?? '(nobody)']);
      for (const [action, at, name] of actionsOf(type)
        .filter(isDataAction)
        .flatMap((a) => MOMENTS.flatMap((t) => [...earlier].map((n) => [a, t, n])))) {
        const is = check(now, { user: user.name, action, object: fullName, at });
        if (!is.allowed) continue;
        const was = check(start, { user: name, action, object: fullName, at });
        // A table that is made again has other columns, on which the same filter or mask can now do its work.
        if (object.id !== id && ['BROKEN_FILTER', 'UNKNOWN_COLUMNS'].includes(was.reason)) continue;
        const covered = (column) => is.hidden.includes(column) || !object.columns.some(({ name }) => name === column);
        const isAsStrict =
          was.allowed &&
          (was.filter === null || was.filter === is.filter) &&
          was.hidden.every(covered) &&
          Object.entries(was.masks).every(
            ([column, mask]) => covered(column) || JSON.stringify(mask) === JSON.stringify(is.masks[column]),
          );
        if (!isAsStrict) found.push({ user: user.name, action, fullName, at, was, is });
      }
    }
  }
  return found;
}

/** Tries a sequence of writes as `eve`, who has every privilege, but MANAGE_GRANTS only by these grants. */
async function play(seed, managing, counts, tally) {
  const d = dice(seed);
  const world = randomWorld(d);
  const grants = [{ type: 'METALAKE', allow: [...ADMIN_PRIVILEGES, ...EDIT_ACTIONS] }, ...managing];
  const start = await stateOf({
    ...world,
    owners: [...world.owners, { user: 'root' }],
    users: [...world.users, { name: 'root' }, { name: 'eve', roles: ['steward'] }],
    roles: [...world.roles, { name: 'steward', grants }],
    policies: [...world.policies.slice(0, d.pick([0, 3, 6, 10])), ...d.some(COMMON, 0.5)],
  });
  const actor = { userId: start.users.byName.get('eve').id };
  const [history, dropped] = [[start], []];
  for (let step = 0; step < 40; step++) {
    const before = history.at(-1);
    let changes, after;
    try {
      changes = randomWrite(d, before, dropped, history);
      if (d.chance(0.2)) changes = [...changes, ...randomWrite(d, apply(before, changes), dropped, history)];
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
    expect([...escalations(before, after, counts), ...escalations(start, after, counts)], story).toEqual([]);
    expect(isMetalakeOwner(after, actor.userId), story).toBe(false);
  }
}

describe('random sequences of writes', () => {
  it.each([
    ['without MANAGE_GRANTS give nobody data access, and lift no filter or mask', [], () => true],
    [
      'with MANAGE_GRANTS on one schema do neither outside it',
      [{ type: 'SCHEMA', fullName: 'c0.s', allow: ['MANAGE_GRANTS'] }],
      (fullName) => !isWithin(fullName, 'c0.s'),
    ],
  ])('%s', { timeout: 600_000 }, async (_title, managing, counts) => {
    const tally = { accepted: 0, caught: 0 };
    for (const seed of seeds(60)) await play(seed, managing, counts, tally);
    // Refusing everything would pass the rest, and so would writes that never widen.
    expect(tally.accepted).toBeGreaterThan(enough(480));
    expect(tally.caught).toBeGreaterThan(enough(30));
  });
});
