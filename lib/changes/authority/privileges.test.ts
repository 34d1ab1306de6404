import { describe, expect, it } from 'vitest';
import { attempt, callerIn, granting, textOf, verdict, world } from '../../../test/delegated-world';
import { stateOf } from '../../../test/load';
import { dice, reordered } from '../../../test/random-world';
import { finish } from '../../engine';
import { exportBundle } from '../../model/export';
import { apply } from '../apply';
import { assess, authorize } from '.';

const BARE = 'lake.fin.bare';
const update = (kind, name, value) => ({ op: `${kind}.update`, name, value });
const create = (kind, value) => ({ op: `${kind}.create`, value });
const remove = (kind, name) => ({ op: `${kind}.delete`, name });
const deny = (content, bindings = []) =>
  create('policy', {
    name: 'new',
    policyType: 'access_control',
    content: { effect: 'DENY', action: 'SELECT_TABLE', role: 'analyst', ...content },
    bindings,
  });
const inFin = { scope: { catalog: 'lake', schema: 'fin' } };

/** Each write, and exactly what it takes. */
const ROWS = [
  [
    'tag an object',
    [{ op: 'tag.assign', object: BARE, tag: 'plain', values: [] }],
    ['APPLY_TAG TAG plain', `EDIT_TAGS TABLE ${BARE}`],
  ],
  [
    'tag a column',
    [{ op: 'tag.assign', object: `${BARE}.id`, tag: 'pii', values: [] }],
    ['APPLY_TAG TAG pii', `EDIT_TAGS TABLE ${BARE}`],
  ],
  [
    'untag an object',
    [{ op: 'tag.unassign', object: 'lake.fin.gold', tag: 'certified' }],
    ['APPLY_TAG TAG certified', 'EDIT_TAGS TABLE lake.fin.gold'],
  ],
  [
    'tag with a tag of the same write',
    [create('tag', { name: 'x' }), { op: 'tag.assign', object: BARE, tag: 'x', values: [] }],
    ['APPLY_TAG', 'CREATE_TAG', `EDIT_TAGS TABLE ${BARE}`],
  ],
  ['create a tag', [create('tag', { name: 'x' })], ['CREATE_TAG']],
  ['change a tag', [update('tag', 'pii', { comment: 'x' })], ['APPLY_TAG TAG pii', 'CREATE_TAG']],
  ['rename a tag that no policy uses', [update('tag', 'plain', { name: 'x' })], ['APPLY_TAG TAG plain', 'CREATE_TAG']],
  ['delete a tag', [remove('tag', 'plain')], ['APPLY_TAG TAG plain', 'CREATE_TAG']],
  ['lock a tag', [update('tag', 'plain', { locked: true })], ['APPLY_TAG TAG plain', 'CREATE_TAG', 'MANAGE_GRANTS']],
  ['create a delegated tag', [create('tag', { name: 'x', delegated: true })], ['CREATE_TAG', 'MANAGE_GRANTS']],
  [
    'rename a tag that a policy uses',
    [update('tag', 'pii', { name: 'x' })],
    ['APPLY_TAG TAG pii', 'CREATE_TAG', 'MANAGE_GRANTS'],
  ],
  ['create a policy', [create('policy', { name: 'x', policyType: 'custom', content: {} })], ['CREATE_POLICY']],
  ['change a policy', [update('policy', 'note', { content: { any: 'other' } })], ['APPLY_POLICY POLICY note']],
  ['disable a policy', [update('policy', 'note', { enabled: false })], ['APPLY_POLICY POLICY note']],
  ['delete a policy', [remove('policy', 'note')], ['APPLY_POLICY POLICY note']],
  [
    'bind a policy',
    [{ op: 'policy.bind', policy: 'note', tag: 'plain' }],
    ['APPLY_POLICY POLICY note', 'APPLY_TAG TAG plain'],
  ],
  [
    'bind a policy to system_all',
    [{ op: 'policy.bind', policy: 'note', tag: 'system_all' }],
    ['APPLY_POLICY POLICY note'],
  ],
  [
    'unbind a system policy',
    [{ op: 'policy.unbind', policy: 'local_off', tag: 'audit' }],
    ['APPLY_POLICY POLICY local_off', 'APPLY_TAG TAG audit', 'MANAGE_GRANTS SCHEMA lake.fin'],
  ],
  [
    'enable a system policy',
    [update('policy', 'local_off', { enabled: true })],
    ['APPLY_POLICY POLICY local_off', 'MANAGE_GRANTS SCHEMA lake.fin'],
  ],
  ['create a system policy with no scope', [deny({})], ['CREATE_POLICY', 'MANAGE_GRANTS']],
  [
    'create a bound system policy',
    [deny(inFin, [{ tag: 'plain' }])],
    ['APPLY_TAG TAG plain', 'CREATE_POLICY', 'MANAGE_GRANTS SCHEMA lake.fin'],
  ],
  [
    'scope a policy to what does not exist yet',
    [deny({ scope: { catalog: 'lake', schema: 'soon', table: 't' } })],
    ['CREATE_POLICY', 'MANAGE_GRANTS CATALOG lake'],
  ],
  [
    "move a policy's scope",
    [
      update('policy', 'local_off', {
        content: { action: 'SELECT_TABLE', role: 'analyst', scope: { catalog: 'sea' } },
      }),
    ],
    ['APPLY_POLICY POLICY local_off', 'MANAGE_GRANTS CATALOG sea', 'MANAGE_GRANTS SCHEMA lake.fin'],
  ],
  [
    'supersede a policy',
    [
      update('policy', 'local_off', {
        content: { action: 'SELECT_TABLE', role: 'analyst', ...inFin, supersedes: ['no_embargo'] },
      }),
    ],
    ['APPLY_POLICY POLICY local_off', 'APPLY_POLICY POLICY no_embargo', 'MANAGE_GRANTS CATALOG lake'],
  ],
  [
    'grant a privilege',
    [{ op: 'grant.add', role: 'unused', type: 'TABLE', fullName: BARE, effect: 'ALLOW', privileges: ['SELECT_TABLE'] }],
    [`MANAGE_GRANTS TABLE ${BARE}`],
  ],
  [
    'revoke a privilege',
    [
      {
        op: 'grant.remove',
        role: 'barred',
        type: 'TABLE',
        fullName: 'lake.hr.denied',
        effect: 'DENY',
        privileges: ['SELECT_TABLE'],
      },
    ],
    ['MANAGE_GRANTS TABLE lake.hr.denied'],
  ],
  [
    'grant on a tag',
    [{ op: 'grant.add', role: 'unused', type: 'TAG', fullName: 'pii', effect: 'ALLOW', privileges: ['APPLY_TAG'] }],
    ['MANAGE_GRANTS'],
  ],
  ['create a role', [create('role', { name: 'x' })], ['CREATE_ROLE']],
  [
    'create a role with a grant',
    [create('role', { name: 'x', grants: [{ type: 'CATALOG', fullName: 'sea', allow: ['USE_CATALOG'] }] })],
    ['CREATE_ROLE', 'MANAGE_GRANTS CATALOG sea'],
  ],
  ['give a role', [{ op: 'role.give', role: 'unused', kind: 'user', name: 'bob' }], ['MANAGE_GRANTS']],
  ['take a role', [update('group', 'analysts', { roles: [] })], ['MANAGE_GRANTS']],
  ['delete a role that policies name', [remove('role', 'analyst')], ['MANAGE_GRANTS']],
  ['create a user', [create('user', { name: 'x' })], ['MANAGE_USERS']],
  ['delete a user who is a member and an owner', [remove('user', 'ann'), remove('user', 'bob')], ['MANAGE_USERS']],
  ['create a group', [create('group', { name: 'x', users: ['bob'] })], ['MANAGE_GROUPS']],
  ['add a member', [{ op: 'group.addMember', group: 'chess', kind: 'user', name: 'bob' }], ['MANAGE_GROUPS']],
  [
    "set an object's owners",
    [update('object', BARE, { owners: [{ user: 'bob', type: 'TECHNICAL_OWNER' }] })],
    [`EDIT_OWNERS TABLE ${BARE}`],
  ],
  ['describe an object', [update('object', BARE, { comment: 'x' })], [`EDIT_METADATA TABLE ${BARE}`]],
  [
    'describe a column',
    [update('object', BARE, { columns: [{ name: 'id', comment: 'x' }] })],
    [`EDIT_METADATA TABLE ${BARE}`],
  ],
  ['put an object in a collection', [update('object', BARE, { in: ['theirs'] })], [`EDIT_METADATA TABLE ${BARE}`]],
  [
    'add a column',
    [update('object', BARE, { columns: [{ name: 'id' }, { name: 'x' }] })],
    [`EDIT_STRUCTURE TABLE ${BARE}`],
  ],
  [
    'create a table in a new schema',
    [create('object', { type: 'TABLE', fullName: 'lake.new.t', tags: ['plain'] })],
    ['APPLY_TAG TAG plain', 'EDIT_STRUCTURE CATALOG lake', 'EDIT_TAGS CATALOG lake'],
  ],
  ['create a catalog', [create('object', { type: 'CATALOG', fullName: 'x' })], ['EDIT_STRUCTURE']],
  ['drop a table', [remove('object', 'lake.fin.gold')], ['EDIT_STRUCTURE TABLE lake.fin.gold']],
  ['drop a schema', [remove('object', 'sea.own')], ['EDIT_STRUCTURE SCHEMA sea.own']],
  [
    'drop a table with a delegated tag',
    [remove('object', 'lake.fin.hushed')],
    ['APPLY_TAG TAG secret', 'EDIT_STRUCTURE TABLE lake.fin.hushed'],
  ],
  [
    'drop a table and make it again',
    [remove('object', BARE), create('object', { type: 'TABLE', fullName: BARE })],
    ['EDIT_STRUCTURE SCHEMA lake.fin'],
  ],
  ['create a collection', [create('collection', { name: 'x', type: 'DOMAIN' })], ['EDIT_METADATA']],
  ["change another's collection", [update('collection', 'theirs', { owners: [{ user: 'bob' }] })], ['EDIT_METADATA']],
  ['add a guardrail', [create('guardrail', { name: 'x', tag: 'pii' })], ['MANAGE_GRANTS']],
  ['describe the metalake', [{ op: 'metalake.update', value: { comment: 'x' } }], ['EDIT_METADATA']],
  [
    'tag what has the tag already',
    [{ op: 'tag.assign', object: 'lake.fin.gold', tag: 'certified', values: [] }],
    ['APPLY_TAG TAG certified', 'EDIT_TAGS TABLE lake.fin.gold'],
  ],
  ['enable a policy that is enabled', [update('policy', 'note', { enabled: true })], ['APPLY_POLICY POLICY note']],
  [
    'give a role to one who holds it',
    [{ op: 'role.give', role: 'analyst', kind: 'user', name: 'ann' }],
    ['MANAGE_GRANTS'],
  ],
];

const refusalOf = (state, changes, user = 'me') => {
  try {
    finish(authorize(attempt(state, changes, user)));
  } catch (error) {
    return error;
  }
};

describe.each(ROWS)('to %s', (_title, changes, needs) => {
  it('is refused without each privilege that it takes, naming that one and its place', () => {
    expect(refusalOf(world, changes).missing.map(textOf).sort()).toEqual(needs);
    for (const lacking of needs) {
      const refusal = refusalOf(granting(needs.filter((need) => need !== lacking)), changes);
      const [privilege, type = 'METALAKE', name = 'm'] = lacking.split(' ');
      expect(refusal).toMatchObject({ kind: 'forbidden', proposable: false });
      expect(refusal.missing).toEqual([{ privilege, on: { type, name } }]);
      expect(refusal.message).toContain(`${privilege} on the ${type.toLowerCase()} "${name}"`);
    }
  });

  it('passes with just those, and for an owner of the metalake', () => {
    expect(refusalOf(granting(needs), changes)).toBeUndefined();
    expect(refusalOf(world, changes, 'sam')).toBeUndefined();
  });
});

describe('the first check', () => {
  const missing = (grants, ...changes) => verdict(granting(grants), changes).missing.map(textOf);
  const tagBare = { op: 'tag.assign', object: BARE, tag: 'plain', values: [] };

  it('takes CREATE_POLICY for any policy, and ownership for a collection', () => {
    expect(missing(['CREATE_POLICY'], remove('policy', 'note'))).toEqual([]);
    expect(missing([], update('collection', 'ours', { comment: 'x', in: ['theirs'] }))).toEqual([]);
  });

  it('lets a deny beat an allow, wherever each stands', () => {
    expect(missing(['APPLY_TAG', 'EDIT_TAGS'], tagBare)).toEqual([]);
    expect(missing(['APPLY_TAG', '!APPLY_TAG TAG plain', 'EDIT_TAGS'], tagBare)).toEqual(['APPLY_TAG TAG plain']);
    expect(missing(['!APPLY_TAG', 'APPLY_TAG TAG plain', 'EDIT_TAGS'], tagBare)).toEqual(['APPLY_TAG TAG plain']);
    expect(missing(['EDIT_STRUCTURE', '!EDIT_STRUCTURE TABLE sea.own.t'], remove('object', 'sea'))).toEqual([
      'EDIT_STRUCTURE TABLE sea.own.t',
      'MANAGE_GRANTS TABLE sea.own.t',
    ]);
  });

  it('goes by the rights before the write', () => {
    const steward = update('object', BARE, { owners: [{ user: 'me', type: 'DATA_STEWARD' }] });
    const grants = ['EDIT_OWNERS', 'APPLY_TAG', 'MANAGE_GRANTS'];
    expect(missing(grants, steward, tagBare)).toEqual([`EDIT_TAGS TABLE ${BARE}`]);
    expect(verdict(apply(granting(grants), [steward]), [tagBare]).authorized).toBe(true);
  });

  it('counts only active roles', () => {
    const write = attempt(granting(['CREATE_TAG']), [create('tag', { name: 'x' })]);
    const as = (activeRoles) => () => finish(authorize({ ...write, actor: { ...write.actor, activeRoles } }));
    expect(as(['mine'])).not.toThrow();
    expect(as([])).toThrow('CREATE_TAG');
  });

  it('gives the owner of a leaf no MANAGE_GRANTS on it, and the owner of its schema all', () => {
    const grant = {
      op: 'grant.add',
      role: 'unused',
      type: 'TABLE',
      fullName: BARE,
      effect: 'DENY',
      privileges: ['EDIT_TAGS'],
    };
    const owning = (name) => apply(world, [update('object', name, { owners: [{ user: 'me' }] })]);
    expect(verdict(owning(BARE), [grant]).missing.map(textOf)).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
    expect(verdict(owning('lake.fin'), [grant]).authorized).toBe(true);
  });

  it('refuses a disabled user and a stranger', () => {
    for (const user of ['away', 'nobody']) {
      expect(refusalOf(world, [update('object', 'sea', { comment: 'x' })], user).message).toContain('enabled user');
    }
  });

  it('asks nothing for the parts of a bundle that are only in another order', async () => {
    const before = granting(['APPLY_TAG TAG plain', `EDIT_TAGS TABLE ${BARE}`]);
    const shuffled = reordered(dice(1), JSON.parse(JSON.stringify(exportBundle(apply(before, [tagBare])))));
    const { privileges, widening } = finish(assess({ before, after: await stateOf(shuffled, before), at: 0 }));
    expect(privileges.map(textOf)).toEqual(['APPLY_TAG TAG plain', `EDIT_TAGS TABLE ${BARE}`]);
    expect(widening).toEqual([]);
  });

  it('puts the first places in words, counts the rest, and lists them all', () => {
    const tables = Array.from({ length: 30 }, (_, i) => `lake.many.t${i}`);
    const before = apply(
      world,
      tables.map((fullName) => create('object', { type: 'TABLE', fullName })),
    );
    const refusal = refusalOf(
      before,
      tables.map((name) => remove('object', name)),
    );
    expect(refusal.missing).toHaveLength(30);
    expect(refusal.faults.at(-1).message).toBe('The same goes for 10 more places.');
  });
});

describe("the metalake's owners", () => {
  const almighty = granting(['MANAGE_GRANTS', 'MANAGE_USERS', 'MANAGE_GROUPS', 'EDIT_OWNERS', 'EDIT_METADATA']);

  it.each([
    [
      'adding one',
      { op: 'metalake.update', value: { owners: [{ user: 'pat' }, { group: 'admins' }, { user: 'me' }] } },
    ],
    ['removing one', { op: 'metalake.update', value: { owners: [{ user: 'pat' }] } }],
    ['joining a group inside theirs', { op: 'group.addMember', group: 'deputies', kind: 'user', name: 'me' }],
    ['adding a disabled user to it', { op: 'group.addMember', group: 'deputies', kind: 'user', name: 'away' }],
    ['deleting that group', remove('group', 'deputies')],
    ['disabling one', update('user', 'sam', { enabled: false })],
    ['renaming one', update('user', 'sam', { name: 'x' })],
    ['deleting one', remove('user', 'sam')],
    ['renaming the metalake', { op: 'metalake.update', value: { name: 'x' } }],
    ['turning four eyes on', { op: 'metalake.update', value: { fourEyes: true } }],
  ])('are the only ones to do %s', (_title, change) => {
    const refusal = refusalOf(almighty, [change]);
    expect(refusal).toMatchObject({ proposable: false, missing: [{ privilege: 'OWNER', on: { type: 'METALAKE' } }] });
    expect(refusal.message).toContain('being an OWNER of the metalake "m"');
    expect(refusalOf(almighty, [change], 'pat')).toBeUndefined();
  });

  it('cannot all be disabled', () => {
    const changes = ['pat', 'sam'].map((name) => update('user', name, { enabled: false }));
    expect(refusalOf(world, changes, 'pat').message).toContain('no enabled OWNER');
  });

  it('do not grow by creating things', () => {
    const before = granting(['EDIT_STRUCTURE']);
    const { after } = attempt(before, [create('object', { type: 'CATALOG', fullName: 'x' })]);
    const write = attempt(after, [update('object', 'x', { comment: 'mine' })]);
    expect(finish(assess(write)).missingFor(callerIn(after, 'me')).privileges.map(textOf)).toEqual([
      'EDIT_METADATA CATALOG x',
    ]);
  });
});
