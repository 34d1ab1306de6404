import { describe, expect, it } from 'vitest';
import { stateOf } from '../../test/load';
import { describeObject, describePolicy, describeUser, fingerprint, toBundle } from '../model/describe';
import { isRefusal } from '../model/faults';
import { emptyState } from '../model/state';
import { findObject } from '../model/tree';
import { apply, dependents, isMetalakeOwner, withAdministrator } from '.';

const world = await stateOf(`
version: 1
metalake: m
owners: [{ group: outer }, { user: bob, type: DATA_STEWARD }]
users: [{ name: alice, roles: [analyst] }, { name: bob }]
groups: [{ name: outer, groups: [inner] }, { name: inner, users: [alice], groups: [outer], roles: [analyst] }]
roles:
  - name: analyst
    grants:
      - { type: TABLE, fullName: c.s.t, allow: [SELECT_TABLE] }
      - { type: TAG, fullName: spare, allow: [APPLY_TAG] }
      - { type: POLICY, fullName: deny, allow: [APPLY_POLICY] }
tags: [{ name: level, allowedValues: [low, high] }, { name: spare }, { name: lock, locked: true }]
collections: [{ name: money, type: DOMAIN, owners: [{ user: alice }] }, { name: cash, type: DOMAIN, in: [money] }]
objects:
  - { type: SCHEMA, fullName: c.s, tags: [spare, lock], in: [money], owners: [{ user: alice }] }
  - { type: TABLE, fullName: c.s.t, tags: [level=low], columns: [{ name: x, tags: [spare=1] }, { name: y }] }
  - { type: TABLE, fullName: c.other.t }
policies:
  - name: deny
    policyType: system_access_control
    content: { action: SELECT_TABLE, effect: DENY, subjects: { groups: [inner] }, except: { users: [alice] } }
    bindings: [{ tag: level, selector: { type: TAG_VALUE, value: high } }]
  - name: allow
    policyType: system_access_control
    content: { action: SELECT_TABLE, role: analyst, supersedes: [deny], scope: { catalog: c, schema: s } }
`);
const snapshot = structuredClone(world);

function refusal(...changes) {
  try {
    apply(world, changes);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return error;
  } finally {
    expect(world).toEqual(snapshot);
  }
  throw new Error('The changes were accepted.');
}

function after(...changes) {
  const state = apply(world, changes);
  expect(world).toEqual(snapshot);
  return state;
}

const objectIn = (state, name) => describeObject(state, findObject(state, name).object);
const policyIn = (state, name) => describePolicy(state, state.policies.byName.get(name));
const grantsIn = (state) => toBundle(state).roles[0].grants.map(({ fullName }) => fullName);
const select = { role: 'analyst', type: 'TABLE', fullName: 'c.s.t', effect: 'ALLOW', privileges: ['SELECT_TABLE'] };

describe('applying changes', () => {
  it('keeps the reference of everything that it does not touch', () => {
    const state = after({ op: 'tag.assign', object: 'c.s.t.y', tag: 'level', values: ['high'] });
    expect(objectIn(state, 'c.s.t').columns[1].tags).toEqual(['level=high']);
    for (const key of ['users', 'groups', 'roles', 'tags', 'collections', 'policies', 'owners', 'tests'])
      expect(state[key]).toBe(world[key]);
    expect(findObject(state, 'c.other').object).toBe(findObject(world, 'c.other').object);
  });

  it.each([
    { op: 'user.update', name: 'alice', value: { enabled: true } },
    { op: 'policy.update', name: 'allow', value: {} },
    { op: 'role.update', name: 'analyst', value: {} },
    { op: 'object.update', name: 'c.s', value: { fullName: 'c.`s`' } },
    { op: 'metalake.update', value: {} },
    { op: 'tag.assign', object: 'c.s', tag: 'lock', values: [] },
    { op: 'tag.unassign', object: 'c.s.t.y', tag: 'level' },
    { op: 'group.addMember', group: 'inner', kind: 'user', name: 'alice' },
    { op: 'role.take', role: 'analyst', kind: 'user', name: 'bob' },
    { op: 'grant.add', ...select },
    { op: 'policy.unbind', policy: 'deny', tag: 'spare' },
  ])('returns the same state when $op changes nothing', (change) => expect(after(change)).toBe(world));

  it('lets each change see those before it, and creates missing parents', () => {
    const state = after(
      { op: 'object.create', value: { type: 'VIEW', fullName: 'n.a:b.v' } },
      { op: 'role.create', value: { name: 'r' } },
      { op: 'group.create', value: { name: 'g', groups: ['g'] } },
      { op: 'role.give', role: 'r', kind: 'group', name: 'g' },
      { op: 'group.addMember', group: 'g', kind: 'user', name: 'bob' },
      { op: 'grant.add', role: 'r', type: 'SCHEMA', fullName: 'n.a', effect: 'DENY', privileges: ['USE_SCHEMA'] },
      { op: 'policy.bind', policy: 'deny', tag: 'level' },
    );
    expect(findObject(state, 'n.a:b.v').path.map(({ type }) => type)).toEqual(['CATALOG', 'SCHEMA', 'SCHEMA', 'VIEW']);
    expect(toBundle(state).groups.at(-1)).toEqual({ name: 'g', users: ['bob'], groups: ['g'], roles: ['r'] });
    expect(toBundle(state).roles.at(-1).grants).toEqual([{ type: 'SCHEMA', fullName: 'n.a', deny: ['USE_SCHEMA'] }]);
    expect(policyIn(state, 'deny').bindings).toEqual([{ tag: 'level', selector: { type: 'ALL_VALUES' } }]);
    expect(state.nextId).toBe(world.nextId + 6);
  });

  it('drops a grant with its last privilege', () =>
    expect(grantsIn(after({ op: 'grant.remove', ...select }))).toEqual(['spare', 'deny']));

  it('merges a patch, in which null clears a field', () => {
    expect(
      objectIn(after({ op: 'object.update', name: 'c.s', value: { comment: 'hello', owners: null } }), 'c.s'),
    ).toMatchObject({
      comment: 'hello',
      owners: [],
      in: ['money'],
    });
  });

  it('keeps identity through a rename', () => {
    const state = after(
      { op: 'role.update', name: 'analyst', value: { name: 'reader' } },
      { op: 'tag.update', name: 'level', value: { name: 'grade' } },
    );
    expect(state.policies).toBe(world.policies);
    expect(state.roles.byName.has('analyst')).toBe(false);
    expect(policyIn(state, 'allow').content.subjects).toEqual({ roles: ['reader'] });
    expect(objectIn(state, 'c.s.t').tags).toEqual(['grade=low']);
  });

  it('renames a group that holds itself, and a policy on which there is a grant', () => {
    const state = after(
      { op: 'group.addMember', group: 'inner', kind: 'group', name: 'inner' },
      { op: 'group.update', name: 'inner', value: { name: 'core' } },
      { op: 'policy.update', name: 'deny', value: { name: 'refuse' } },
    );
    expect(toBundle(state).groups[1].groups).toEqual(['outer', 'core']);
    expect(grantsIn(state)).toContain('refuse');
  });

  it('takes a long list', () => {
    const names = Array.from({ length: 5_000 }, (_, i) => `n${i}`);
    const state = after(
      ...names.flatMap((name) => [
        { op: 'user.create', value: { name } },
        { op: 'object.create', value: { type: 'TABLE', fullName: `c.s.${name}`, owners: [{ user: name }] } },
        { op: 'user.delete', name },
      ]),
    );
    expect(findObject(state, 'c.s').object.children.size).toBe(5_001);
    expect(objectIn(state, 'c.s.n4999').owners).toEqual([]);
  });
});

describe('a refusal', () => {
  it('has every fault, each at its field', () => {
    const { kind, faults } = refusal(
      {
        op: 'policy.create',
        value: { name: 'deny', policyType: 'system_row_filter', content: { filter: 'x;', role: 'Analyst' } },
      },
      { op: 'user.update', name: 'bob', value: { enabled: 'no', role: null } },
      { op: 'user.crate' },
      null,
    );
    expect(kind).toBe('invalid');
    expect(faults.map(({ path }) => path.join('.')).sort()).toEqual([
      '0.value.content.filter',
      '0.value.content.role',
      '0.value.name',
      '1.value.enabled',
      '1.value.role',
      '2.op',
      '3',
    ]);
  });

  it('is "missing" when the thing to change does not exist', () => {
    expect(refusal({ op: 'tag.delete', name: 'Spare' })).toMatchObject({
      kind: 'missing',
      message: expect.stringContaining('"spare"?'),
    });
  });

  it('is "stale" when someone else changed the thing after it was seen', () => {
    const update = {
      op: 'user.update',
      name: 'alice',
      value: { comment: 'mine' },
      seen: fingerprint(describeUser(world, world.users.byName.get('alice'))),
    };
    const theirs = { op: 'role.take', role: 'analyst', kind: 'user', name: 'alice' };
    expect(after(theirs, update).users.byName.get('alice').comment).toBe('mine');
    expect(() => apply(after(theirs), [update])).toThrow(expect.objectContaining({ kind: 'stale' }));
  });

  const content = { action: 'SELECT_TABLE', subjects: {} };
  it.each([
    [{ op: 'user.update', name: 'alice', value: { name: 'bob' } }, 'already a user "bob"'],
    [{ op: 'user.update', name: 'alice', value: { name: null } }, '"name" is missing'],
    [{ op: 'tag.delete', name: 'level' }, 'names it: "deny"'],
    [{ op: 'tag.delete', name: 'system_all' }, 'built in'],
    [{ op: 'tag.update', name: 'level', value: { allowedValues: ['high'] } }, 'break "c.s.t" ("low")'],
    [{ op: 'tag.update', name: 'level', value: { allowedValues: ['low'] } }, 'the policy "deny" ("high")'],
    [{ op: 'tag.update', name: 'spare', value: { allowedValues: ['1'] } }, 'break "c.s" (no value)'],
    [{ op: 'tag.update', name: 'spare', value: { locked: true } }, '"c.s.t.x" under "c.s"'],
    [{ op: 'tag.assign', object: 'c.s.t.x', tag: 'lock', values: [] }, 'already on "c.s"'],
    [{ op: 'tag.assign', object: 'c', tag: 'lock', values: [] }, 'already on "c.s"'],
    [{ op: 'object.update', name: 'c', value: { tags: ['lock'] } }, 'already on "c.s"'],
    [{ op: 'tag.assign', object: 'c', tag: 'level', values: [] }, 'needs a value'],
    [{ op: 'tag.assign', object: 'c.s.t.X', tag: 'spare', values: [] }, 'Did you mean "c.s.t.x"'],
    [{ op: 'object.create', value: { type: 'VIEW', fullName: 'c.s.t' } }, 'already an object'],
    [{ op: 'object.update', name: 'c.s.t', value: { type: 'VIEW' } }, 'cannot become'],
    [{ op: 'object.update', name: 'c.s.t', value: { fullName: 'c.s.u' } }, 'cannot be renamed'],
    [{ op: 'policy.update', name: 'deny', value: { content } }, 'both are ALLOW'],
    [{ op: 'policy.update', name: 'deny', value: { policyType: 'custom' } }, 'the other custom'],
    [
      { op: 'policy.update', name: 'deny', value: { content: { ...content, effect: 'DENY', supersedes: ['allow'] } } },
      '"deny" → "allow" → "deny"',
    ],
    [{ op: 'bundle.load' }, '"bundle" is missing'],
  ])('of %j says why', (change, why) => {
    expect(refusal(change).faults.map(({ message }) => message)).toEqual([expect.stringContaining(why)]);
  });
});

describe('deleting', () => {
  it.each([
    ['user', 'alice', ['policy deny', 'group inner', 'collection money', 'object c.s']],
    ['group', 'outer', ['metalake m', 'group inner', 'group inner']],
    ['role', 'analyst', ['policy allow', 'group inner', 'user alice']],
    ['tag', 'spare', ['role analyst', 'object c.s', 'object c.s.t.x']],
    ['collection', 'money', ['collection cash', 'object c.s']],
    ['policy', 'deny', ['policy allow', 'role analyst']],
  ])('the %s %s removes it from its dependents', (kind, name, expected) => {
    expect(dependents(world, kind, name).map((other) => `${other.kind} ${other.name}`)).toEqual(expected);
    expect(JSON.stringify(toBundle(after({ op: `${kind}.delete`, name })))).not.toContain(name);
  });

  it('a tag is blocked by the policies that use it', () => {
    expect(dependents(world, 'tag', 'level').filter(({ blocking }) => blocking)).toMatchObject([
      { kind: 'policy', name: 'deny' },
    ]);
  });

  it('leaves nothing for a new thing of the same name to inherit', () => {
    const state = after(
      { op: 'user.delete', name: 'alice' },
      { op: 'user.create', value: { name: 'alice' } },
      { op: 'policy.update', name: 'deny', value: { comment: 'later' } },
      { op: 'object.update', name: 'c.s', value: { comment: 'later' } },
    );
    expect(dependents(state, 'user', 'alice')).toEqual([]);
  });

  it('an object takes the grants below it along and leaves scopes, even if it is made again at once', () => {
    expect(dependents(world, 'object', 'c.s').map(({ name }) => name)).toEqual(['allow', 'analyst', 'c.s.t']);
    const again = [
      { op: 'object.delete', name: 'c.s' },
      { op: 'object.create', value: { type: 'TABLE', fullName: 'c.s.t' } },
    ];
    expect(grantsIn(after(...again))).toEqual(['spare', 'deny']);
    expect(after(...again).policies).toBe(world.policies);
    const regranted = after(...again, { op: 'grant.add', ...select, privileges: ['EDIT_TAGS'] });
    expect(toBundle(regranted).roles[0].grants.at(-1)).toEqual({
      type: 'TABLE',
      fullName: 'c.s.t',
      allow: ['EDIT_TAGS'],
    });
  });

  it('a column leaves its table, and warns of the filters that name it', () => {
    expect(objectIn(after({ op: 'object.delete', name: 'c.s.t.x' }), 'c.s.t').columns).toEqual([{ name: 'y' }]);
    const value = {
      name: 'rows',
      policyType: 'system_row_filter',
      content: { filter: 'X = 1', subjects: {} },
      bindings: [{ tag: 'level' }],
    };
    const filtered = after({ op: 'policy.create', value });
    expect(dependents(filtered, 'object', 'c.s.t.x')).toMatchObject([{ name: 'rows' }]);
    expect(dependents(filtered, 'object', 'c.s.t.y')).toEqual([]);
  });
});

describe('ownership', () => {
  it.each([[[]], [[{ op: 'user.create', value: { name: 'admin', enabled: false } }]]])(
    'can be given to the administrator after %j',
    (changes) => {
      const before = after(...changes);
      const state = apply(before, withAdministrator(before));
      expect(isMetalakeOwner(state, state.users.byName.get('admin').id, 0)).toBe(true);
      expect(state.owners).toHaveLength(world.owners.length + 1);
      expect(withAdministrator(state)).toEqual([]);
    },
  );
});

it("offers no person's name for a slip, as the writer may not know who there is", () => {
  const state = apply(emptyState('m'), [
    { op: 'user.create', value: { name: 'alice' } },
    { op: 'group.create', value: { name: 'layoffs' } },
    { op: 'role.create', value: { name: 'analyst' } },
  ]);
  const subjects = { users: ['alise'], groups: ['layoff'], roles: ['analist'] };
  const value = { name: 'p', policyType: 'access_control', content: { action: 'SELECT_TABLE', subjects } };
  expect(() => apply(state, [{ op: 'policy.create', value }])).toThrow(/^(There is no \w+ "\w+"\.\n?){3}$/);
});
