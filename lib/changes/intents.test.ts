import { expect, test } from 'vitest';
import { twoCatalogs } from '../../test/load';
import { NOW } from '../../test/random-world';
import { callerNamed, rightsNamed } from '../../test/views';
import { finish } from '../engine';
import { PRIVILEGES } from '../model/vocabulary';
import { apply, assess } from '.';
import { Intent, lacksFor } from './intents';

const base = await twoCatalogs();
const LEADS = 'sales.eu.leads';
const comment = { comment: 'Changed' };
const entity = (kind, name, created = {}) => [
  [{ to: `${kind}.create` }, { op: `${kind}.create`, value: { name: 'new', ...created } }],
  [
    { to: `${kind}.update`, name },
    { op: `${kind}.update`, name, value: comment },
  ],
  [
    { to: `${kind}.delete`, name },
    { op: `${kind}.delete`, name },
  ],
];

/** Each intent with the least write that it leads to. */
const WRITES = [
  ...entity('user', 'bob'),
  ...entity('group', 'platform'),
  ...entity('role', 'payroll'),
  ...entity('tag', 'note'),
  ...entity('policy', 'eu_rows', { policyType: 'custom' }),
  ...entity('collection', 'revenue', { type: 'DOMAIN' }),
  [{ to: 'role.give' }, { op: 'role.give', role: 'payroll', kind: 'user', name: 'bob' }],
  [
    { to: 'grant.add', name: LEADS },
    { op: 'grant.add', role: 'payroll', type: 'TABLE', fullName: LEADS, effect: 'DENY', privileges: ['SELECT_TABLE'] },
  ],
  [
    { to: 'tag.assign', name: LEADS, tag: 'note' },
    { op: 'tag.assign', object: LEADS, tag: 'note', values: [] },
  ],
  [
    { to: 'object.create', name: 'sales.eu' },
    { op: 'object.create', value: { type: 'TABLE', fullName: 'sales.eu.t' } },
  ],
  [
    { to: 'object.owners', name: LEADS },
    { op: 'object.update', name: LEADS, value: { owners: [{ user: 'manny', type: 'X' }] } },
  ],
  [
    { to: 'object.delete', name: LEADS },
    { op: 'object.delete', name: LEADS },
  ],
  [
    { to: 'object.update', name: LEADS },
    ...[comment, { owners: [{ user: 'bob' }] }, { columns: [] }].map((value) => ({
      op: 'object.update',
      name: LEADS,
      value,
    })),
  ],
  [{ to: 'check.update' }, { op: 'test.delete', name: 'bob reads no leads' }],
  [
    { to: 'metalake.update' },
    ...[comment, { owners: [{ user: 'olga' }, { user: 'bob', type: 'X' }] }].map((value) => ({
      op: 'metalake.update',
      value,
    })),
  ],
  [{ to: 'metalake.own' }, { op: 'metalake.update', value: { name: 'other' } }],
];

test('a control is open to just those whom the first check lets make its least write', () => {
  expect(Intent.shape.to.options.filter((to) => !WRITES.some(([intent]) => intent.to === to))).toEqual(['bundle.load']);
  // Besides the delegates that there are, one for each privilege, and one for all but each.
  const holders = PRIVILEGES.flatMap((privilege) => [
    [privilege, [privilege]],
    [`all but ${privilege}`, PRIVILEGES.filter((other) => other !== privilege)],
  ]);
  const before = apply(
    base,
    holders.flatMap(([name, allow]) => [
      { op: 'role.create', value: { name, grants: [{ type: 'METALAKE', allow }] } },
      { op: 'user.create', value: { name, roles: [name] } },
    ]),
  );
  for (const [intent, ...changes] of WRITES) {
    const assessments = changes.map((change) => finish(assess({ before, after: apply(before, [change]), at: NOW })));
    for (const name of before.users.byName.keys()) {
      const passes = assessments.some((each) => each.missingFor(callerNamed(before, name)).privileges.length === 0);
      expect(finish(lacksFor(rightsNamed(before, name), intent)).length === 0, `${name}: ${intent.to}`).toBe(passes);
    }
  }
});

test('a write that has no place yet takes its privilege anywhere', () => {
  const lacks = (name, intent) => finish(lacksFor(rightsNamed(base, name), intent));
  expect(lacks('tess', { to: 'tag.assign' })).toEqual([]);
  expect(lacks('manny', { to: 'grant.add' })).toEqual([]);
  expect(lacks('paula', { to: 'tag.assign' })).toMatchObject([
    { privilege: 'EDIT_TAGS', anywhere: true },
    { privilege: 'APPLY_TAG', anywhere: true },
  ]);
  expect(lacks('tess', { to: 'tag.assign', name: 'hr.pay.salaries.email' })).toMatchObject([
    { privilege: 'EDIT_TAGS', on: { type: 'TABLE', name: 'hr.pay.salaries' } },
  ]);
});
