import { expect, test } from 'vitest';
import { seeds } from '../../../test/effort';
import { stateOf } from '../../../test/load';
import { attributeWorld, dice, NOW, randomWorld } from '../../../test/random-world';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { check, coveredBy, finish, reaches, reachOver } from '../../engine';
import { policySentence, textOfPhrase } from '../../model/sentence';
import { answer } from '../console';

const columns = [{ name: 'id' }, { name: 'email', tags: ['pii'] }];
const access = (name, tag, content) => ({
  name,
  policyType: 'system_access_control',
  content: { actions: ['SELECT_TABLE'], ...content },
  bindings: [{ tag }],
});
const shop = await stateOf({
  version: 1,
  metalake: 'm',
  users: [{ name: 'ann', roles: ['staff'] }, { name: 'bob', roles: ['staff'] }, { name: 'cy' }],
  roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'pii' }, { name: 'open' }],
  objects: [
    { type: 'CATALOG', fullName: 'c', tags: ['open'] },
    { type: 'TABLE', fullName: 'c.a.people', columns },
    ...['a.t', 'a.u', 'b.t', 'b.u', 'c.t', 'd.t', 'e.t'].map((name) => ({ type: 'TABLE', fullName: `c.${name}` })),
  ],
  policies: [
    access('read', 'open', { subjects: { roles: ['staff'], users: ['cy'] }, except: { users: ['bob'] } }),
    access('no_pii', 'pii', { effect: 'DENY', role: 'staff' }),
  ],
});

const sentenceIn = ({ items }) => {
  const { definition, onColumns } = items.find((row) => row.definition.name === 'no_pii');
  return textOfPhrase(policySentence(definition, onColumns));
};

test('a deny on a column’s tag is said to hide the column, in the list, on its table and in its matches', async () => {
  const decision = check(shop, { user: 'ann', action: 'SELECT_TABLE', object: 'c.a.people', at: NOW });
  expect(decision).toMatchObject({ allowed: true, hidden: ['email'] });
  const context = contextOf(shop);
  const hides = /^for role staff, columns tagged pii are hidden\. The other columns stay readable\./;
  expect(sentenceIn(await answer(context, 'policies', {}))).toMatch(hides);
  expect(await answer(context, 'coverage', { policy: 'no_pii', changes: [] })).toMatchObject({
    objects: 0,
    columns: 1,
  });

  const both = contextOf(apply(shop, [{ op: 'tag.assign', object: 'c.b.t', tag: 'pii', values: [] }]));
  const denies =
    'role staff may not read tables tagged pii. Where only a column is tagged so, just that column is hidden.';
  expect(sentenceIn(await answer(both, 'policies', {}))).toBe(denies);
  expect(sentenceIn(await answer(both, 'policiesInForce', { object: 'c.b.t' }))).toBe(denies);
  expect(sentenceIn(await answer(both, 'policiesInForce', { object: 'c.a.people' }))).toMatch(hides);
});

test('the picture rolls many objects up by schema, with counts that add up, and leaves out the excepted', async () => {
  const tables = (count) => [{ type: 'TABLE', count }];
  expect(await answer(contextOf(shop), 'policyReach', { policy: 'read' })).toMatchObject({
    objects: {
      total: tables(8),
      boxes: [
        { ref: { name: 'c.a' }, within: tables(3) },
        { ref: { name: 'c.b' }, within: tables(2) },
        { ref: { name: 'c.c' }, within: tables(1) },
      ],
      rest: tables(2),
    },
    people: { total: 2, boxes: [{ who: { name: 'staff' }, people: 1 }, { who: { name: 'cy' } }] },
  });
  const { items } = await answer(contextOf(shop), 'policyPeople', { policy: 'read' });
  expect(items.map(({ name }) => name)).toEqual(['ann', 'cy']);
  expect((await answer(contextOf(shop, 'cy'), 'policyReach', { policy: 'read' })).people.total).toBeUndefined();
});

test('the list and a policy’s own page count the same reach, on random worlds', async () => {
  for (const seed of seeds(45)) {
    const state = await stateOf((seed % 2 ? attributeWorld : randomWorld)(dice(seed)));
    for (const [id, reach] of finish(reaches(state))) {
      const policy = state.policies.byId.get(id);
      expect(reach, `${seed} ${policy.name}`).toEqual(
        finish(reachOver(state, policy, finish(coveredBy(state, policy)))),
      );
    }
  }
});

const ownDomain = { attributes: [{ name: 'department', tag: 'domain' }] };
const firm = await stateOf({
  version: 1,
  metalake: 'm',
  users: [
    { name: 'ann', attributes: { department: ['sales'] } },
    { name: 'bob', attributes: { department: ['hr'], site: ['oslo'] }, roles: ['staff'] },
    { name: 'cy', attributes: { department: ['legal'] }, roles: ['staff'] },
    { name: 'di' },
  ],
  roles: [{ name: 'staff' }],
  tags: [{ name: 'domain' }, { name: 'pii' }],
  objects: [
    {
      type: 'TABLE',
      fullName: 'c.s.t',
      tags: ['domain=sales'],
      owners: [{ user: 'di', type: 'DATA_STEWARD' }],
      columns: [{ name: 'pay', tags: ['pii', 'domain=hr'] }],
    },
  ],
  policies: [
    access('own', 'domain', {
      subjects: {
        owners: [{ of: 'SELF' }],
        matching: [ownDomain, { roles: ['staff'], attributes: [{ name: 'site', values: ['oslo'] }] }],
      },
    }),
    {
      name: 'mask',
      policyType: 'system_column_mask',
      content: { mask: 'HASH', subjects: { matching: [ownDomain] } },
      bindings: [{ tag: 'pii' }],
    },
  ],
});

test('each matching entry has a box with its own people, who are not counted as owners', async () => {
  expect((await answer(contextOf(firm), 'policyReach', { policy: 'own' })).people).toMatchObject({
    total: 3,
    boxes: [
      { who: { matching: ownDomain }, people: 1 },
      { who: { matching: { roles: ['staff'] } }, people: 1 },
      { who: 'owners of the object', people: 1 },
    ],
  });
});

test('a mask reaches those who match a tag of the column itself', async () => {
  const { items } = await answer(contextOf(firm), 'policyPeople', { policy: 'mask' });
  expect(items.map(({ name }) => name)).toEqual(['ann', 'bob']);
});

test('a user, a role and a tag list the policies that name them in a matching entry', async () => {
  const notes = async (kind, name) =>
    (await answer(contextOf(firm), 'related', { kind, name, relation: 'policies' })).items.map(
      ({ ref, note }) => `${ref.name}: ${note}`,
    );
  const byTag = 'applies to them, where the tag domain is their department';
  expect(await notes('user', 'bob')).toEqual([`mask: ${byTag}`, `own: ${byTag}; applies to them, by their site`]);
  expect(await notes('user', 'di')).toEqual([]);
  expect(await notes('role', 'staff')).toEqual(['own: applies to those who meet its conditions']);
  expect(await notes('tag', 'domain')).toContain('mask: only in a condition');
});
