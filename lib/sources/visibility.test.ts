import { expect, it } from 'vitest';
import { imported, importing, members, restriction, sheet } from '../../test/importing';
import { stateOf } from '../../test/load';
import { apply } from '../changes';
import { rightsOf } from '../changes/authority';
import { requirePeopleVisible, requireKeptVisible } from './visibility';

const state = await stateOf(`
version: 1
metalake: m
users: [{ name: tess, roles: [tagger] }, { name: uma, roles: [users] }, { name: gus, roles: [groups] }]
roles:
  - { name: tagger, grants: [{ type: METALAKE, allow: [EDIT_TAGS] }] }
  - { name: users, grants: [{ type: METALAKE, allow: [MANAGE_USERS] }] }
  - { name: groups, grants: [{ type: METALAKE, allow: [MANAGE_GROUPS] }] }
`);

function may(name, inventory) {
  try {
    requirePeopleVisible(rightsOf(state, { userId: state.users.byName.get(name).id }, 0), [inventory]);
    return true;
  } catch (error) {
    expect(error).toMatchObject({ kind: 'forbidden' });
    return false;
  }
}

it.each([
  ['owners', sheet({ 'c.s.t': { owners: ['uma'] } }), ['tess', 'uma', 'gus']],
  ['users', sheet({}, (inventory) => inventory.user('uma', '')), ['uma', 'gus']],
  ['members', sheet({}, members({ finance: ['uma'] })), ['gus']],
  ['who holds a role', sheet({}, (inventory) => inventory.user('uma', '').roles.push({ name: 'users' })), []],
])('an import of %s is only for those who may see them', (_, inventory, allowed) => {
  expect(['tess', 'uma', 'gus'].filter((name) => may(name, inventory))).toEqual(allowed);
});

it('the members that an import keeps are only for those who may see them', () => {
  const subjects = { groups: ['temps'] };
  const masked = apply(importing(state, sheet({}, members({ temps: ['uma'] }))), [
    { op: 'policy.create', value: restriction('m', 'HASH', 'system_all', { subjects }) },
  ]);
  const asking = (name) => () =>
    requireKeptVisible(
      rightsOf(masked, { userId: state.users.byName.get(name).id }, 0),
      imported(masked, sheet()).notes,
    );
  expect(asking('tess')).toThrow('who is in which group');
  expect(asking('gus')).not.toThrow();
});
