import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seeds } from '../../../test/effort';
import { caseState, stateOf } from '../../../test/load';
import { attributeWorld, dice, NOW, overlapWorld, randomWorld } from '../../../test/random-world';
import { allow, filter, smallWorld, storesWorld } from '../../../test/small-world';
import { check, findingSentence, finish, identitiesOf, plan, problems } from '../../engine';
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

test('every fix that is offered takes its cause off the objects that it hit, and names no other user, on random worlds', async () => {
  const kinds = new Set();
  const worlds = [
    [30, randomWorld],
    [12, overlapWorld],
    [21, attributeWorld],
  ].flatMap(([count, makeWorld]) => seeds(count).map((seed) => [seed, makeWorld]));
  for (const [seed, makeWorld] of worlds) {
    const state = await stateOf(makeWorld(dice(seed)));
    for (const finding of findingsOf(state)) {
      for (const fix of finish(fixesFor(state, finding, NOW))) {
        const after = apply(state, fix.changes);
        const named = (world) =>
          new Set(
            finding.policies
              .flatMap((name) => world.policies.byName.get(name) ?? [])
              .flatMap(({ subjects, except }) => [...subjects.users, ...except.users]),
          );
        expect([...named(state)], fix.title).toEqual(expect.arrayContaining([...named(after)]));
        expect(after.policies.byId.size).toBeLessThanOrEqual(state.policies.byId.size);
        const left = findingsOf(after).filter((other) =>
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
  expect([...kinds].sort().join(' ')).toBe(
    'addUp bothApply carry disable except grant remove review scope supersede untag',
  );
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

const filterOf = (state, user) => check(state, { user, action: 'SELECT_TABLE', object: 'c.s.t', at: NOW }).filter;
const fixed = (state, finding, kind) => apply(state, fixesOf(state, finding).find((fix) => fix.kind === kind).changes);
const TABLE = { 'c.s.t': ['open'] };

test('filters that disagree both apply or add up, in dimensions that no other filter has', async () => {
  const state = await smallWorld({
    objects: TABLE,
    policies: [
      allow('read', 'open'),
      filter('eu', 'open', { filter: 'x = 1' }),
      filter('consent', 'open', { filter: 'y = 2', subjects: { users: ['ann'] } }),
      filter('recent', 'open', { filter: 'z = 3', dimension: 'consent' }),
    ],
  });
  const [both, added] = ['bothApply', 'addUp'].map((kind) => fixed(state, 'AMBIGUOUS_FILTER', kind));
  expect(filterOf(both, 'ann')).toBe('(x = 1) AND (y = 2) AND (z = 3)');
  expect(filterOf(added, 'ann')).toBe('((x = 1) OR (y = 2)) AND (z = 3)');
  for (const after of [both, added]) {
    expect(JSON.parse(JSON.stringify(finish(plan(state, after, NOW)).changes))).toEqual([
      { kind: 'GAINED', action: 'SELECT_TABLE', users: ['ann'], objects: ['c.s.t'] },
    ]);
  }
});

test('when 300 filters add up, each person gets the rows of the stores that they are in at the time', async () => {
  const state = await storesWorld(300, 'filter', { ann: [1, 2] });
  expect(fixesOf(state, 'AMBIGUOUS_FILTER')[0].detail).toContain('they all test id, that may be no rows');
  const after = fixed(state, 'AMBIGUOUS_FILTER', 'addUp');
  expect(filterOf(after, 'ann')).toBe('(id = 1) OR (id = 2)');
  expect(filterOf(after, 'clerk7')).toBe('id = 7');
  expect(filterOf(after, 'manager').split(' OR ')).toHaveLength(300);
  expect(findingsOf(after)).toEqual([]);
  const moved = apply(after, [{ op: 'group.removeMember', group: 'store2', kind: 'user', name: 'ann' }]);
  expect(filterOf(moved, 'ann')).toBe('id = 1');
});

test('an exception names the group or the attribute of the other policy, unless that has exceptions itself', async () => {
  const matching = [{ attributes: [{ name: 'site', values: ['oslo'] }] }];
  const exceptionsFor = async (except) => {
    const state = await smallWorld({
      users: [{ name: 'ann', roles: ['staff'], attributes: { site: 'oslo' } }, { name: 'bob' }],
      groups: [{ name: 'sales', users: ['ann', 'bob'] }],
      objects: TABLE,
      policies: [
        allow('read', 'open'),
        filter('a', 'open', { filter: 'x = 1', subjects: { groups: ['sales'] }, except }),
        filter('b', 'open', { filter: 'x = 2', subjects: { matching } }),
      ],
    });
    const fixes = fixesOf(state, 'AMBIGUOUS_FILTER').filter(({ kind }) => kind === 'except');
    return fixes.map(({ changes: [{ name, value }] }) => [name, value.content.except]);
  };
  expect(await exceptionsFor({})).toEqual([
    ['a', { matching }],
    ['b', { groups: ['sales'] }],
  ]);
  expect(await exceptionsFor({ users: ['bob'] })).toEqual([['a', { users: ['bob'], matching }]]);
});

test.each([
  ['the group that gives the attribute', {}, { group: { site: 'oslo' } }, 'group sales'],
  ['the role of the entry', { roles: ['guest'] }, { user: { site: 'oslo' } }, 'grant guest'],
  ['a role of their own, if nothing else can carry it', {}, { user: { site: 'oslo' } }, 'user cy'],
])('people who match by an attribute are let in through %s', async (_, entry, attributes, expected) => {
  const matching = [{ ...entry, attributes: [{ name: 'site', values: ['oslo'] }] }];
  const state = await smallWorld({
    users: [{ name: 'cy', roles: ['guest'], attributes: attributes.user }],
    roles: [{ name: 'guest' }],
    groups: [{ name: 'sales', users: ['cy'], attributes: attributes.group }],
    objects: TABLE,
    policies: [allow('read', 'open', { subjects: { matching } })],
  });
  const last = fixesOf(state, 'NO_TRAVERSAL')[0].changes.at(-1);
  expect(last.op === 'role.give' ? `${last.kind} ${last.name}` : `grant ${last.role}`).toBe(expected);
});

test('a fix is refused if its policy has changed since it was offered', async () => {
  const state = await caseState('filters-and-masks');
  const { changes } = fixesOf(state, 'AMBIGUOUS_MASK').find(({ kind }) => kind === 'except');
  const moved = apply(state, [{ op: 'policy.update', name: changes[0].name, value: { comment: 'Edited' } }]);
  expect(() => apply(moved, changes)).toThrow('Someone else changed');
});

test('a slip in the name of an attribute is corrected in the subjects and the SQL, and not inside a text', async () => {
  const content = (name) => ({
    filter: `HAS_ATTRIBUTE( '${name}', x) OR y = 'has_attribute(''regoin'', x)'`,
    subjects: { matching: [{ attributes: [{ name, values: ['eu'] }] }] },
  });
  const state = await smallWorld({
    users: [{ name: 'ann', attributes: { region: 'eu' } }],
    objects: TABLE,
    policies: [filter('own', 'open', content('regoin'))],
  });
  const [{ title, changes }] = fixesOf(state, 'UNKNOWN_ATTRIBUTE');
  expect(title).toBe('Write "region" for "regoin" in own');
  expect(changes[0].value.content).toMatchObject(content('region'));
});

test('a macro of Ranger is a warning, whose fix writes current_user', async () => {
  const state = await stateOf(readFileSync('test/ranger-macro.yaml', 'utf8'));
  expect(findingsOf(state)).toMatchObject([{ kind: 'SUSPECT_SQL', severity: 'warning', policies: ['audit_rows'] }]);
  expect(findingSentence(findingsOf(state)[0])).toContain('write current_user');
  const after = fixed(state, 'SUSPECT_SQL', 'correct');
  expect([filterOf(after, 'ana'), findingsOf(after)]).toEqual(['unit = current_user', []]);
});

test('one fix corrects every slip in a filter', async () => {
  const policies = [filter('own', 'open', { filter: 'a = \'${USER}\' OR b = NULL OR c = "D"' })];
  const [{ changes }] = fixesOf(await smallWorld({ objects: TABLE, policies }), 'SUSPECT_SQL');
  expect(changes[0].value.content.filter).toBe('(a = current_user) OR (b IS NULL) OR (c = "D")');
});
