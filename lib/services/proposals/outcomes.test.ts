/** What drafts, proposals and requests say of themselves is what happened. */
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { DATABASES } from '@/test/databases';
import { certify, fourEyes, inDays, ORDERS, proposalWorld, refused } from '@/test/proposal-world';
import { DAY_MS } from '../../model/time';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { addStep, createDraft, discardDraft, openDraft, removeStep } from '../drafts';
import { applyDraft, proposeDraft } from '../drafts/apply';
import { draftUndo } from '../drafts/derived';
import { submit } from '../write';
import { reject } from '.';

let database, store;
beforeAll(async () => {
  store = new Store((database = await openDatabase(await DATABASES[0].newLocation())));
});
afterAll(() => database.close());
afterEach(() => vi.restoreAllMocks());

const world = () => proposalWorld(() => store);
const stepOf = (changes) => ({ message: 'A step', changes });
const UNCERTIFY = [{ op: 'tag.unassign', object: ORDERS, tag: 'certified' }];
const pin = (name, user) => [
  { op: 'test.create', value: { name, user, action: 'SELECT_TABLE', object: ORDERS, expect: { allowed: false } } },
];

async function draftOf(w, user, ...steps) {
  const id = await createDraft(await w.by(user), 'A draft');
  for (const changes of steps) await addStep(await w.by(user), id, stepOf(changes));
  return id;
}

async function applying(w, user, draft, more = {}) {
  const { token } = await w.view(user, 'planSummary', { source: { draft } });
  return [await w.by(user), { draft, token, message: 'Certify', reason: '', why: 'Audited', ...more }];
}

describe('what changes nothing', () => {
  test('is not applied as the latest revision, if it is a draft whose steps cancel out', async () => {
    const w = await world();
    const id = await draftOf(w, 'admin', certify(), UNCERTIFY);
    await refused(applyDraft(...(await applying(w, 'admin', id))), 'invalid', 'changes nothing');
    expect(await w.view('admin', 'draft', { id })).toMatchObject({ appliedAs: undefined, changesNothing: true });
  });

  test('is no step of a draft', async () => {
    const w = await world();
    await refused(draftOf(w, 'admin', [...certify(), ...UNCERTIFY]), 'invalid', 'changes nothing');
  });

  test('makes no draft, if it is a revert or a restore that has been done already', async () => {
    const w = await world();
    await w.write(certify());
    await w.write(UNCERTIFY);
    await refused(draftUndo(await w.by('admin'), 'revert', 2), 'invalid', 'Revision 2 has been undone already');
    await refused(draftUndo(await w.by('admin'), 'restore', 1), 'invalid', 'as it was after revision 1');
  });

  test('cannot be approved, if it is a proposal whose changes now cancel out', async () => {
    const w = await world();
    const detour = [...certify('snow.sales.refunds'), { ...UNCERTIFY[0], object: 'snow.sales.refunds' }];
    const id = await w.send('tess', [...detour, ...certify()]);
    await w.write(certify());
    expect((await w.view('gil', 'proposal', { id })).lapsed).toContain('changes nothing');
  });

  test('cannot be approved, if it is a request for what has become readable', async () => {
    const w = await world();
    const id = await w.ask();
    await w.write(certify());
    expect((await w.view('gil', 'proposal', { id })).lapsed).toBe('"ana" can read it already, until then.');
  });
});

describe("a draft's proposal", () => {
  const REFUNDS = certify('snow.sales.refunds');
  async function sent() {
    const w = await world();
    const draft = await draftOf(w, 'tess', certify(), REFUNDS);
    const id = await proposeDraft(...(await applying(w, 'tess', draft)));
    return { w, draft, id, token: await w.token('gil', id) };
  }

  test.each([
    ['discarded', 'tess', (by, draft) => discardDraft(by, draft)],
    ['discarded', 'olga', (by, draft) => discardDraft(by, draft)],
    ['edited', 'tess', async (by, draft) => removeStep(by, draft, (await openDraft(by, draft)).steps[0].id)],
    ['edited', 'tess', (by, draft) => addStep(by, draft, stepOf(UNCERTIFY))],
    ['applied', 'olga', async (_, draft, w) => applyDraft(...(await applying(w, 'olga', draft)))],
  ])('is withdrawn when the draft is %s by %s', async (done, user, act) => {
    const { w, draft, id, token } = await sent();
    await act(await w.by(user), draft, w);
    const { revision } = await w.live();
    await refused(w.approve('gil', id, { token }), 'stale', 'withdrawn already');
    expect((await w.live()).revision).toBe(revision);
    expect((await w.view('tess', 'proposal', { id })).outcome).toMatchObject({
      by: user,
      comment: expect.stringContaining(`Its draft was ${done}`),
    });
  });

  test('is not stored if the draft is discarded while it is being sent', async () => {
    const w = await world();
    const draft = await draftOf(w, 'tess', certify());
    const add = store.proposals.add.bind(store.proposals);
    vi.spyOn(store.proposals, 'add').mockImplementationOnce(async (...args) =>
      discardDraft(await w.by('tess'), draft).then(() => add(...args)),
    );
    await refused(proposeDraft(...(await applying(w, 'tess', draft))), 'stale', 'this draft');
    expect(await (await w.seen('gil')).open()).toEqual([]);
  });

  test('is named by the draft while it waits, and closes the draft once it is approved', async () => {
    const { w, draft, id } = await sent();
    expect((await w.view('tess', 'draft', { id: draft })).proposal).toBe(id);
    const { revision } = await w.approve('gil', id);
    expect((await openDraft(await w.by('tess'), draft)).appliedAs).toBe(revision);
    expect((await w.view('tess', 'proposal', { id })).status).toBe('approved');
  });
});

describe('every decision', () => {
  const at = expect.any(Number);

  test('keeps its author, time and comment, also one that no longer counts', async () => {
    const w = await world();
    await w.write(fourEyes(true));
    const id = await w.ask();
    await w.approve('gil', id, { comment: 'Only for the audit' });
    await w.write([{ op: 'role.take', role: 'snow_governor', kind: 'user', name: 'gil' }]);
    await w.approve('gus', id, { comment: 'Agreed' });
    await w.approve('olga', id, { comment: 'Fine' });
    expect((await w.view('ana', 'proposal', { id })).decisions).toEqual([
      { decision: 'approved', by: 'gil', at, comment: 'Only for the audit', lapsed: true },
      { decision: 'approved', by: 'gus', at, comment: 'Agreed' },
      { decision: 'approved', by: 'olga', at, comment: 'Fine' },
    ]);
    expect((await w.view('gil', 'proposals', { box: 'closed' })).items).toMatchObject([{ id, access: undefined }]);
  });

  test('outlasts a rejection', async () => {
    const w = await world();
    await w.write(fourEyes(true));
    const id = await w.ask();
    await w.approve('gil', id, { comment: 'Yes' });
    await reject(await w.by('gus'), id, 'No');
    expect((await w.view('ana', 'proposal', { id })).decisions).toEqual([
      { decision: 'approved', by: 'gil', at, comment: 'Yes' },
      { decision: 'rejected', by: 'gus', at, comment: 'No' },
    ]);
  });
});

describe('the reason for breaking a test', () => {
  const reason = 'The test is old';
  const asWrite = async (w) =>
    (await submit(await w.by('tess'), certify(), { route: 'test', reason, propose: 'Audited' })).proposal;
  const asDraft = async (w) =>
    proposeDraft(...(await applying(w, 'tess', await draftOf(w, 'tess', certify()), { reason })));

  test.each([
    ['a draft', asDraft],
    ['a write', asWrite],
  ])('reaches the approver and the history from %s', async (_, send) => {
    const w = await world();
    await w.write(pin('t', 'ana'));
    const id = await send(w);
    expect(await w.view('gil', 'proposal', { id })).toMatchObject({ reason: 'Audited', breakReason: reason });
    await w.approve('gil', id);
    expect(await w.latest()).toMatchObject({ reason, broken: ['test t'] });
  });

  test('does not excuse a test that it was not given for', async () => {
    const w = await world();
    await w.write(pin('t', 'ana'));
    const id = await asWrite(w);
    await w.write(pin('later', 'ana'));
    await refused(w.approve('gil', id), 'invalid', 'say why in the comment');
    await w.approve('gil', id, { comment: 'So is the later one' });
    expect((await w.latest()).reason).toBe(`${reason}\ngil, who approved it: So is the later one`);
  });
});

describe('an approved request', () => {
  const accessOf = async (w, user, id) => (await w.view(user, 'proposal', { id })).access;

  test('says that the read is still refused, until it no longer is', async () => {
    const w = await world();
    const id = await w.ask('cy');
    await w.approve('gil', id);
    expect(await accessOf(w, 'cy', id)).toMatchObject({ status: 'refused', reason: 'NO_TRAVERSAL' });
    await w.write([{ op: 'role.give', role: 'analyst', kind: 'user', name: 'cy' }]);
    expect(await accessOf(w, 'cy', id)).toMatchObject({ status: 'readable' });
  });

  test('follows a rename, a deny, its end and a drop', async () => {
    const w = await world();
    const [id, object] = [await w.ask(), 'snow.archive.sales'];
    await w.approve('gil', id);
    await w.write([
      { op: 'object.create', value: { type: 'SCHEMA', fullName: 'snow.archive' } },
      { op: 'object.rename', name: ORDERS, to: object },
    ]);
    expect(await accessOf(w, 'ana', id)).toMatchObject({ status: 'readable' });
    await w.write([{ op: 'tag.assign', object, tag: 'secret', values: [] }]);
    expect(await accessOf(w, 'gil', id)).toMatchObject({ summary: expect.stringContaining('nobody_reads_secrets') });

    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * DAY_MS);
    expect(await accessOf(w, 'ana', id)).toMatchObject({ status: 'ended' });
    later.mockRestore();
    await w.write([{ op: 'object.delete', name: object }]);
    expect(await accessOf(w, 'ana', id)).toMatchObject({ status: 'gone' });
  });
});

test('My access lists what I asked for, what waits first, and nothing that others asked for', async () => {
  const w = await world();
  const [waiting, rejected] = [await w.ask('cy'), await w.ask('cy', { object: 'snow.sales.refunds' })];
  await reject(await w.by('gil'), rejected, 'Not yet');
  await w.ask('ana', { until: inDays(3) });
  expect((await w.view('cy', 'myRequests')).items).toMatchObject([
    { id: waiting, status: 'waiting', approvers: { first: ['admin', 'gil', 'gus', 'olga'] } },
    { id: rejected, status: 'rejected', outcome: { comment: 'Not yet' } },
  ]);
  expect(await w.view('cy', 'waitingRequests')).toEqual([{ id: waiting, object: ORDERS }]);
  expect((await w.view('gil', 'myRequests')).total).toBe(0);
});

test('a first approval is not said to have lost its authority because four eyes was turned off', async () => {
  const w = await world();
  await w.write(fourEyes(true));
  const id = await w.ask();
  await w.approve('gil', id);
  await w.approve('olga', await w.send('admin', fourEyes(false)));
  expect((await w.view('ana', 'proposal', { id })).decisions).toMatchObject([{ by: 'gil', lapsed: undefined }]);
});
