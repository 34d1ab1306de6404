import { describe, expect, it } from 'vitest';
import { forWorldsOf } from '../../../test/for-worlds';
import { stateOf } from '../../../test/load';
import { attributeWorld, NOW, randomWorld } from '../../../test/random-world';
import { LEAVES } from '../../../test/reference';
import { contextOf } from '../../../test/views';
import { explanationLines } from '../../cli/text/decision';
import { check, engineOf, explain } from '../../engine';
import { answer } from '../console';

const ask = (state, view, params = {}) => answer(contextOf(state), view, params);

const restriction = (name, policyType, content, tag) => ({ name, policyType, content, bindings: [{ tag }] });
const state = await stateOf({
  version: 1,
  metalake: 'm',
  users: ['ann', 'bob', 'cy', 'di'].map((name) => ({ name, roles: ['staff'] })),
  roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }] }],
  tags: [{ name: 'pii' }, { name: 'regional' }],
  objects: [
    {
      type: 'TABLE',
      fullName: 'c.s.t',
      tags: ['regional'],
      columns: [{ name: 'id' }, { name: 'mail', tags: ['pii'] }],
    },
  ],
  policies: [
    restriction('few_rows', 'system_row_filter', { subjects: { users: ['ann', 'bob'] }, filter: 'id < 9' }, 'regional'),
    restriction('no_mail', 'system_column_mask', { subjects: { users: ['bob'] }, mask: 'NULLIFY' }, 'pii'),
    restriction(
      'hide',
      'system_access_control',
      { subjects: { users: ['cy'] }, effect: 'DENY', actions: ['SELECT_TABLE'] },
      'pii',
    ),
  ],
});

describe('a column', () => {
  it('is read in clear under a row filter, as the Overview counts it', async () => {
    const { counts, rows, readsColumn } = await ask(state, 'objectAccess', { object: 'c.s.t.mail' });
    expect(counts).toEqual({ allowed: 2, limited: 1, denied: 1, conflict: 0, none: 0 });
    expect(readsColumn).toBe(true);
    expect(rows.items.map(({ ref, status, column, filtered }) => [ref.name, status, column, filtered])).toEqual([
      ['ann', 'allowed', 'CLEAR', true],
      ['di', 'allowed', 'CLEAR', false],
      ['bob', 'limited', 'MASKED', true],
      ['cy', 'denied', 'HIDDEN', false],
    ]);
    expect(await ask(state, 'explanation', { user: 'ann', object: 'c.s.t.mail' })).toMatchObject({
      status: 'allowed',
      pin: { name: 'ann may read c.s.t.mail' },
    });
  });

  it('is hidden by a deny on its tag, which is not said to deny the table', async () => {
    const request = { user: 'cy', action: 'SELECT_TABLE', at: NOW };
    expect(explain(state, { ...request, object: 'c.s.t.mail' }).explanation.summary).toBe(
      'This column is hidden by policy hide. The rest of its table stays readable.',
    );
    const ofTable = { ...request, object: 'c.s.t' };
    const text = explanationLines(ofTable, explain(state, ofTable)).join('\n');
    expect(text).toContain('policy hide hides the column');
    expect(text).not.toContain('denies');
  });
});

it("a group's cell counts its people as well as its objects, on random worlds", async () => {
  let partly = 0;
  await forWorldsOf(randomWorld)(25, async ({ world, state, seed }) => {
    const { rows, columns, cells } = await ask(state, 'grid', { by: 'group' });
    for (const [down, group] of rows.items.entries()) {
      const members = (await ask(state, 'grid', { by: 'user', group: group.name })).rows.items;
      for (const [across, catalog] of columns.items.entries()) {
        const leaves = world.objects.filter(({ type, fullName }) => LEAVES[type] && fullName.startsWith(catalog.name));
        const reads = (user, { type, fullName }) =>
          check(state, { user: user.name, action: LEAVES[type][0], object: fullName, at: NOW }).allowed;
        const people = members.filter((user) => leaves.some((leaf) => reads(user, leaf))).length;
        const allowed = leaves.filter((leaf) => members.some((user) => reads(user, leaf))).length;
        expect(catalog.size, seed).toBe(leaves.length);
        if (leaves.length > 0) expect(cells[across][down], seed).toMatchObject({ people, allowed });
        if (people > 0 && people < members.length) partly++;
      }
    }
  });
  expect(partly).toBeGreaterThan(0);
});

it("an attribute's rows hold those who have each value, and first those who have none, on random worlds", async () => {
  let seen = 0;
  await forWorldsOf(attributeWorld)(10, async ({ state, seed }) => {
    const { attribute, rows } = await ask(state, 'grid', { by: 'attribute' });
    const { people } = engineOf(state);
    for (const { name: value, size } of rows.items) {
      const expected = [...state.users.byName.keys()].filter((user) => {
        const values = people.named(user).valuesOf(attribute);
        return value === '' ? values.length === 0 : values.includes(value);
      });
      const members = (await ask(state, 'grid', { by: 'user', attribute, value })).rows.items;
      expect(members.map(({ name }) => name).sort(), seed).toEqual(expected.sort());
      expect(size, seed).toBe(expected.length);
      if (value === '') seen++;
    }
  });
  expect(seen).toBeGreaterThan(0);
});
