import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stateOf } from '../../../test/load';
import { NOW } from '../../../test/random-world';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { DAY_MS } from '../../model/time';
import { answer } from '../console';

const sample = await stateOf(readFileSync('public/sample-company.yaml', 'utf8'));
const owner = contextOf(sample);
const names = async (asked, context = owner) =>
  (await answer(context, 'policies', asked)).items.map(({ definition }) => definition.name);

test.each([
  ['marketer', ['redact_email_for_marketing']],
  ['sensitivity=restricted deny everyone', ['deny_restricted']],
  ['pii redacted', ['redact_email_for_marketing']],
  ['technical owner', ['owners_edit_tags']],
  ['expired', ['black_friday_war_room']],
])('a search for %s finds what the row shows', async (q, found) => expect(await names({ q })).toEqual(found));

test('the list is filtered by tag, also one that only a condition names, and by subject or exception', async () => {
  expect(await names({ tag: 'layer' })).toEqual(['analyst_read_certified_marts', 'engineers_work_on_raw']);
  expect(await names({ subject: { kind: 'role', name: 'controller' } })).toEqual([
    'deny_restricted',
    'initials_for_analysis',
    'nullify_identifiers',
  ]);
  const glens = await names({ subject: { kind: 'user', name: 'glen.armstrong' }, type: 'system_row_filter' });
  expect(glens).toEqual(['hide_erased_customers', 'own_regions']);
  expect(await names({ tag: 'nowhere' })).toEqual([]);
});

test('the list sorts and filters by the reach that its rows show, and what has none comes last', async () => {
  for (const of of ['objects', 'people']) {
    const policies = await names({ sort: of, desc: true });
    const rows = await answer(owner, 'policyReaches', { policies });
    const sizes = rows.map((row) => (of === 'people' ? row.people : row.objects + row.columns));
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect(policies.slice(0, rows.length)).toEqual(rows.map(({ name }) => name));
    expect(await names({ reach: { of, atLeast: 10 } })).toHaveLength(sizes.filter((size) => size >= 10).length);
  }
  expect(await names({ reach: 'none' })).toEqual(['black_friday_war_room']);
});

test('the list sorts and filters by the last change, and a draft’s edit has none', async () => {
  const edited = sample.policies.byName.get('own_regions').id;
  const audit = (id) => ({
    creator: 'bob',
    createTime: new Date(NOW - 100 * DAY_MS).toJSON(),
    ...(id === edited && { lastModifier: 'ann', lastModifiedTime: new Date(NOW - DAY_MS).toJSON() }),
  });
  const context = contextOf(sample);
  context.requester.store.history.audits = async (_, ids) => new Map(ids.map((id) => [id, audit(id)]));
  expect((await names({ sort: 'changed', desc: true }, context))[0]).toBe('own_regions');
  expect(await names({ changed: { days: 7, within: true } }, context)).toEqual(['own_regions']);
  expect(await names({ changed: { days: 90, within: false } }, context)).not.toContain('own_regions');
  expect(await names({ changedBy: 'ann' }, context)).toEqual(['own_regions']);

  const state = apply(sample, [{ op: 'policy.update', name: 'own_regions', value: { comment: 'Drafted' } }]);
  expect((await answer({ ...context, state }, 'policies', { q: 'Drafted' })).items[0].lastChange).toBeUndefined();
});
