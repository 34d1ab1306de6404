import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, only, smallWorld } from '../../../test/small-world';
import { apply } from '../../changes';
import { LIMITS } from '../../model/limits';
import { allFindings, check, engineOf, explain, findingSentence, finish, plan, tableVerdicts, whatCan } from '..';

const people = { columns: [{ name: 'id' }, { name: 'mail', tags: ['pii'] }] };
const view = (reads, fields = {}) => ({
  type: 'VIEW',
  columns: [{ name: 'id' }],
  reads: reads.map((source) => (typeof source === 'string' ? { object: source } : source)),
  ...fields,
});
const viewsForAll = allow('views', 'system_all', { action: 'SELECT_VIEW' });
const worldOf = (objects, ...policies) => smallWorld({ objects, policies: [viewsForAll, ...policies] });
const asked = (object, user = 'ann') => ({ user, action: 'SELECT_VIEW', object, at: NOW });
const reasonOf = (state, object, user?) => check(state, asked(object, user)).reason;
const findingsOf = (state, kind) => finish(allFindings(state, NOW)).filter((finding) => finding.kind === kind);

describe('a view', () => {
  test('is explained by the restriction, its column, the chain of views and what a review cleared', async () => {
    const state = await worldOf(
      {
        'c.s.people': { ...people, tags: ['level'] },
        'c.s.inner': view(['c.s.people'], { reviewed: [{ policy: 'rows', source: 'c.s.people' }] }),
        'd.s.outer': view(['c.s.inner']),
      },
      filter('rows', 'level'),
      mask('hash', 'pii', only('ann')),
    );
    const { summary, sources, nearMisses } = explain(state, asked('d.s.outer')).explanation;
    expect(summary).toBe('This view reads c.s.people.mail through c.s.inner, which policy hash masks for ann.');
    const through = ['d.s.outer', 'c.s.inner'];
    expect(sources).toMatchObject([
      {
        source: { type: 'COLUMN', name: 'c.s.people.mail' },
        through,
        step: { policy: 'hash', tags: [{ tag: 'pii' }] },
      },
      { source: { type: 'TABLE', name: 'c.s.people' }, through, step: { policy: 'rows' }, clearedBy: 'REVIEWED' },
    ]);
    expect(nearMisses).toEqual([]);
    expect(reasonOf(state, 'd.s.outer', 'bob')).toBe('ALLOWED');
    expect(findingsOf(state, 'RESTRICTED_SOURCE').map(findingSentence)).toEqual([
      'These views would show what hash keeps from these people, so reading them is refused.',
    ]);
  });

  test('is cleared of a filter only by the same policy, and of one policy only by its own review', async () => {
    const objects = {
      'c.s.people': { ...people, tags: ['level'] },
      'c.s.same': view(['c.s.people'], { tags: ['level'] }),
      'c.s.alike': view(['c.s.people'], { tags: ['open'] }),
    };
    const state = await worldOf(objects, filter('rows', 'level'), filter('alike', 'open'));
    expect([reasonOf(state, 'c.s.same'), reasonOf(state, 'c.s.alike')]).toEqual(['ALLOWED', 'RESTRICTED_SOURCE']);

    const reviewed = [{ policy: 'for_ann', source: 'c.s.people.mail' }];
    const policyGroup = ['ann', 'bob'].map((user) => mask(`for_${user}`, 'pii', only(user)));
    const parted = await worldOf({ 'c.s.people': people, 'c.s.v': view(['c.s.people'], { reviewed }) }, ...policyGroup);
    expect([reasonOf(parted, 'c.s.v'), reasonOf(parted, 'c.s.v', 'bob')]).toEqual(['ALLOWED', 'RESTRICTED_SOURCE']);
  });

  test('that names a column which its source does not list keeps a policy on untagged columns alive', async () => {
    const expression = { operator: 'ALL_OF', conditions: [{ attribute: 'effectiveTags.pii', operator: 'NOT_EXISTS' }] };
    const untagged = {
      ...mask('untagged', 'level', { scope: { catalog: 'c' } }),
      bindings: [{ tag: 'level', selector: { type: 'EXPRESSION', expression } }],
    };
    const objects = { 'c.s.t': { tags: ['level'], columns: [{ name: 'mail', tags: ['pii'] }] } };
    const state = await worldOf({ ...objects, 'd.s.v': view([{ object: 'c.s.t', columns: ['other'] }]) }, untagged);
    expect(reasonOf(state, 'd.s.v')).toBe('RESTRICTED_SOURCE');
    expect(
      [...findingsOf(state, 'DEAD_POLICY'), ...findingsOf(state, 'REDUNDANT')].flatMap(({ policies }) => policies),
    ).not.toContain('untagged');
    expect(finish(plan(state, apply(state, [{ op: 'policy.delete', name: 'untagged' }]), NOW)).summary.gained).toBe(2);
  });

  test('is any leaf that reads something, as when a rollout lays an engine’s views over tables', async () => {
    const objects = { 'c.s.people': people, 'c.s.copy': people };
    const state = await worldOf(objects, allow('tables', 'system_all'), deny('hide', 'pii', only('ann')));
    const edit = (children, name, change) => new Map(children).set(name, change(children.get(name)));
    const catalogs = edit(state.catalogs, 'c', (catalog) => ({
      ...catalog,
      children: edit(catalog.children, 'c.s', (schema) => ({
        ...schema,
        children: edit(schema.children, 'c.s.copy', (table) => ({ ...table, reads: [{ object: 'c.s.people' }] })),
      })),
    }));
    const readers = Array.from(tableVerdicts({ ...state, catalogs }, 'c', NOW), ({ object, read }) => [
      object.fullName,
      engineOf(state).people.list(read).names(),
    ]);
    expect(Object.fromEntries(readers)).toEqual({ 'c.s.people': ['ann', 'bob'], 'c.s.copy': ['bob'] });
  });
});

test('ten thousand views in a loop of diamonds are decided, listed, planned and explained', async () => {
  const depth = 5000;
  const layer = (at) => [`c.s.a${at % depth}`, `c.s.b${at % depth}`];
  const objects = { 'c.s.people': { columns: [{ name: 'mail' }] } };
  for (let at = 0; at < depth; at++)
    for (const name of layer(at))
      objects[name] = view([...layer(at + 1), ...(at >= depth - 100 ? ['c.s.people'] : [])]);
  const open = await worldOf(objects, mask('hash', 'pii', only('ann')));
  const state = apply(open, [{ op: 'tag.assign', object: 'c.s.people.mail', tag: 'pii', values: [] }]);

  expect(finish(plan(open, state, NOW)).summary).toEqual({ gained: 0, lost: 2 * depth, changed: 0 });
  expect(['ann', 'bob'].map((user) => whatCan(state, { user, at: NOW }).length)).toEqual([0, 2 * depth]);
  expect(findingsOf(state, 'RESTRICTED_SOURCE')[0].objects).toHaveLength(2 * depth);
  const { sources, moreSources } = explain(state, asked('c.s.a0')).explanation;
  expect([sources.length, moreSources]).toEqual([LIMITS.explainedSources, 200 - LIMITS.explainedSources]);
  expect(sources[0].through).toHaveLength(depth - 99);
});
