import { expect, test } from 'vitest';
import { seeds } from '../../../test/effort';
import { caseState, stateOf } from '../../../test/load';
import { randomDraft } from '../../../test/random-draft';
import { dice, NOW, randomWorld } from '../../../test/random-world';
import { bruteForcePlan } from '../../../test/reference';
import { contextOf } from '../../../test/views';
import { answer } from '../console';
import { apply } from '../../changes';
import { rebase } from '../../changes/draft';

const source = { draft: 1 };
const askerFor =
  (live, state) =>
  (view, params = {}) =>
    answer({ ...contextOf(live), draft: async () => ({ state, version: 1 }) }, view, { source, ...params });

async function everyRow(ask, view, params) {
  const rows = [];
  for (let page = 1, total = 1; rows.length < total; page++) {
    const answered = await ask(view, { ...params, page });
    rows.push(...answered.items);
    total = answered.total;
  }
  return rows;
}

test('paging through a plan gives each of its changes once, and its groups and schemas leave nobody out', async () => {
  let longest = 0;
  for (const seed of seeds(40)) {
    const d = dice(seed);
    const world = randomWorld(d);
    const live = await stateOf(world);
    const draft = await randomDraft(d, world, live);
    const ask = askerFor(live, rebase(live, draft.steps).state);
    const expected = bruteForcePlan(world, draft.world, NOW);
    longest = Math.max(longest, expected.length);

    const lines = async (params) => {
      const pairs = [
        ...(await everyRow(ask, 'planPairs', params)),
        ...(await everyRow(ask, 'planPairs', { ...params, stewardship: true })),
      ];
      return pairs.map(({ kind, action, user, object }) => `${kind} ${action} ${user} ${object.name}`);
    };
    expect((await lines({})).sort(), `seed ${seed}`).toEqual(expected);
    for (const by of ['group', 'role', 'schema']) {
      const reached = new Set();
      for (const { ref } of [
        ...(await everyRow(ask, 'planFacet', { by })),
        ...(await everyRow(ask, 'planFacet', { by, stewardship: true })),
      ]) {
        for (const line of await lines(by === 'schema' ? { where: ref.name } : { who: ref })) reached.add(line);
      }
      expect([...reached].sort(), `seed ${seed} by ${by}`).toEqual(expected);
    }
  }
  expect(longest).toBeGreaterThan(45);
});

test('a plan’s token stays while live moves on beside it, and changes with the plan', async () => {
  const certify = [{ op: 'tag.assign', object: 'lakehouse.finance.secrets', tag: 'certified', values: [] }];
  const first = await caseState('certified-finance');
  const tokenAfter = async (changes) => {
    const live = apply(first, changes);
    return (await askerFor(live, apply(live, certify))('planSummary')).token;
  };
  expect(await tokenAfter([{ op: 'user.create', value: { name: 'aaron' } }])).toBe(await tokenAfter([]));
  expect(await tokenAfter([{ op: 'role.give', role: 'analyst', kind: 'user', name: 'bob' }])).not.toBe(
    await tokenAfter([]),
  );
});

test('what is edited is told field by field', async () => {
  const live = await caseState('denies');
  const state = apply(live, [
    { op: 'tag.assign', object: 'lakehouse.sales.leads', tag: 'sensitivity', values: ['public'] },
    { op: 'role.give', role: 'auditor', kind: 'user', name: 'alice' },
  ]);
  expect((await askerFor(live, state)('planEdits')).items).toEqual([
    { kind: 'user', name: 'alice', verb: 'changed', fields: [{ field: 'roles', is: 'auditor' }] },
    {
      kind: 'object',
      name: 'lakehouse.sales.leads',
      verb: 'changed',
      fields: [{ field: 'tags', was: 'sensitivity=internal', is: 'sensitivity=public' }],
    },
  ]);
});

test('the future lists each coming start and end, with what it does', async () => {
  const { items } = await answer(contextOf(await caseState('denies')), 'future', {});
  expect(items).toMatchObject([
    {
      moment: Date.parse('2027-01-01'),
      starts: ['rates_open_in_2027'],
      ends: [],
      headline: '3 people gain read on 1 table',
    },
    {
      moment: Date.parse('2028-01-01'),
      starts: [],
      ends: ['rates_open_in_2027'],
      headline: '3 people lose read on 1 table',
    },
  ]);
});

test('a finding that stays in part is said to shrink, not to go', async () => {
  const live = await caseState('filters-and-masks');
  const state = apply(live, [{ op: 'tag.unassign', object: 'lakehouse.crm.notes', tag: 'regional' }]);
  const { items } = await askerFor(live, state)('planFindings');
  expect(items.map(({ kind, shift }) => `${kind} ${shift}`)).toEqual([
    'AMBIGUOUS_FILTER Shrinks',
    'BROKEN_FILTER Goes',
    'BROKEN_FILTER Goes',
  ]);
});

test('a step that changes no decision still changes the token', async () => {
  const state = await caseState('denies');
  const tokenAt = async (version) =>
    (await answer({ ...contextOf(state), draft: async () => ({ state, version }) }, 'planSummary', { source })).token;
  expect(await tokenAt(2)).not.toBe(await tokenAt(1));
});

test('a mask that is set to end later breaks a guardrail now, and the plan names the date', async () => {
  const guardrail = { name: 'no pii', tag: 'classification', value: 'pii' };
  const live = apply(await caseState('filters-and-masks'), [{ op: 'guardrail.create', value: guardrail }]);
  const content = { mask: 'HASH', subjects: { everyone: true }, validUntil: '2027-01-01' };
  const ask = askerFor(live, apply(live, [{ op: 'policy.update', name: 'hash_pii', value: { content } }]));
  expect(await ask('planSummary')).toMatchObject({ data: [], broken: 1, later: [Date.parse('2027-01-01')] });
  expect((await ask('planBroken')).items[0].sentence).toMatch(/^From 2027-01-01T00:00:00Z: /);
});

test('removing a test is flagged, and reordering a list is no edit', async () => {
  const live = await caseState('denies');
  const ask = askerFor(
    live,
    apply(live, [
      { op: 'test.delete', name: 'which ends' },
      { op: 'user.update', name: 'carl', value: { roles: ['contractor', 'analyst'] } },
    ]),
  );
  expect((await ask('planSummary')).checksEdited).toBe(1);
  expect((await ask('planEdits')).items.map(({ kind, verb }) => `${kind} ${verb}`)).toEqual(['test deleted']);
});
