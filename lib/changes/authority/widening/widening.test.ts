import { describe, expect, it } from 'vitest';
import { attempt, callerIn, granting, textOf, verdict, world } from '../../../../test/delegated-world';
import { finish } from '../../../engine';
import { exportBundle } from '../../../model/export';
import { apply } from '../../apply';
import { revert } from '../../undo';
import { assess, authorize } from '..';

/** Every privilege of the first check but MANAGE_GRANTS. */
const STEWARD = [
  'APPLY_TAG',
  'CREATE_TAG',
  'CREATE_POLICY',
  'MANAGE_USERS',
  'MANAGE_GROUPS',
  'EDIT_TAGS',
  'EDIT_OWNERS',
  'EDIT_METADATA',
  'EDIT_STRUCTURE',
];
const steward = granting(STEWARD);

const BARE = 'lake.fin.bare';
const tag = (object, name) => ({ op: 'tag.assign', object, tag: name, values: [] });
const untag = (object, name) => ({ op: 'tag.unassign', object, tag: name });
const join = (group, name = 'bob') => ({ op: 'group.addMember', group, kind: 'user', name });
const leave = (group, name = 'ann') => ({ op: 'group.removeMember', group, kind: 'user', name });
const edit = (name, value) => ({ op: 'object.update', name, value });
const drop = (name) => ({ op: 'object.delete', name });
const table = (fullName, more = {}) => ({
  op: 'object.create',
  value: { type: 'TABLE', fullName, columns: [{ name: 'id' }], ...more },
});
const policy = (name, content, bindings = [{ tag: 'system_all' }]) => ({
  op: 'policy.create',
  value: { name, policyType: 'access_control', content, bindings },
});

/** Each write, where it takes MANAGE_GRANTS ('' is the metalake), and what the refusal gives as the cause. */
const WIDENING = [
  ['an allow starts to match a table', [tag(BARE, 'certified')], [`TABLE ${BARE}`], '"read_certified"'],
  [
    'an allow starts to match a schema and all in it',
    [tag('lake.hr', 'certified')],
    ['SCHEMA lake.hr'],
    '"read_certified"',
  ],
  ['an allow starts to match an empty schema', [tag('pond.led', 'certified')], ['SCHEMA pond.led'], '"read_certified"'],
  [
    'an allow for nobody, not yet in force, starts to match',
    [tag('lake.hr.denied', 'audit')],
    ['TABLE lake.hr.denied'],
    '"auditors_later"',
  ],
  [
    'a superseding mask starts to match a column',
    [tag('lake.fin.orders.mail', 'open')],
    ['TABLE lake.fin.orders'],
    '"soften"',
  ],
  [
    'a new table has a tag that opens it',
    [table('lake.fin.new', { tags: ['certified'] })],
    ['SCHEMA lake.fin'],
    '"read_certified"',
  ],
  [
    'a user joins the subjects of a later allow, without traversal',
    [join('auditors')],
    ['TABLE lake.hr.books'],
    '"auditors_later"',
  ],
  ['a disabled user does', [join('auditors', 'away')], ['TABLE lake.hr.books'], '"auditors_later"'],
  [
    'an object moves into a collection whose owners read it',
    [edit(BARE, { in: ['money'] })],
    [`TABLE ${BARE}`],
    '"domain_reads"',
  ],
  ['a user becomes an OWNER', [edit(BARE, { owners: [{ user: 'me' }] })], [`TABLE ${BARE}`], 'an OWNER'],
  ['a user joins a group that is an OWNER', [join('leads')], ['SCHEMA pond.led'], 'an OWNER'],
  ['a new table has an OWNER', [table('lake.fin.new', { owners: [{ user: 'me' }] })], ['SCHEMA lake.fin'], 'an OWNER'],
  ['a user comes out from under a denying grant', [leave('barred')], ['TABLE lake.hr.denied'], 'the role "barred"'],
  [
    'the group that carries it is deleted',
    [{ op: 'group.delete', name: 'barred' }],
    ['TABLE lake.hr.denied'],
    'the role "barred"',
  ],
  ['a table with a denying grant is dropped', [drop('lake.hr.denied')], ['TABLE lake.hr.denied'], 'the role "barred"'],
  ['a deny stops matching', [untag('lake.fin.held', 'embargo')], ['CATALOG lake'], '"no_embargo"'],
  ['a filter stops matching', [untag('lake.fin.regional', 'eu')], ['SCHEMA lake.fin'], '"eu_rows"'],
  ['a mask stops matching a column', [untag('lake.fin.orders.mail', 'pii')], [''], '"mask_pii"'],
  ['a user leaves the subjects of a deny', [leave('contractors')], ['CATALOG lake'], '"no_embargo"'],
  ['a user joins the exceptions of a mask', [join('privacy')], [''], '"mask_pii"'],
  ['a masked column is dropped', [drop('lake.fin.orders.mail')], [''], '"mask_pii"'],
  ['a restricted table is dropped', [drop('lake.fin.held')], ['CATALOG lake'], '"no_embargo"'],
  [
    'it is dropped and made again in one write',
    [drop('lake.fin.held'), table('lake.fin.held')],
    ['CATALOG lake'],
    '"no_embargo"',
  ],
  ['its schema is dropped', [drop('lake.fin')], [''], '"mask_pii"'],
  ['a user is enabled', [{ op: 'user.update', name: 'away', value: { enabled: true } }], ['CATALOG sea'], 'gain'],
  [
    'a broken filter is mended',
    [edit('lake.fin.regional', { columns: [{ name: 'id' }, { name: 'region' }] })],
    ['TABLE lake.fin.regional'],
    'gain permission to read tables',
  ],
  ['a user comes to hold a role', [join('analysts')], [''], 'the role "analyst"'],
  [
    'a user who holds one is renamed',
    [{ op: 'user.update', name: 'ann', value: { name: 'x' } }],
    [''],
    'the role "analyst"',
  ],
  [
    'two users swap names and places',
    [
      { op: 'user.update', name: 'bob', value: { name: '~' } },
      { op: 'user.update', name: 'away', value: { name: 'bob', enabled: true } },
      { op: 'user.update', name: '~', value: { name: 'away', enabled: false } },
      edit('sea', { owners: [{ user: 'away' }] }),
      edit('sea.own.t', { owners: [{ user: 'away' }] }),
    ],
    ['CATALOG sea'],
    'an OWNER',
  ],
];

describe.each(WIDENING)('when %s', (_title, changes, places, cause) => {
  const needs = places.map((place) => `MANAGE_GRANTS ${place}`.trim());

  it('it is refused, with the place and the cause, and can be proposed', () => {
    const { missing, proposable, refusal } = verdict(steward, changes);
    expect(missing.map(textOf)).toEqual(needs);
    expect(proposable).toBe(true);
    expect(refusal.join('\n')).toContain(cause);
    expect(refusal.join('\n')).toContain(
      `MANAGE_GRANTS on the ${missing[0].on.type.toLowerCase()} "${missing[0].on.name}"`,
    );
  });

  it('it passes with MANAGE_GRANTS there, or with the approval of one who has it', () => {
    expect(verdict(granting(needs, steward), changes).refusal).toEqual([]);
    expect(() => finish(authorize({ ...attempt(steward, changes), approver: callerIn(steward, 'pat') }))).not.toThrow();
  });
});

describe('a steward without MANAGE_GRANTS', () => {
  it.each([
    ['tag with a tag that no policy uses', [tag(BARE, 'plain')]],
    ['tag a column with what opens only tables', [tag(`${BARE}.id`, 'certified')]],
    ['tag outside the scope of the allow', [tag('sea.own.t', 'audit')]],
    ['tag for an allow that is disabled', [tag(BARE, 'audit')]],
    ['add a restriction', [tag(BARE, 'embargo'), tag(`${BARE}.id`, 'pii')]],
    ['take an allow away', [untag('lake.fin.gold', 'certified')]],
    ['put on and take off delegated tags', [tag(BARE, 'shared'), untag('lake.fin.hushed', 'secret')]],
    ['create a bare table', [table('lake.fin.new')]],
    ['create a table that has a restriction', [table('lake.fin.new', { columns: [{ name: 'x', tags: ['pii'] }] })]],
    ['drop a table that only an allow matches', [drop('lake.fin.gold')]],
    ['join a group that has nothing', [join('chess')]],
    ['join the subjects of a deny', [join('contractors')]],
    ['delete a user who is under a deny', [{ op: 'user.delete', name: 'ann' }]],
    ['create a user', [{ op: 'user.create', value: { name: 'new' } }]],
    ['rename a group', [{ op: 'group.update', name: 'contractors', value: { name: 'x' } }]],
    ['pass on an EDIT_* action that they have', [edit(BARE, { owners: [{ user: 'bob', type: 'DATA_STEWARD' }] })]],
  ])('can %s', (_title, changes) => {
    expect(verdict(steward, changes).refusal).toEqual([]);
  });

  it('cannot pass on an EDIT_* action that they lack', () => {
    const change = edit(BARE, { owners: [{ user: 'me', type: 'DATA_STEWARD' }] });
    expect(verdict(granting(['EDIT_OWNERS']), [change]).missing.map(textOf)).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
  });

  it('cannot hide another tag behind a delegated one', () => {
    expect(verdict(steward, [tag(BARE, 'shared'), tag(BARE, 'certified')]).authorized).toBe(false);
  });

  it('can create a table in a schema that is open already', () => {
    expect(verdict(apply(steward, [tag('lake.fin', 'certified')]), [table('lake.fin.new')]).refusal).toEqual([]);
  });

  it('cannot let anyone out of a restriction that matches nothing yet', () => {
    const before = apply(steward, [
      untag('lake.fin.held', 'embargo'),
      untag('lake.fin.hushed', 'secret'),
      untag('lake.fin.orders.mail', 'pii'),
    ]);
    const missing = (change) => verdict(before, [change]).missing.map(textOf);
    expect(missing(leave('contractors'))).toEqual(['MANAGE_GRANTS CATALOG lake']);
    expect(missing({ op: 'group.delete', name: 'contractors' })).toEqual(['MANAGE_GRANTS CATALOG lake']);
    expect(missing(join('privacy'))).toEqual(['MANAGE_GRANTS']);
    expect(missing(join('contractors'))).toEqual([]);
    expect(missing({ op: 'user.delete', name: 'ann' })).toEqual([]);
  });

  it('cannot join the subjects of an allow whose scope does not exist yet', () => {
    const scope = { catalog: 'lake', schema: 'soon', table: 't' };
    const before = apply(steward, [policy('p', { action: 'USE_MODEL', subjects: { groups: ['chess'] }, scope })]);
    expect(verdict(before, [join('chess')]).missing.map(textOf)).toEqual(['MANAGE_GRANTS CATALOG lake']);
  });

  it('cannot enable a user whose access starts later, or who has an administrative privilege', () => {
    const enable = [{ op: 'user.update', name: 'off', value: { enabled: true } }];
    const withUser = (roles) => [
      { op: 'user.create', value: { name: 'off', enabled: false, roles } },
      join('auditors', 'off'),
    ];
    const traverse = {
      op: 'role.create',
      value: { name: 'walk', grants: [{ type: 'CATALOG', fullName: 'lake', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] },
    };
    expect(verdict(apply(steward, [traverse, ...withUser(['walk'])]), enable).missing.map(textOf)).toEqual([
      'MANAGE_GRANTS TABLE lake.hr.books',
    ]);
    expect(verdict(apply(steward, withUser(['mine'])), enable).missing.map(textOf)).toEqual(['MANAGE_GRANTS']);
  });

  it('cannot move a collection into one whose owners read it', () => {
    const before = apply(steward, [edit(BARE, { in: ['theirs'] })]);
    const change = { op: 'collection.update', name: 'theirs', value: { in: ['money'] } };
    expect(verdict(before, [change]).missing.map(textOf)).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
  });

  it('cannot re-tag so that a mask which matches already starts to set another aside', () => {
    const valued = (object, value) => ({ ...tag(object, 'open'), values: [value] });
    const before = apply(steward, [
      { op: 'policy.bind', policy: 'soften', tag: 'open', selector: { type: 'TAG_VALUE', value: 'yes' } },
      valued('lake.fin', 'yes'),
      valued('lake.fin.orders', 'no'),
    ]);
    expect(verdict(before, [valued('lake.fin.orders', 'yes')]).missing.map(textOf)).toEqual([
      'MANAGE_GRANTS TABLE lake.fin.orders',
    ]);
  });

  it('cannot give anything to a synced group that is still empty, nor make another claim fill it', () => {
    const before = apply(steward, [{ op: 'group.update', name: 'chess', value: { synced: true } }]);
    const missing = (change) => verdict(before, [change]).missing.map(textOf);
    expect(missing({ op: 'group.addMember', group: 'auditors', kind: 'group', name: 'chess' })).toEqual([
      'MANAGE_GRANTS TABLE lake.hr.books',
    ]);
    expect(missing(edit(BARE, { owners: [{ group: 'chess' }] }))).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
    expect(missing({ op: 'group.update', name: 'chess', value: { name: 'everybody' } })).toEqual(['OWNER']);
    expect(missing({ op: 'group.update', name: 'leads', value: { synced: true } })).toContain('OWNER');
    expect(missing({ op: 'group.update', name: 'chess', value: { claimValue: 'everybody' } })).toEqual(['OWNER']);
    expect(missing({ op: 'group.update', name: 'leads', value: { claimValue: 'everybody' } })).toEqual(['OWNER']);
    expect(missing({ op: 'group.update', name: 'chess', value: { name: 'go', claimValue: 'chess' } })).toEqual([]);
    expect(missing(join('chess'))).toEqual([]);
  });

  it('cannot widen by a revert or a bundle', () => {
    const restricted = apply(steward, [tag(BARE, 'embargo')]);
    for (const changes of [
      revert(restricted, steward, restricted),
      [{ op: 'bundle.load', bundle: exportBundle(steward) }],
    ]) {
      expect(verdict(restricted, changes).missing.map(textOf)).toEqual(['MANAGE_GRANTS CATALOG lake']);
    }
  });
});

describe('one who manages grants in one schema', () => {
  const local = granting(['MANAGE_GRANTS SCHEMA lake.fin'], steward);
  const allow = policy('p', { action: 'SELECT_TABLE', role: 'analyst', scope: { catalog: 'lake', schema: 'fin' } });
  const grant = {
    op: 'grant.add',
    role: 'analyst',
    type: 'SCHEMA',
    fullName: 'lake.fin',
    effect: 'ALLOW',
    privileges: ['SELECT_TABLE'],
  };

  it('can open it up, and change its own filter, but cannot lift a central rule', () => {
    expect(verdict(local, [allow, grant, { op: 'policy.delete', name: 'eu_rows' }]).refusal).toEqual([]);
    expect(verdict(local, [untag('lake.fin.held', 'embargo')]).missing.map(textOf)).toEqual([
      'MANAGE_GRANTS CATALOG lake',
    ]);
  });

  it.each([
    ['a policy', allow],
    ['a grant', grant],
    ['a tag on the schema', tag('lake.fin', 'certified')],
  ])('cannot reach, by %s, a table on which that is denied', (_title, change) => {
    const before = granting([`!MANAGE_GRANTS TABLE ${BARE}`], local);
    expect(verdict(before, [change])).toMatchObject({ proposable: true, missing: [{ on: { name: BARE } }] });
  });

  it('cannot lift a central rule by a tag that also opens the schema', () => {
    const selector = {
      type: 'EXPRESSION',
      expression: {
        operator: 'ALL_OF',
        conditions: [{ attribute: 'effectiveTags.certified', operator: 'NOT_EXISTS' }],
      },
    };
    const before = apply(local, [{ op: 'policy.bind', policy: 'mask_pii', tag: 'pii', selector }]);
    expect(verdict(before, [tag('lake.fin', 'certified')]).missing.map(textOf)).toEqual(['MANAGE_GRANTS']);
  });

  it('cannot give a role that reaches where that is denied, even with it on the metalake', () => {
    const before = granting(['MANAGE_GRANTS', `!MANAGE_GRANTS TABLE ${BARE}`], steward);
    expect(verdict(before, [join('analysts')]).missing.map(textOf)).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
  });

  it('is among the approvers of what stays within it', () => {
    const approvers = (change) =>
      finish(assess(attempt(local, [change])))
        .approvers()
        .names();
    expect(approvers(tag(BARE, 'certified'))).toEqual(['me', 'pat', 'sam']);
    expect(approvers(tag('lake.hr.books', 'certified'))).toEqual(['pat', 'sam']);
  });
});

describe('an approval', () => {
  const approving =
    (state, approver, user = 'me') =>
    () =>
      finish(authorize({ ...attempt(state, [tag(BARE, 'certified')], user), approver: callerIn(state, approver) }));

  it('does not stand in for the first check', () => expect(approving(world, 'pat')).toThrow('APPLY_TAG'));
  it('must come from someone else', () => expect(approving(world, 'pat', 'pat')).toThrow('their own'));
  it('must come from one who has the authority', () => expect(approving(steward, 'bob')).toThrow('MANAGE_GRANTS'));
  it('must come from an enabled user', () => expect(approving(steward, 'away')).toThrow('enabled user'));
});

describe('under four eyes', () => {
  const watched = apply(world, [{ op: 'metalake.update', value: { fourEyes: true } }]);
  const content = (name, more) => {
    const { content } = exportBundle(world).policies.find((each) => each.name === name);
    return { op: 'policy.update', name, value: { content: { ...content, ...more } } };
  };

  it.each([
    ['opening a table', tag(BARE, 'certified')],
    ['giving a role', { op: 'role.give', role: 'unused', kind: 'user', name: 'bob' }],
    [
      'an administrative privilege',
      { op: 'grant.add', role: 'analyst', type: 'TAG', fullName: 'pii', effect: 'ALLOW', privileges: ['APPLY_TAG'] },
    ],
    ['a new owner', join('deputies')],
    ['another mask', content('mask_pii', { mask: 'LAST_4' })],
    ['another filter', content('eu_rows', { filter: 'id > 0' })],
    ['an allow that starts sooner', content('auditors_later', { validFrom: '2029-01-01T00:00:00Z' })],
    ['a deny that ends', content('no_embargo', { validUntil: '2029-01-01T00:00:00Z' })],
    ['delegating a tag', { op: 'tag.update', name: 'certified', value: { delegated: true } }],
    [
      'an allow on a delegated tag that nothing has yet',
      policy('p', { action: 'SELECT_TABLE', role: 'analyst' }, [{ tag: 'shared' }]),
    ],
    ['giving a user the name of the administrator', { op: 'user.update', name: 'me', value: { name: 'admin' } }],
    ['a synced group', { op: 'group.update', name: 'chess', value: { synced: true, claimValue: '/all' } }],
    ['turning it off', { op: 'metalake.update', value: { fourEyes: null } }],
  ])('an owner needs a second person for %s', (_title, change) => {
    expect(verdict(world, [change], 'pat').authorized).toBe(true);
    expect(verdict(watched, [change], 'pat')).toMatchObject({ authorized: false, proposable: true, missing: [] });
    expect(() =>
      finish(authorize({ ...attempt(watched, [change], 'pat'), approver: callerIn(watched, 'sam') })),
    ).not.toThrow();
  });

  it.each([
    ['restricting', tag(BARE, 'embargo')],
    ['a comment on a policy', { op: 'policy.update', name: 'mask_pii', value: { comment: 'x' } }],
    ['an allow that starts later', content('auditors_later', { validFrom: '2031-01-01T00:00:00Z' })],
    ['passing on an EDIT_* action', edit(BARE, { owners: [{ user: 'bob', type: 'DATA_STEWARD' }] })],
  ])('an owner needs nobody for %s', (_title, change) => {
    expect(verdict(watched, [change], 'pat').refusal).toEqual([]);
  });

  it('two owners must remain, and it cannot be turned on with one', () => {
    const alone = { op: 'user.update', name: 'sam', value: { enabled: false } };
    expect(verdict(watched, [alone], 'pat').refusal[0]).toContain('two people');
    expect(verdict(world, [alone, { op: 'metalake.update', value: { fourEyes: true } }], 'pat').refusal[0]).toContain(
      'two people',
    );
  });
});
