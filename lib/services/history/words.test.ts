import { afterAll, beforeAll, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { certify, ORDERS, proposalWorld } from '@/test/proposal-world';
import { changesInWords } from '../../changes/phrases';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { createDraft } from '../drafts';
import { reject } from '../proposals';
import { submit } from '../write';

let database, store;
beforeAll(async () => {
  store = new Store((database = await openDatabase(newFolder())));
});
afterAll(() => database.close());

const world = () => proposalWorld(() => store);
const newUser = (name) => ({ op: 'user.create', value: { name } });
const TAGGING = 'POST /objects/{type}/{fullName}/tags';

test.each([
  [[newUser('a'), newUser('b')], 'Created users a and b'],
  [[{ op: 'policy.update', name: 'p', value: { enabled: false } }], 'Disabled policy p'],
  [[{ op: 'tag.update', name: 'a', value: { name: 'b' } }], 'Renamed tag a to b'],
  [[{ op: 'policy.update', name: 'a', value: { name: 'b', content: {} } }], 'Changed policy a, now named b'],
  [[{ op: 'object.update', name: 'snow', value: { owners: [] } }], 'Changed the owners of snow'],
  [
    [{ op: 'grant.add', role: 'r', type: 'CATALOG', fullName: 'snow', effect: 'DENY', privileges: ['SELECT_TABLE'] }],
    'Forbade role r to read tables on snow',
  ],
  [
    ['user', 'group', 'role', 'tag', 'policy'].map((kind) => ({ op: `${kind}.delete`, name: 'x' })),
    'Deleted user x. Deleted group x. Deleted role x. Made 2 more edits',
  ],
])('changes are put in words: %#', (changes, words) => expect(changesInWords(changes)).toBe(words));

test('a revision without a message says what it did, and a search finds what its row shows', async () => {
  const w = await world();
  const absent = { op: 'tag.unassign', object: ORDERS, tag: 'secret' };
  await submit(await w.by('olga'), [absent, ...certify()], { route: TAGGING });
  // As an earlier release stored them.
  await store.write(w.as('admin'), w.name, [newUser('Zoë')], { route: 'POST /users' });
  await store.write(w.as('admin'), w.name, [newUser('max')], { route: 'PUT /bundle' });
  const titles = async (params) => (await w.view('admin', 'history', params)).items.map(({ title }) => title);
  const tagged = `Tagged ${ORDERS} certified`;
  expect(await titles({})).toEqual(['Applied a bundle file', 'Created user Zoë', tagged, 'Created the metalake']);
  expect(await titles({ q: 'zoe' })).toEqual(['Created user Zoë']);
  expect(await titles({ q: 'olga api orders' })).toEqual([tagged]);
  expect(await titles({ q: 'created', user: 'olga' })).toEqual(['Created the metalake']);
  await w.write([newUser('zoey')]);
  expect(await titles({ q: 'zoe' })).toHaveLength(2);
});

test('a proposal from the API is named after what it does, also one that was stored under its route', async () => {
  const w = await world();
  const { proposal } = await submit(await w.by('tess'), certify(), { route: TAGGING, propose: 'Audited' });
  const older = await w.send('tess', certify('snow.sales.refunds'), { message: TAGGING });
  await reject(await w.by('gil'), older, 'Not refunds');
  const titles = async (box, q) => (await w.view('tess', 'proposals', { box, q })).items.map(({ title }) => title);
  expect(await titles('waiting', 'audited waiting')).toEqual([`Tagged ${ORDERS} certified`]);
  expect(await titles('closed', 'rejected gil')).toEqual(['Tagged snow.sales.refunds certified']);
  expect(await titles('closed', 'approved')).toEqual([]);

  await w.approve('gil', proposal);
  await submit(await w.by('admin'), [newUser('max')], {
    route: 'proposal',
    message: 'POST /users (first approved by gil)',
  });
  expect((await w.latest()).title).toBe('Created user max (first approved by gil)');
});

test('a draft is found by its author too', async () => {
  const w = await world();
  for (const user of ['tess', 'gil']) await createDraft(await w.by(user), 'Tidy up');
  expect((await w.view('olga', 'drafts', { q: 'tidy tess' })).items).toMatchObject([{ author: 'tess' }]);
});
