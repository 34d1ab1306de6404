import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { hasLocalPostgres, newFolder, newPostgresServer, query } from '@/test/databases';
import { placesOf, readable, restriction, seenBy, tagsOn, thingIn } from '@/test/importing';
import { revert } from '../../../changes/undo';
import { exportBundle } from '../../../model/export';
import { ADMINISTRATOR as admin, getStore } from '../../../store';
import { shareDatabase } from '../../../store/database';
import { openDatabase } from '../../../store/open';
import { Store } from '../../../store/store';
import { IMPORT_ROUTES } from './imports';
import { saveConnection } from '../../../services/imports/connections';
import { draftImport } from '../../../services/imports/draft';
import { openDraft } from '../../../services/drafts';
import { chooseRemovals, openImport } from '../../../services/imports/reports';
import { Requester } from '../../../services/requester';

const database = await openDatabase(newFolder());
shareDatabase(database);
afterAll(() => database.close());
const store = getStore();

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

/** A metalake with a mask on `pii`, and ways to write and import to it. */
async function masking(metalake) {
  await store.createMetalake(admin, metalake);
  const write = (...changes) => store.write(admin, metalake, changes, { route: 'test' });
  const { users, roles, tags, policies } = exportBundle(
    await readable({ policies: [restriction('m', 'HASH', 'pii')] }),
  );
  const kinds = Object.entries({ role: roles, user: users, tag: tags, policy: policies });
  await write(...kinds.flatMap(([kind, values]) => values.map((value) => ({ op: `${kind}.create`, value }))));
  return {
    write,
    /** As a server that has just started reads it from the rows. */
    state: async () => (await new Store(database).current(metalake)).state,
    async post(body, search = '') {
      const request = new Request(`http://localhost/?${search}`, { method: 'POST', body: JSON.stringify(body) });
      return (await (await IMPORT_ROUTES[0].run(admin, request, { metalake })).json()).import;
    },
  };
}

const sheetOf = (...rows) => ({ name: 'tags.csv', text: ['table,column,tag', ...rows, ''].join('\n') });

test('a sheet that is cut off after its header lifts a mask only with liftRestrictions', async () => {
  const { post, state } = await masking('cut');
  await post({ files: [sheetOf('c.s.t,email,pii')] });
  const report = await post({ files: [sheetOf()] }, 'dropMissing=true');
  expect([report.hasChanges, seenBy(await state(), 'ann', 'c.s.t')]).toEqual([false, 'email']);
  expect(placesOf(report, 'kept')).toContain('c.s.t.email');
  await post({ files: [sheetOf()] }, 'liftRestrictions=true');
  expect(seenBy(await state(), 'ann', 'c.s.t')).toBe('all');
});

test("the console's two choices give the draft one step, in any order", async () => {
  const { post } = await masking('choices');
  await post({ files: [sheetOf('c.s.t,id,open', 'c.s.t,email,pii', 'c.s.plain,id,open', 'c.s.hidden,email,pii')] });
  const files = [{ name: 'tags.csv', bytes: Buffer.from(sheetOf('c.s.t,id,open', 'c.s.t,email,open').text) }];
  const requester = await Requester.open(admin, 'choices');
  const id = await draftImport(requester, { files }, { signal: new AbortController().signal, onStage: async () => {} });
  const outcomes = [];
  for (const [drops, lifts] of [
    [true, false],
    [true, true],
    [false, true],
    [false, false],
  ]) {
    await chooseRemovals(requester, id, { drops, lifts });
    const head = await openImport(requester, id);
    const { state } = await openDraft(requester, head.draft);
    expect(head).toMatchObject({ drops, lifts });
    outcomes.push([
      seenBy(state, 'ann', 'c.s.t'),
      ...['plain', 'hidden'].filter((name) => thingIn(state, `c.s.${name}`)),
    ]);
  }
  expect(outcomes).toEqual([['email', 'hidden'], ['all'], ['all', 'plain', 'hidden'], ['email', 'plain', 'hidden']]);
});

test.skipIf(!hasLocalPostgres)(
  'what a database renames, retypes, drops and brings back is stored, and can be reverted',
  async () => {
    const { post, state, write } = await masking('live');
    const { url } = await newPostgresServer();
    const { password } = new URL(url);
    const body = { url: url.replace(`:${password}@`, '@'), password, catalog: 'db' };
    await saveConnection(await Requester.open(admin, 'live'), 'pg', body, {});
    const after = async (sql) => {
      await query(url, sql);
      await post({ connection: 'pg' }, 'dropMissing=true');
      expect(await post({ connection: 'pg' })).toMatchObject({ hasChanges: false });
      return state();
    };
    await after('CREATE SCHEMA s; CREATE TABLE s.a (email text); CREATE TABLE s.b (id int); CREATE TABLE s.v (x text)');
    await write({ op: 'tag.assign', object: 'db.s.a.email', tag: 'pii', values: [] });

    const before = await state();
    const moved =
      await after(`ALTER TABLE s.a RENAME email TO mail; ALTER TABLE s.a RENAME TO t; ALTER TABLE s.b RENAME TO a;
    ALTER TABLE s.t RENAME TO b; DROP TABLE s.v; CREATE VIEW s.v AS SELECT mail AS x FROM s.b; ALTER SCHEMA s RENAME TO z`);
    expect(['b', 'v'].map((name) => seenBy(moved, 'ann', `db.z.${name}`))).toEqual(['mail', 'RESTRICTED_SOURCE']);
    await write(...revert(moved, before, moved));
    expect(exportBundle(await state())).toEqual(exportBundle(before));

    expect(thingIn(await after('DROP SCHEMA z CASCADE'), 'db.s')).toBeUndefined();
    await after('CREATE SCHEMA s');
    expect(seenBy(await after('CREATE TABLE s.a (email text)'), 'ann', 'db.s.a')).toBe('email');
  },
);
