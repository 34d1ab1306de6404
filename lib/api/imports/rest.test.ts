import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { newFolder } from '@/test/databases';
import { tagsOn } from '@/test/importing';
import { ADMINISTRATOR as admin, getStore } from '../../store';
import { shareDatabase } from '../../store/database';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { IMPORT_ROUTES } from '../rest/routes/imports';

const database = await openDatabase(newFolder());
shareDatabase(database);
afterAll(() => database.close());
const store = await getStore();

const BY_HAND = [
  { op: 'tag.create', value: { name: 'gold' } },
  { op: 'object.create', value: { type: 'TABLE', fullName: 'c.s.t', tags: ['gold'] } },
];

/** Another write comes between the import's comparison and its own write. */
async function overtakenImport(metalake, { leaves }) {
  await store.createMetalake(admin, metalake);
  const caller = new AbortController();
  const write = vi.spyOn(Store.prototype, 'write').mockImplementationOnce(async (...asked) => {
    write.mockRestore();
    await store.write(admin, metalake, BY_HAND, { route: 'test' });
    if (leaves) caller.abort();
    return store.write(...asked);
  });
  const body = JSON.stringify({ files: [{ name: 'tags.csv', text: 'table,tag\nc.s.t,pii\n' }] });
  const request = new Request('http://localhost/', { method: 'POST', body, signal: caller.signal });
  const outcome = await IMPORT_ROUTES[0].run(admin, request, { metalake }).then(
    ({ status }) => status,
    ({ name }) => name,
  );
  return [outcome, tagsOn((await store.current(metalake)).state, 'c.s.t')];
}

test('an import that is overtaken compares again, in slices between which its caller can leave', async () => {
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 20));
  onTestFinished(() => clock.mockRestore());
  expect(await overtakenImport('stays', { leaves: false })).toEqual([200, ['gold', 'pii']]);
  expect(await overtakenImport('leaves', { leaves: true })).toEqual(['AbortError', ['gold']]);
});
