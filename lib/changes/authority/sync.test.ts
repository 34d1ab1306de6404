import { expect, test } from 'vitest';
import { stateOf } from '../../../test/load';
import { finish } from '../../engine';
import { apply } from '../apply';
import { authorize } from '.';
import { authorizeSync } from './sync';

const before = await stateOf({
  version: 1,
  metalake: 'prod',
  owners: [{ group: 'owners' }],
  users: [{ name: 'pat' }, { name: 'ann' }, { name: 'hr', roles: ['hr'], attributes: { region: 'eu' } }],
  groups: [
    { name: 'owners', synced: true, groups: ['middle'], users: ['pat'] },
    { name: 'middle', groups: ['leads', 'owners'] },
    { name: 'leads', synced: true },
    { name: 'finance', synced: true },
    { name: 'local' },
    { name: 'readers', roles: ['reader'] },
  ],
  roles: [{ name: 'reader' }, { name: 'hr', grants: [{ type: 'METALAKE', allow: ['MANAGE_GROUPS'] }] }],
});
const idOf = (name) => before.users.byName.get(name).id;
const join = (group, name = 'ann', kind = 'user') => ({ op: 'group.addMember', group, kind, name });
const create = (more = {}) => ({ op: 'user.create', value: { name: 'new', ...more } });
const attributes = { region: ['eu'] };
const claimed = (name) => ({
  op: 'user.update',
  name,
  value: { attributes, origins: [{ source: 'single sign-on', attributes }] },
});
const sync = (signingIn, ...changes) => authorizeSync(before, apply(before, changes), signingIn);
const [ann, pat, newcomer] = [{ id: idOf('ann') }, { id: idOf('pat') }, { name: 'new' }];

test('single sign-on may create its user and move them among synced groups', () => {
  expect(() => sync(newcomer, create(), join('finance', 'new'))).not.toThrow();
  expect(() => sync(ann, join('finance'), claimed('ann'))).not.toThrow();
});

test.each([
  ['join a group that is not synced', ann, [join('local')]],
  ['make an owner', ann, [join('owners')]],
  ['make an owner through nested groups', ann, [join('leads')]],
  ['unmake an owner', pat, [{ ...join('owners', 'pat'), op: 'group.removeMember' }]],
  ['move someone else', ann, [join('finance', 'hr')]],
  ['nest a group', ann, [join('finance', 'local', 'group')]],
  ['mark a group as synced', ann, [{ op: 'group.update', name: 'local', value: { synced: true } }]],
  ['delete a synced group', ann, [{ op: 'group.delete', name: 'finance' }]],
  ['give a role', ann, [{ op: 'role.give', role: 'reader', kind: 'user', name: 'ann' }]],
  ['rename its user', ann, [{ op: 'user.update', name: 'ann', value: { name: 'anne' } }]],
  [
    'give a value in the name of a person',
    ann,
    [{ op: 'user.update', name: 'ann', value: { attributes: { a: 'b' } } }],
  ],
  [
    'take a value that a person gave',
    { id: idOf('hr') },
    [{ op: 'user.update', name: 'hr', value: { attributes: null } }],
  ],
  ['give someone else a value', ann, [claimed('pat')]],
  ['give a group a value', ann, [{ ...claimed('finance'), op: 'group.update' }]],
  ['set an end date', ann, [{ op: 'user.update', name: 'ann', value: { validUntil: '2090-01-01' } }]],
  ['create a user with a role', newcomer, [create({ roles: ['reader'] })]],
  ['create a service user', newcomer, [create({ service: true })]],
  ['create a second user', newcomer, [create(), create({ name: 'second' })]],
  ['create admin', { name: 'admin' }, [create({ name: 'admin' })]],
  ['take over a user by name', { name: 'ann' }, [join('finance')]],
  ['change anything else', ann, [{ op: 'tag.create', value: { name: 't' } }]],
])('it may not %s', (_, signingIn, changes) =>
  expect(() => sync(signingIn, ...changes)).toThrow('Single sign-on cannot'),
);

test('managing groups is no way to steer a claim at more access', () => {
  const asHr = (change) => () =>
    finish(authorize({ before, after: apply(before, [change]), at: 0, actor: { userId: idOf('hr') } }));
  expect(asHr(join('readers', 'local', 'group'))).not.toThrow();
  expect(asHr(join('readers', 'finance', 'group'))).toThrow('give someone the role "reader"');
  expect(asHr({ op: 'group.update', name: 'local', value: { name: 'other' } })).not.toThrow();
  expect(asHr({ op: 'group.update', name: 'finance', value: { name: 'other' } })).toThrow('mark a group as synced');
  const finance = (value) => asHr({ op: 'group.update', name: 'finance', value });
  expect(finance({ claimValue: 'everyone' })).toThrow('mark a group as synced');
  expect(finance({ name: 'other', claimValue: 'finance' })).not.toThrow();
});
