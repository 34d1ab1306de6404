import { expect, test } from 'vitest';
import { allow, deny, filter, mask, NOW, only, smallWorld } from '@/test/small-world';
import { finish } from '../../engine';
import { formatTime } from '../../model/time';
import { remainingLimitsOf, readRequest, evaluateProposal } from '.';

const DAY = 86_400_000;
const TABLE = { tags: ['open'], columns: [{ name: 'id' }, { name: 'email', tags: ['pii'] }] };

async function asking(name, world = {}, object = 'c.s.t') {
  const state = await smallWorld({ objects: { 'c.s.t': TABLE }, owners: [{ user: 'bob' }], ...world });
  const proposer = state.users.byName.get(name);
  const request = readRequest(state, proposer, { object, until: formatTime(NOW + 10 * DAY) }, NOW);
  const evaluation = finish(evaluateProposal(state, { id: 1, proposer, request, changes: [] }, NOW));
  return { ...evaluation, ...remainingLimitsOf(evaluation.after, proposer, request, NOW) };
}

test('nothing stands in the way of someone who only lacks an allow', async () => {
  expect(await asking('ann', { policies: [allow('others', 'open', only('cy'))] })).toMatchObject({
    obstacles: [],
    limits: [],
  });
});

test('missing traversal is named, and so is a deny behind it', async () => {
  const { obstacles } = await asking('cy', { policies: [deny('closed', 'open', only('cy'))] });
  expect(obstacles.map(({ sentence }) => sentence)).toEqual([
    'cy lacks permission to enter the catalog c (USE_CATALOG) and the schema c.s (USE_SCHEMA).',
    'Denied by policy closed.',
  ]);
});

test('a deny that starts later is named with its date, unless the access has ended by then', async () => {
  const from = (days) =>
    asking('ann', { policies: [deny('freeze', 'open', { validFrom: formatTime(NOW + days * DAY) })] });
  expect((await from(3)).obstacles).toEqual([{ from: NOW + 3 * DAY, sentence: 'Denied by policy freeze.' }]);
  expect((await from(10)).obstacles).toEqual([]);
});

test('filters that disagree stand in the way, and one filter or a mask only limits the read', async () => {
  const rows = filter('rows', 'open');
  const clash = await asking('ann', { policies: [rows, filter('more', 'open', { filter: 'id > 1' })] });
  expect(clash.obstacles[0].sentence).toContain('disagree');
  expect(await asking('ann', { policies: [rows, mask('hash', 'pii')] })).toMatchObject({
    obstacles: [],
    limits: ['its rows filtered', '1 column masked'],
  });
});

test('access that ends sooner can be asked for again, and access that lasts cannot', async () => {
  const ending = (days) =>
    asking('ann', { policies: [allow('brief', 'open', { validUntil: formatTime(NOW + days * DAY) })] });
  expect((await ending(9)).approvers.names()).toEqual(['bob']);
  await expect(ending(10)).rejects.toThrow('You can already read "c.s.t" until then.');
});

test('any leaf can be asked for, under any name', async () => {
  const object = '`a.b`.s:`x:y`.`<script>.t`';
  const { changes, obstacles } = await asking('ann', { objects: { [object]: { type: 'TOPIC' } } }, object);
  expect([changes[0].value.content.actions, obstacles]).toEqual([['CONSUME_TOPIC'], []]);
});

test('nobody could approve the only owner, nor under four eyes one of just two', async () => {
  const policies = [deny('closed', 'open')];
  expect((await asking('bob', { policies })).approvers.names()).toEqual([]);
  const owners = [{ user: 'ann' }, { user: 'bob' }];
  expect((await asking('bob', { policies, owners })).approvers.names()).toEqual(['ann']);
  expect((await asking('bob', { policies, owners, fourEyes: true })).approvers.names()).toEqual([]);
});
