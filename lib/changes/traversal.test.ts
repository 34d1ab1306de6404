import { expect, test } from 'vitest';
import { seeds } from '../../test/effort';
import { stateOf } from '../../test/load';
import { dice, NOW, randomWorld } from '../../test/random-world';
import { check, coveredBy, engineOf, Evaluator, finish, minus } from '../engine';
import { walk } from '../model/tree';
import { apply } from './apply';
import { entrantsOf, traversalGrants } from './traversal';

const world = (content, more = {}) =>
  stateOf({
    version: 1,
    metalake: 'm',
    users: [{ name: 'ann', roles: ['analyst'] }, { name: 'bob', roles: ['analyst'] }, { name: 'cy' }, { name: 'di' }],
    groups: [{ name: 'team', users: ['cy'] }, { name: 'empty' }],
    roles: [{ name: 'analyst' }, { name: 'unheld' }],
    tags: [{ name: 'open' }],
    objects: [
      { type: 'TABLE', fullName: 'c.s.t', tags: ['open'] },
      { type: 'TABLE', fullName: 'c.other.t' },
    ],
    policies: [
      {
        name: 'p',
        policyType: 'system_access_control',
        content: { actions: ['SELECT_TABLE'], ...content },
        bindings: [{ tag: 'open' }],
      },
    ],
    ...more,
  });

function grantsFor(state, policy = state.policies.byName.get('p')) {
  return finish(traversalGrants(state, finish(entrantsOf(state, policy, finish(coveredBy(state, policy))))));
}
const granted = (state) => apply(state, grantsFor(state).changes);
const reasonOf = (state, user, object) => check(state, { user, action: 'SELECT_TABLE', object, at: NOW }).reason;
const entering = (state, object = 'c.s.t') =>
  [...state.users.byName.keys()].filter((user) => reasonOf(state, user, object) !== 'NO_TRAVERSAL');

test.each([
  [{ subjects: { roles: ['analyst'] } }, ['ann', 'bob']],
  [{ subjects: { groups: ['team'] } }, ['cy']],
  [{ subjects: { users: ['ann'] } }, ['ann']],
  [{ subjects: { everyone: true } }, ['ann', 'bob', 'cy', 'di']],
  [{ subjects: { roles: ['analyst'] }, except: { users: ['bob'] } }, ['ann']],
  [{ subjects: { everyone: true }, except: { groups: ['team'] } }, ['ann', 'bob', 'di']],
])('%j lets in those people, to that schema alone', async (content, people) => {
  const after = granted(await world(content));
  expect(entering(after)).toEqual(people);
  expect(entering(after, 'c.other.t')).toEqual([]);
  expect(grantsFor(after).changes).toEqual([]);
});

test('a role or a group that has nobody yet lets in whoever joins it', async () => {
  const after = granted(await world({ subjects: { roles: ['unheld'], groups: ['empty'] } }));
  expect(grantsFor(after).changes).toEqual([]);
  const joined = apply(after, [
    { op: 'role.give', role: 'unheld', kind: 'user', name: 'ann' },
    { op: 'group.addMember', group: 'empty', kind: 'user', name: 'di' },
  ]);
  expect(entering(joined)).toEqual(['ann', 'di']);
});

test('a denying grant stays, and those whom it keeps out are reported', async () => {
  const state = apply(await world({ subjects: { users: ['ann', 'di'] } }), [
    { op: 'grant.add', role: 'analyst', type: 'CATALOG', fullName: 'c', effect: 'DENY', privileges: ['USE_SCHEMA'] },
  ]);
  const { admitted, denied } = grantsFor(state);
  expect([admitted.names(), denied.names()]).toEqual([['di'], ['ann']]);
  expect(entering(granted(state))).toEqual(['di']);
});

test('an entry role is used again, unless it has come to give more or to be held by others', async () => {
  const first = granted(await world({ subjects: { users: ['di'] } }));
  const tagged = apply(first, [{ op: 'tag.assign', object: 'c.other.t', tag: 'open', values: [] }]);
  expect(grantsFor(tagged).entryRoles).toEqual([{ name: 'enter_for_p', isNew: false }]);

  const shared = apply(tagged, [{ op: 'role.give', role: 'enter_for_p', kind: 'user', name: 'bob' }]);
  expect(entering(granted(shared), 'c.other.t')).toEqual(['di']);

  const asking = (state, user) =>
    finish(traversalGrants(state, [{ subjects: { users: [state.users.byName.get(user).id] }, places: ['c.s.t'] }]));
  const once = apply(first, asking(first, 'ann').changes);
  expect(asking(once, 'bob').changes).toEqual([{ op: 'role.give', role: 'enter_c.s', kind: 'user', name: 'bob' }]);
  const stronger = apply(once, [
    { op: 'grant.add', role: 'enter_c.s', type: 'METALAKE', effect: 'ALLOW', privileges: ['SELECT_TABLE'] },
  ]);
  expect(asking(stronger, 'bob').entryRoles).toEqual([{ name: 'enter_c.s_2', isNew: true }]);
});

test('on random worlds, all of an allow’s people get in but those who are denied, and nobody else does', async () => {
  let tried = 0;
  for (const seed of seeds(30)) {
    const state = await stateOf(randomWorld(dice(seed)));
    for (const policy of [...state.policies.byId.values()].filter(({ effect }) => effect === 'ALLOW')) {
      const { changes, admitted } = grantsFor(state, policy);
      const after = apply(state, changes);
      expect(grantsFor(after, policy).admitted.names(), `${seed} ${policy.name}`).toEqual([]);
      const inside = (of, name) =>
        new Evaluator(engineOf(of).people, NOW).traversal(engineOf(of).locate(name).context).allowed;
      for (const { fullName, type } of walk(state.catalogs)) {
        if (type !== 'TABLE') continue;
        expect(minus(minus(inside(after, fullName), inside(state, fullName)), admitted.set), `${seed}`).toBe(0n);
      }
      tried += changes.length;
    }
  }
  expect(tried).toBeGreaterThan(0);
});
