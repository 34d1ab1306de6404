import { expect, test } from 'vitest';
import { stateOf } from '../../test/load';
import { check } from '.';

const policy = (group, filter) =>
  `{name: ${group}_rows, policyType: system_row_filter, content: {filter: "${filter}", subjects: {groups: [${group}]}}, bindings: [{tag: by_unit}]}`;

async function decisionUnder(one, other) {
  const state = await stateOf(`
version: 1
metalake: x
users: [{name: ana, roles: [staff]}]
groups: [{name: audit, users: [ana]}, {name: tax, users: [ana]}]
roles: [{name: staff, grants: [{type: CATALOG, fullName: c, allow: [USE_CATALOG, USE_SCHEMA, SELECT_TABLE]}]}]
tags: [{name: by_unit}]
objects: [{type: TABLE, fullName: c.s.t, tags: [by_unit], columns: [{name: unit}]}]
policies: [${policy('audit', one)}, ${policy('tax', other)}]`);
  return check(state, { user: 'ana', action: 'SELECT_TABLE', object: 'c.s.t', at: 0 });
}

test.each([
  ["unit = 'Audit'", "unit='Audit'"],
  ['unit = current_user', 'UNIT = SESSION_USER()'],
  ["unit IN ('a')", "unit = ANY (ARRAY['a'])"],
])('%s and %s are one filter', async (one, other) => {
  const { reason, filter } = await decisionUnder(one, other);
  expect(reason).toBe('ALLOWED');
  expect([one, other]).toContain(filter);
});

test('the letter case of a value makes another filter', async () => {
  expect(await decisionUnder("unit = 'Audit'", "unit = 'audit'")).toMatchObject({ reason: 'AMBIGUOUS_FILTER' });
});
