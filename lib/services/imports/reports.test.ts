import { afterAll, beforeAll, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { LIMITS } from '../../model/limits';
import { ADMINISTRATOR as admin } from '../../store/actor';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { discardDraft, listDrafts, openDraft } from '../drafts';
import { Requester } from '../requester';
import { chooseRemovals, importList, listImports, openImport, saveImport } from './reports';

const NOTE = { kind: 'skipped', place: 'tags.csv, row 2', reason: 'It is "<odd>".' };
const REPORT = { sources: ['s'], counts: {}, notes: [NOTE], gone: [{ fullName: 'c.s.old', type: 'TABLE' }] };
const CREATE = [{ op: 'object.create', value: { type: 'TABLE', fullName: 'c.s.new' } }];
const DROP = [{ op: 'object.delete', name: 'c.s.old' }];

let database, store, live;
beforeAll(async () => {
  store = new Store((database = await openDatabase(newFolder())));
  const role = (name, allow) => ({ name, grants: [{ type: 'METALAKE', allow: [allow] }] });
  const bundle = {
    version: 1,
    metalake: 'm',
    users: [{ name: 'ed', roles: ['editor'] }, { name: 'audrey', roles: ['auditor'] }, { name: 'bob' }],
    roles: [role('editor', 'EDIT_STRUCTURE'), role('auditor', 'VIEW_ACCESS')],
    objects: [{ type: 'TABLE', fullName: 'c.s.old' }],
  };
  live = await store.createMetalake(admin, 'm', [{ op: 'bundle.load', bundle }]);
});
afterAll(() => database.close());

const as = (name) => {
  const user = live.state.users.byName.get(name);
  return new Requester(
    { name, accounts: [{ metalakeId: live.metalakeId, userId: user.id }] },
    { ...live, user },
    store,
  );
};
const seenBy = (name) => ({
  list: () => listImports(as(name)),
  one: (id) => openImport(as(name), id),
  notes: (id) => importList(as(name), id, 'notes'),
  gone: (id) => importList(as(name), id, 'gone'),
});
const create = (name, changes) =>
  saveImport(as(name), {
    name: 'Import',
    report: REPORT,
    changes,
    extras: { drop: { changes: DROP } },
  });

test('a report is for its author and those who see everyone, and only its author changes its draft', async () => {
  const id = await create('ed', CREATE);
  expect(await seenBy('ed').one(id)).toMatchObject({
    status: 'draft',
    mayChange: true,
    summary: { gone: 1, notes: { skipped: 1 } },
  });
  expect(await seenBy('audrey').notes(id)).toEqual([NOTE]);
  await expect(chooseRemovals(as('audrey'), id, { drops: true, lifts: false })).rejects.toMatchObject({
    kind: 'forbidden',
  });
  expect(await seenBy('bob').list()).toEqual([]);
  for (const read of ['one', 'notes', 'gone'])
    await expect(seenBy('bob')[read](id)).rejects.toMatchObject({ kind: 'missing' });
});

test('an import that its author lacks a privilege for leaves neither a draft nor a report', async () => {
  await expect(create('bob', CREATE)).rejects.toMatchObject({ kind: 'forbidden' });
  expect([await seenBy('bob').list(), await listDrafts(as('bob'))]).toEqual([[], []]);
  const id = await create('bob', []);
  await expect(chooseRemovals(as('bob'), id, { drops: true, lifts: false })).rejects.toMatchObject({
    kind: 'forbidden',
  });
});

test.each([
  ['draft', CREATE],
  ['unchanged', []],
])('dropping is added to an import that is %s, and taken out again', async (status, changes) => {
  const id = await create('ed', changes);
  for (let times = 0; times < 2; times++) await chooseRemovals(as('ed'), id, { drops: true, lifts: false });
  const { draft, drops } = await seenBy('ed').one(id);
  const { steps } = await openDraft(as('ed'), draft);
  expect([drops, steps.flatMap((step) => step.changes)]).toEqual([true, [...changes, ...DROP]]);
  await chooseRemovals(as('ed'), id, { drops: false, lifts: false });
  expect(await seenBy('ed').one(id)).toMatchObject({ status, drops: false });
});

test('a discarded import cannot be brought back by dropping', async () => {
  const id = await create('ed', CREATE);
  await discardDraft(as('ed'), (await seenBy('ed').one(id)).draft);
  await expect(chooseRemovals(as('ed'), id, { drops: true, lifts: false })).rejects.toThrow('has been discarded');
});

test("one person's many imports push out only their own oldest", async () => {
  const [others, first] = [await create('ed', []), await create('audrey', [])];
  for (let made = 0; made < LIMITS.keptImports; made++) await create('audrey', []);
  const ids = (await seenBy('audrey').list()).map(({ id }) => id);
  expect([ids.includes(others), ids.includes(first), ids.includes(first + 1)]).toEqual([true, false, true]);
});

test('the counts include what is dropped, for as long as it is', async () => {
  const counts = (read, removed) => ({ objects: { read, added: 0, removed } });
  const report = { ...REPORT, counts: counts(5, 0) };
  const made = { name: 'Import', report, changes: CREATE, extras: { drop: { changes: DROP, counts: counts(5, 1) } } };
  const id = await saveImport(as('ed'), made);
  for (const drops of [true, false]) {
    await chooseRemovals(as('ed'), id, { drops, lifts: false });
    expect((await seenBy('ed').one(id)).summary.counts).toEqual(counts(5, Number(drops)));
  }
});
