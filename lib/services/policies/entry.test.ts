import { expect, test } from 'vitest';
import { stateOf } from '../../../test/load';
import { NOW } from '../../../test/random-world';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { summaryOf } from '../../changes/summary';
import { check } from '../../engine';
import { answer } from '../console';

const base = await stateOf({
  version: 1,
  metalake: 'm',
  owners: [{ user: 'olga' }],
  users: [{ name: 'olga' }, { name: 'ann', roles: ['analyst'] }, { name: 'dee', roles: ['writer'] }],
  roles: [
    { name: 'analyst' },
    { name: 'writer', grants: [{ type: 'METALAKE', allow: ['CREATE_POLICY', 'APPLY_TAG'] }] },
  ],
  tags: [{ name: 'open' }, { name: 'unused' }],
  objects: [
    { type: 'SCHEMA', fullName: 'c.s', owners: [{ user: 'dee' }] },
    { type: 'TABLE', fullName: 'c.s.t', tags: ['open'] },
    { type: 'TABLE', fullName: 'c.s.secret' },
    { type: 'TABLE', fullName: 'c.later.t' },
  ],
});

const creating = (content = {}, tag = 'open') => ({
  op: 'policy.create',
  value: {
    name: 'p',
    policyType: 'system_access_control',
    content: { actions: ['SELECT_TABLE'], subjects: { roles: ['analyst'] }, ...content },
    bindings: [{ tag }],
  },
});
const granting = (type, fullName, ...privileges) => ({
  op: 'grant.add',
  role: 'analyst',
  type,
  fullName,
  effect: 'ALLOW',
  privileges,
});
const offerFor = (state, change, writer = 'olga') =>
  answer(contextOf(state, writer), 'entryOffer', { changes: [change] });
const taking = async (state, change) => apply(state, [change, ...(await offerFor(state, change)).changes]);
const reads = (state, object) => check(state, { user: 'ann', action: 'SELECT_TABLE', object, at: NOW }).allowed;

test('a first policy is offered what it lacks, and so, unticked, is a table that is tagged later in another schema', async () => {
  expect(await offerFor(base, creating())).toMatchObject({ places: ['c.s'], people: 1, caution: undefined });
  const first = await taking(base, creating());
  expect([reads(first, 'c.s.t'), reads(first, 'c.s.secret')]).toEqual([true, false]);

  const tagging = (object) => ({ op: 'tag.assign', object, tag: 'open', values: [] });
  expect(await offerFor(first, tagging('c.s.secret'))).toBeNull();
  const { changes, caution } = await offerFor(first, tagging('c.later'));
  expect([changes, caution]).toEqual([[granting('SCHEMA', 'c.later', 'USE_SCHEMA')], { kind: 'notWritten' }]);
  const write = [tagging('c.later'), ...changes];
  expect(summaryOf(first, apply(first, write), write)).toBe(
    'Tagged c.later open. Allowed role analyst to enter schemas on c.later',
  );
});

test('with nothing tagged yet the offer is for the scope, or else for the metalake', async () => {
  const scoped = creating({ scope: { catalog: 'c', schema: 'later' } }, 'unused');
  expect(await offerFor(base, scoped)).toMatchObject({ places: ['c.later'], isAhead: true, caution: undefined });
  const ahead = await taking(base, creating({}, 'unused'));
  expect(reads(apply(ahead, [{ op: 'tag.assign', object: 'c.later.t', tag: 'unused', values: [] }]), 'c.later.t')).toBe(
    true,
  );

  const byPlace = apply(base, [granting('CATALOG', 'c', 'USE_CATALOG')]);
  expect((await offerFor(byPlace, creating({}, 'unused'))).caution).toEqual({ kind: 'everywhere' });
  expect(await offerFor(base, creating({ scope: { catalog: 'c', schema: 'unmade' } }))).toBeNull();
});

test.each([
  ['another table', granting('TABLE', 'c.s.secret', 'SELECT_TABLE')],
  ['another action', granting('TABLE', 'c.s.t', 'MODIFY_TABLE')],
])('the offer is not taken by default where entering would open %s', async (_, dormant) => {
  expect((await offerFor(apply(base, [dormant]), creating())).caution).toEqual({ kind: 'opensMore', objects: 1 });
});

test('people are not by default let into a schema where a deny refuses them anyway', async () => {
  const denying = { ...granting('TABLE', 'c.s.t', 'SELECT_TABLE'), effect: 'DENY' };
  expect((await offerFor(apply(base, [denying]), creating())).caution).toEqual({ kind: 'noGain', place: 'c.s' });
});

test('editing a policy does not by default let in those whom it left out before', async () => {
  const edit = { op: 'policy.update', name: 'p', value: { comment: 'Edited' } };
  expect((await offerFor(apply(base, [creating()]), edit)).caution).toEqual({ kind: 'lackedBefore' });
});

test('a deny, and an allow that gives no data, get no offer', async () => {
  expect(await offerFor(base, creating({ effect: 'DENY' }))).toBeNull();
  expect(await offerFor(base, creating({ actions: ['EDIT_TAGS'] }))).toBeNull();
});

test('a schema’s owner is told what is missing for the catalog, and can let people into the schema', async () => {
  const policy = creating({ scope: { catalog: 'c', schema: 's' } });
  expect((await offerFor(base, policy, 'dee')).lacks).toEqual([
    { privilege: 'MANAGE_GRANTS', on: { type: 'CATALOG', name: 'c' } },
  ]);
  const inCatalog = apply(base, [granting('CATALOG', 'c', 'USE_CATALOG')]);
  expect(await offerFor(inCatalog, policy, 'dee')).toMatchObject({ people: 1, lacks: [], caution: undefined });
});
