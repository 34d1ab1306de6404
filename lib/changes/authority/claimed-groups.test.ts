import { expect, test } from 'vitest';
import { stateOf } from '../../../test/load';
import { syncOf } from './sync';

const [GUID, OTHER] = ['6f1c2a7e-3b4d-4c5e-8f90-a1b2c3d4e5f6', '0a9b8c7d-6e5f-4a3b-9c1d-0e1f2a3b4c5d'];
const policy = (content, policyType = 'system_access_control') => ({
  policies: [{ name: 'p', policyType, content, bindings: [{ tag: 'system_all' }] }],
});
const reading = { actions: ['SELECT_TABLE'] };
const DENIED = policy({ ...reading, effect: 'DENY', subjects: { groups: ['temps'] } });
const ALLOWED = policy({ ...reading, subjects: { groups: ['temps'] } });

const worldOf = (rules, claimValue) =>
  stateOf({
    version: 1,
    metalake: 'prod',
    users: [{ name: 'ann' }],
    groups: [
      { name: 'temps', synced: true, claimValue, users: ['ann'] },
      { name: 'outer', groups: ['temps'], roles: ['external'] },
      { name: 'staff', synced: true, claimValue: '/staff' },
    ],
    roles: [{ name: 'external' }],
    ...rules,
  });

/** Whether a member of `temps` is still one after a sign-on with this claim. */
async function stays(rules, claimValue, claim) {
  const state = await worldOf(rules, claimValue);
  const { changes } = syncOf(state, { id: state.users.byName.get('ann').id }, claim);
  return !changes.some(({ op }) => op === 'group.removeMember');
}

test.each([
  // The claim is absent, or may hold the group in another form.
  [undefined, undefined, true, true],
  [undefined, [GUID], true, true],
  [undefined, ['/hr/externals'], true, true],
  [undefined, ['/hr/temps', 'sales'], true, true],
  [undefined, ['Temps'], true, true],
  [undefined, ['CORP\\temps', 'sales'], true, true],
  [undefined, ['CN=Temps,OU=Groups,DC=corp', 'sales'], true, true],
  [undefined, ['temps@corp.example', 'sales'], true, true],
  [undefined, ['S-1-5-21-1004-512'], true, true],
  [undefined, ['00g1emaKYZTWRYYRRTSK'], true, true],
  [undefined, ['sales,temps'], true, true],
  [GUID, [GUID.toUpperCase(), OTHER], true, true],
  [GUID, ['temps', OTHER], true, true],
  [GUID, ['sales'], true, true],
  // It probably does not, which is enough only to take access away.
  [undefined, [GUID, 'sales'], true, false],
  [undefined, ['/staff'], true, false],
  ['/eu/temps', ['/us/temps'], true, false],
  // It plainly does not.
  [undefined, [], false, false],
  [undefined, ['sales'], false, false],
  [undefined, ['sales', '/staff'], false, false],
  [GUID, [OTHER], false, false],
  ['/eu/temps', ['/eu/sales'], false, false],
  // It names the group.
  [GUID, [GUID], true, true],
  ['/eu/temps', ['/eu/temps'], true, true],
])('claim value %j and claim %j: stays under a deny %s, and under an allow %s', async (value, claim, ...expected) => {
  expect([await stays(DENIED, value, claim), await stays(ALLOWED, value, claim)]).toEqual(expected);
});

test.each([
  ['a deny on a group around it', policy({ ...reading, effect: 'DENY', subjects: { groups: ['outer'] } })],
  ['a filter on a role', policy({ filter: 'false', subjects: { roles: ['external'] } }, 'system_row_filter')],
  ["an allow's exception", policy({ ...reading, subjects: { everyone: true }, except: { groups: ['temps'] } })],
  ['a denying grant', { roles: [{ name: 'external', grants: [{ type: 'METALAKE', deny: ['SELECT_TABLE'] }] }] }],
])('%s is a restriction that a doubtful claim does not lift', async (_, rules) => {
  expect(await stays(rules, undefined, [GUID, 'sales'])).toBe(true);
});

test.each([
  [undefined, ['/staff', '/hr/temps'], false],
  [undefined, ['/staff', 'Temps'], false],
  [undefined, ['/staff', GUID], false],
  [GUID, ['/staff', 'temps'], false],
  [undefined, ['/staff'], true],
  [undefined, ['/staff', 'sales'], true],
  [GUID, ['/staff', 'Everyone'], true],
  [undefined, ['/staff', 'temps'], true],
])('claim value %j and claim %j: a newcomer joins a group beside a denied one: %s', async (value, claim, expected) => {
  const joins = async (rules) =>
    syncOf(await worldOf(rules, value), { name: 'new' }, claim).changes.some(({ group }) => group === 'staff');
  expect([await joins(DENIED), await joins(ALLOWED)]).toEqual([expected, true]);
});
