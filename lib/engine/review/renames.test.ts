import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, only, smallWorld } from '../../../test/small-world';
import { apply } from '../../changes';
import { finish, review } from '..';

const columns = [{ name: 'id' }, { name: 'mail', tags: ['pii=email'] }];
const traversal = { type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] };
const state = await smallWorld({
  objects: {
    'c.s': ['open'],
    'c.closed': [],
    'c.s.people': { tags: ['level'], columns },
    'c.s.spare': { columns: [{ name: 'id' }] },
    'c.s.v': { type: 'VIEW', reads: [{ object: 'c.s.people', columns: ['mail'] }], columns: [{ name: 'address' }] },
  },
  users: [
    { name: 'ann', roles: ['staff'] },
    { name: 'bob', roles: ['staff', 'barred'] },
  ],
  roles: [
    { name: 'staff', grants: [traversal] },
    { name: 'barred', grants: [{ type: 'TABLE', fullName: 'c.s.people', deny: ['SELECT_TABLE'] }] },
  ],
  policies: [
    allow('read', 'open', { action: undefined, actions: ['SELECT_TABLE', 'SELECT_VIEW'] }),
    filter('rows', 'level', { scope: { catalog: 'c', schema: 's', table: 'people' } }),
    mask('hash', 'pii=email'),
    deny('nobody', 'pii=secret', only('bob')),
  ],
  tests: [
    { name: 'hashed', user: 'ann', action: 'SELECT_TABLE', object: 'c.s.people', expect: { masks: { mail: 'HASH' } } },
  ],
  guardrails: [{ name: 'rail', tag: 'pii', value: 'email', scope: { catalog: 'c', schema: 's' }, except: {} }],
});

const reviewFrom = (from, ...changes) =>
  JSON.parse(JSON.stringify(finish(review({ state: from, at: NOW }, { state: apply(from, changes), at: NOW }))));
const reviewOf = (...changes) => reviewFrom(state, ...changes);
const rename = (name, to) => ({ op: 'object.rename', name, to });
const untag = (object) => ({ op: 'tag.unassign', object, tag: 'pii' });
const violationsOn = ({ broken }) =>
  broken.flatMap(({ violations }) => violations.map(({ object, users }) => `${users} ${object}`));

describe('a rename', () => {
  test.each([
    ['a table', [rename('c.s.people', 'c.s.persons')]],
    ['a masked column', [rename('c.s.people.mail', 'c.s.people.email')]],
    ['both', [rename('c.s.people', 'c.s.persons'), rename('c.s.persons.mail', 'c.s.persons.email')]],
    [
      'two tables to each other',
      [rename('c.s.people', 'c.s.x'), rename('c.s.spare', 'c.s.people'), rename('c.s.x', 'c.s.spare')],
    ],
    ['a user', [{ op: 'user.update', name: 'bob', value: { name: 'rob' } }]],
  ])('of %s changes nothing, not even the findings', (_what, changes) => {
    expect(reviewOf(...changes)).toMatchObject({
      headline: "Nobody's access changes",
      plan: { changes: [] },
      risks: [],
      newColumns: [],
      findings: { appear: [], go: [] },
      broken: [],
    });
  });

  test('into another schema loses what that one does not give, under the new name', () => {
    const { plan, broken } = reviewOf(rename('c.s.people', 'c.closed.people'));
    expect(plan.changes).toEqual([
      { kind: 'LOST', action: 'SELECT_TABLE', users: ['ann'], objects: ['c.closed.people'] },
    ]);
    expect(broken).toMatchObject([{ kind: 'test', name: 'hashed' }]);
  });

  test('of a column that a filter names breaks the filter', () => {
    const { plan, findings } = reviewOf(rename('c.s.people.id', 'c.s.people.key'));
    expect(plan.summary).toEqual({ gained: 0, lost: 1, changed: 0 });
    expect(findings.appear).toMatchObject([{ kind: 'BROKEN_FILTER', objects: ['c.s.people'] }]);
  });

  test('onto the name of a dropped table names no user, object and action twice', () => {
    const drop = { op: 'object.delete', name: 'c.s.spare' };
    const { plan } = reviewOf(drop, rename('c.s.people.id', 'c.s.people.key'), rename('c.s.people', 'c.s.spare'));
    expect(plan.changes.flatMap(({ kind, users, objects }) => `${kind} ${users} ${objects}`)).toEqual([
      'LOST ann c.s.spare',
      'LOST bob c.s.spare',
    ]);
  });
});

describe('a guardrail', () => {
  test.each([
    ['untagging', [untag('c.s.people.mail')], 'c.s.people.mail'],
    [
      'another value',
      [untag('c.s.people.mail'), { op: 'tag.assign', object: 'c.s.people.mail', tag: 'pii', values: ['x'] }],
      'c.s.people.mail',
    ],
    ['a rename and untagging', [rename('c.s.people.mail', 'c.s.people.m'), untag('c.s.people.m')], 'c.s.people.m'],
    ['unlisting the columns', [{ op: 'object.update', name: 'c.s.people', value: { columns: [] } }], 'c.s.people'],
    [
      'deleting the tag with all that names it',
      [
        { op: 'guardrail.delete', name: 'rail' },
        ...['hash', 'nobody'].map((name) => ({ op: 'policy.delete', name })),
        { op: 'tag.delete', name: 'pii' },
      ],
      'c.s.people.mail',
    ],
  ])('is not passed by %s', (_how, changes, object) => {
    expect(violationsOn(reviewOf(...changes))).toContain(`ann ${object}`);
  });

  test('is not passed by a move out of its scope', () => {
    const scoped = {
      op: 'policy.update',
      name: 'hash',
      value: mask('hash', 'pii=email', { scope: { catalog: 'c', schema: 's' } }),
    };
    const from = apply(state, [scoped, { op: 'tag.assign', object: 'c.closed', tag: 'open', values: [] }]);
    expect(violationsOn(reviewFrom(from, rename('c.s.people', 'c.closed.people')))).toContain(
      'ann c.closed.people.mail',
    );
  });

  test('is broken by a view that gives a guarded column to someone who cannot read its table', () => {
    const exempt = { op: 'policy.update', name: 'hash', value: mask('hash', 'pii=email', only('ann')) };
    const from = apply(state, [{ op: 'policy.delete', name: 'rows' }]);
    expect(violationsOn(reviewFrom(from, exempt))).toEqual(['bob c.s.v']);
    expect(violationsOn(reviewFrom(from, untag('c.s.people.mail')))).toEqual(['ann c.s.people.mail', 'ann,bob c.s.v']);
  });

  test('holds for a view that a person has reviewed', () => {
    const reviewed = ['rows', 'hash'].map((policy) => ({ policy, source: 'c.s.people' }));
    const { plan, broken } = reviewOf({ op: 'object.update', name: 'c.s.v', value: { reviewed } });
    expect([plan.summary.gained, broken]).toEqual([2, []]);
  });
});

test('a plan says which new columns become readable in clear, and for whom', () => {
  const added = [...columns, { name: 'note' }, { name: 'second_mail', tags: ['pii=email'] }];
  const { headline, newColumns } = reviewOf({ op: 'object.update', name: 'c.s.people', value: { columns: added } });
  expect(newColumns).toEqual([{ object: 'c.s.people.note', users: ['ann'] }]);
  expect(headline).toBe('1 new column becomes readable for 1 person, 1 person sees 1 table differently');
});
