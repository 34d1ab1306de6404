import { expect, test } from 'vitest';
import { seeds } from '../../../test/effort';
import { caseState, stateOf } from '../../../test/load';
import { dice, NOW, overlapWorld, randomWorld } from '../../../test/random-world';
import { storesWorld } from '../../../test/small-world';
import { check, finish, identitiesOf, plan, problems } from '../../engine';
import { apply } from '../apply';
import { fixesFor } from '.';

const findingsOf = (state) => finish(problems(state, NOW));
const fixesOf = (state, kind) =>
  finish(
    fixesFor(
      state,
      findingsOf(state).find((finding) => finding.kind === kind),
      NOW,
    ),
  );

test('every fix that is offered takes its cause off the objects that it hit, on random worlds', async () => {
  const kinds = new Set();
  const worlds = [...seeds(40).map((seed) => [seed, randomWorld]), ...seeds(15).map((seed) => [seed, overlapWorld])];
  for (const [seed, makeWorld] of worlds) {
    const state = await stateOf(makeWorld(dice(seed)));
    for (const finding of findingsOf(state)) {
      for (const fix of finish(fixesFor(state, finding, NOW))) {
        const left = findingsOf(apply(state, fix.changes)).filter((other) =>
          identitiesOf(other).some((id) => identitiesOf(finding).includes(id)),
        );
        const stillHit =
          finding.objects.length > 0
            ? left
                .flatMap(({ objects }) => objects)
                .filter((name) => finding.objects.includes(name) && !fix.leaves?.some(({ object }) => object === name))
            : left.map(({ key }) => key);
        expect(stillHit, `${makeWorld.name} ${seed}: ${fix.title}`).toEqual([]);
        kinds.add(fix.kind);
      }
    }
  }
  expect([...kinds].sort().join(' ')).toBe('carry disable except grant join remove review scope supersede untag');
});

test('a conflict with a denying grant is mended by excepting its role, untagging, narrowing or revoking', async () => {
  const state = apply(await caseState('denies'), [{ op: 'policy.delete', name: 'deny_restricted' }]);
  expect(fixesOf(state, 'CONFLICT').map(({ title }) => title)).toEqual([
    'Remove sensitivity=public from lakehouse.sales',
    'Except role contractor from read_public',
    'Narrow the scope of read_public to lakehouse.finance',
    'Revoke the denial of permission to read tables from role contractor',
  ]);
});

test('joining two filters touches only those under both, and only where both match', async () => {
  const state = await stateOf(`
    version: 1
    metalake: m
    users: [{ name: both, roles: [eu, open] }, { name: one, roles: [eu] }]
    roles:
      - { name: eu, grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA, SELECT_TABLE] }] }
      - { name: open }
    tags: [{ name: regional }, { name: cases }]
    objects:
      - { type: TABLE, fullName: c.s.tickets, tags: [regional, cases] }
      - { type: TABLE, fullName: c.s.sales, tags: [regional] }
    policies:
      - { name: a, policyType: system_row_filter, content: { role: eu, filter: "x = 1 AND y = 2" }, bindings: [{ tag: regional }] }
      - { name: b, policyType: system_row_filter, content: { role: open, filter: "z = 3" }, bindings: [{ tag: cases }] }`);
  const after = apply(state, fixesOf(state, 'AMBIGUOUS_FILTER').find(({ kind }) => kind === 'join').changes);
  expect(JSON.parse(JSON.stringify(finish(plan(state, after, NOW)).changes))).toEqual([
    { kind: 'GAINED', action: 'SELECT_TABLE', users: ['both'], objects: ['c.s.tickets'] },
  ]);
  expect(check(after, { user: 'both', action: 'SELECT_TABLE', object: 'c.s.tickets', at: NOW }).filter).toBe(
    '(x = 1 AND y = 2) OR (z = 3)',
  );
});

test('joining 300 filters gives each person the rows of their own stores, and of no other', async () => {
  const state = await storesWorld(300, 'filter', { ann: [1, 2] });
  const fixes = fixesOf(state, 'AMBIGUOUS_FILTER');
  expect(fixes.map(({ kind }) => kind)).toEqual(['join', 'except']);
  const after = apply(state, fixes[0].changes);
  const filterOf = (user) => check(after, { user, action: 'SELECT_TABLE', object: 'c.s.t', at: NOW }).filter;
  expect(filterOf('ann')).toBe('(id = 1) OR (id = 2)');
  expect(filterOf('clerk7')).toBe('id = 7');
  expect(filterOf('manager').split(' OR ')).toHaveLength(300);
  expect(findingsOf(after)).toEqual([]);
});

test('300 masks that disagree can be replaced with NULL for those who are under several', async () => {
  const state = await storesWorld(300, 'mask');
  const after = apply(state, fixesOf(state, 'AMBIGUOUS_MASK').find(({ kind }) => kind === 'join').changes);
  const masksOf = (user) => check(after, { user, action: 'SELECT_TABLE', object: 'c.s.t', at: NOW }).masks;
  expect(masksOf('manager')).toEqual({ mail: 'NULLIFY' });
  expect(masksOf('clerk7')).toEqual({ mail: { expression: "value || '7'" } });
});

test('a fix is refused if its policy has changed since it was offered', async () => {
  const state = await caseState('filters-and-masks');
  const { changes } = fixesOf(state, 'AMBIGUOUS_MASK').find(({ kind }) => kind === 'except');
  const moved = apply(state, [{ op: 'policy.update', name: changes[0].name, value: { comment: 'Edited' } }]);
  expect(() => apply(moved, changes)).toThrow('Someone else changed');
});
