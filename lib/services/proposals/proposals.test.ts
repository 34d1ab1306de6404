import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { DATABASES } from '@/test/databases';
import { certify, fourEyes, inDays, ORDERS, proposalWorld, refused } from '@/test/proposal-world';
import { TWO_PLATFORMS } from '@/test/two-platforms';
import { exportBundle } from '../../model/export';
import { LIMITS } from '../../model/limits';
import { DAY_MS } from '../../model/time';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { Requester } from '../requester';
import { approve, reject, withdraw } from '.';
import { ProposalReader } from './reader';

afterEach(() => vi.restoreAllMocks());

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`proposals on ${kind}`, () => {
    let location, database, store;
    const open = async () => (store = new Store((database = await openDatabase(location))));
    beforeAll(async () => {
      location = await newLocation();
      await open();
    });
    afterAll(() => database.close());

    const world = () => proposalWorld(() => store);

    test('an approved write is one revision that names both people', async () => {
      const w = await world();
      await expect(w.write(certify(), 'tess')).rejects.toMatchObject({ proposable: true });
      const id = await w.send();
      expect([(await w.live()).revision, await w.reads('ana')]).toEqual([1, false]);
      expect(await w.approvers('tess', id)).toEqual(['admin', 'gil', 'gus', 'olga']);

      await w.approve('gil', id, { comment: 'Fine' });
      expect(await w.reads('ana')).toBe(true);
      expect(await w.latest()).toMatchObject({ revision: 2, actor: 'tess', approver: 'gil', route: 'proposal' });
      const byGil = await store.history.entries(await w.live(), { take: 5, filters: [{ keys: [], actor: 'gil' }] });
      expect(byGil.total).toBe(1);
      const outcome = { status: 'approved', by: { name: 'gil' }, comment: 'Fine', revision: 2 };
      expect(await (await w.seen('tess')).closed({ take: 5 })).toMatchObject({ heads: [{ id, outcome }], total: 1 });
    });

    test('only a write that lacks nothing but approval can be sent, once, and with a reason', async () => {
      const w = await world();
      await refused(w.send('tess', certify('kafka.events.clicks')), 'forbidden', 'EDIT_TAGS');
      await refused(w.send('tess', [{ ...certify()[0], tag: 'reviewed' }]), 'invalid', 'needs no approval');
      await refused(w.send('tess', certify('snow.sales.nothing')), 'invalid', 'snow.sales.nothing');
      for (const reason of [' ', 'a\0b', 7])
        await expect(w.send('tess', certify(), { reason })).rejects.toMatchObject({ faults: [{ path: ['reason'] }] });
      const sent = await Promise.allSettled([w.send(), w.send()]);
      expect(sent.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
      expect(await (await w.seen('tess')).open()).toHaveLength(1);
    });

    test('neither the proposer, a token, nor someone without the authority can approve', async () => {
      const w = await world();
      const id = await w.send();
      const token = await w.token('gil', id);
      await w.write([{ op: 'role.give', role: 'snow_governor', kind: 'user', name: 'tess' }]);
      await refused(w.approve('tess', id), 'forbidden', 'what you sent yourself');
      const byToken = approve(await Requester.open({ ...w.as('gil'), viaToken: true }, w.name, store), {
        id,
        token,
        comment: '',
      });
      await refused(byToken, 'forbidden', 'not a token');
      await refused(w.approve('kay', id, { token }), 'missing', `no proposal ${id}`);
      await w.write([{ op: 'role.take', role: 'snow_governor', kind: 'user', name: 'gil' }]);
      await refused(w.approve('gil', id, { token }), 'missing', `no proposal ${id}`);
      expect(await w.reads('ana')).toBe(false);
    });

    test('others see nothing of it, open or closed, nor does another metalake', async () => {
      const [w, other] = [await world(), await world()];
      const id = await w.send();
      await w.write([
        { op: 'grant.add', role: 'analyst', type: 'METALAKE', effect: 'ALLOW', privileges: ['VIEW_ACCESS'] },
      ]);
      const seesNothing = async () => {
        for (const user of ['kay', 'ana', 'cy']) {
          const seen = await w.seen(user);
          expect([await seen.open(), (await seen.closed({ take: 5 })).total]).toEqual([[], 0]);
          await refused(seen.one(id), 'missing', `no proposal ${id}`);
          await refused(reject(await w.by(user), id, 'No'), 'missing', `no proposal ${id}`);
          await refused(withdraw(await w.by(user), id), 'missing', `no proposal ${id}`);
        }
        await refused(other.read('olga', id), 'missing', `no proposal ${id}`);
      };
      await seesNothing();
      await w.approve('gil', id);
      await seesNothing();
      expect((await w.read('gus', id)).part).toBe('witness');
    });

    test('it is made anew on the current revision, unless that changes its plan', async () => {
      const w = await world();
      const [first, second] = [await w.send(), await w.send('tess', certify('snow.sales.refunds'))];
      const tokens = [await w.token('gil', first), await w.token('gil', second)];
      await w.write([{ op: 'tag.create', value: { name: 'unrelated' } }]);
      await w.approve('gil', first, { token: tokens[0] });
      expect((await w.live()).state.tags.byName.has('unrelated')).toBe(true);

      await w.write([{ op: 'role.give', role: 'analyst', kind: 'user', name: 'cy' }]);
      await refused(w.approve('gil', second, { token: tokens[1] }), 'stale', 'no longer the one that you saw');
      expect(await w.reads('cy', 'snow.sales.refunds')).toBe(false);
      await w.approve('gil', second);
      expect(await w.reads('cy', 'snow.sales.refunds')).toBe(true);
    });

    const tess = (value) => [{ op: 'user.update', name: 'tess', value }];
    test.each([
      ['its proposer is disabled', tess({ enabled: false }), 'has been disabled'],
      [
        'its proposer is replaced by a namesake',
        [
          { op: 'user.delete', name: 'tess' },
          { op: 'user.create', value: TWO_PLATFORMS.users[1] },
        ],
        'has been deleted',
      ],
      ['its proposer loses a privilege', tess({ roles: [] }), 'no longer has permission to use tags (APPLY_TAG)'],
      ['its object is dropped', [{ op: 'object.delete', name: ORDERS }], ORDERS],
      ['someone else has done it', certify(), 'changes nothing'],
      ['it widens nothing any more', [{ op: 'policy.delete', name: 'analysts_read_certified' }], 'without approval'],
    ])('it no longer applies, and can only be cleared away, once %s', async (_, changes, words) => {
      const w = await world();
      const id = await w.send();
      const token = await w.token('gil', id);
      await w.write(changes);
      expect((await w.read('gil', id)).evaluation.lapsed).toContain(words);
      await refused(w.read('kay', id), 'missing', 'no proposal');
      await refused(w.approve('gil', id, { token }), 'stale', 'no longer applies');
      await reject(await w.by('gil'), id, 'Gone');
      expect([(await w.live()).revision, await (await w.seen('gil')).open()]).toEqual([2, []]);
    });

    test('a renamed proposer is still its proposer', async () => {
      const w = await world();
      const id = await w.send();
      await w.write(tess({ name: '__proto__' }));
      await w.approve('gil', id);
      expect((await w.latest()).actor).toBe('__proto__');
    });

    test('two approvers at once give one revision, and the later learns who was first', async () => {
      const w = await world();
      const id = await w.send();
      const token = await w.token('gil', id);
      const results = await Promise.allSettled(['gil', 'gus'].map((user) => w.approve(user, id, { token })));
      const { revision, approver } = await w.latest();
      expect(revision).toBe(2);
      expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
        `This has been approved already, by "${approver}".`,
      ]);
    });

    test('one that is withdrawn while it is being approved writes nothing', async () => {
      const w = await world();
      const id = await w.send();
      const write = store.write.bind(store);
      vi.spyOn(store, 'write').mockImplementationOnce(async (...args) =>
        withdraw(await w.by('tess'), id).then(() => write(...args)),
      );
      await refused(w.approve('gil', id), 'stale', 'withdrawn already');
      expect([(await w.live()).revision, await w.reads('ana')]).toEqual([1, false]);
    });

    test('a rejection takes a comment, only the proposer withdraws, and either closes it for good', async () => {
      const w = await world();
      const id = await w.send();
      const token = await w.token('gil', id);
      await refused(withdraw(await w.by('olga'), id), 'forbidden', 'Only whoever sent');
      await refused(reject(await w.by('gil'), id, ' '), 'invalid', 'Say why');
      await reject(await w.by('gil'), id, 'Not audited');
      expect((await w.read('tess', id)).proposal.outcome).toMatchObject({ status: 'rejected', comment: 'Not audited' });
      await refused(w.approve('gus', id, { token }), 'stale', 'rejected already');
      const again = await w.send();
      await withdraw(await w.by('tess'), again);
      await refused(w.approve('gus', again, { token }), 'stale', 'withdrawn already');
    });

    test('approving what breaks a test takes a comment, which the history keeps', async () => {
      const w = await world();
      const pinned = { name: 't', user: 'ana', action: 'SELECT_TABLE', object: ORDERS, expect: { allowed: false } };
      await w.write([{ op: 'test.create', value: pinned }]);
      const id = await w.send();
      await refused(w.approve('gil', id), 'invalid', 'breaks a test');
      await w.approve('gil', id, { comment: 'The test is old' });
      expect(await w.latest()).toMatchObject({ reason: 'The test is old', broken: ['test t'] });
    });

    test('a proposed bundle undoes nothing that is done before it is approved', async () => {
      const w = await world();
      const bundle = exportBundle((await w.write(fourEyes(true))).state);
      bundle.objects.find(({ fullName }) => fullName === ORDERS).tags = ['certified'];
      const id = await w.send('olga', [{ op: 'bundle.load', bundle }]);
      await w.write([{ op: 'tag.create', value: { name: 'meanwhile' } }]);
      const { state } = await w.approve('admin', id);
      expect([await w.reads('ana'), state.tags.byName.has('meanwhile')]).toEqual([true, true]);
    });

    test("under four eyes an owner's widening write, and turning it off, take a second person, across a restart", async () => {
      const w = await world();
      expect(exportBundle((await w.live()).state)).not.toHaveProperty('fourEyes');
      await w.write(fourEyes(true));
      for (const changes of [certify(), fourEyes(false)])
        await expect(w.write(changes, 'olga')).rejects.toMatchObject({ proposable: true });
      const id = await w.send('olga', fourEyes(false));
      await database.close().then(open);
      expect(exportBundle((await w.live()).state).fourEyes).toBe(true);
      expect(await w.approvers('olga', id)).toEqual(['admin']);
      await refused(w.approve('olga', id), 'forbidden', 'what you sent yourself');
      expect((await w.approve('admin', id)).state).not.toHaveProperty('fourEyes');
    });

    test('having a right to edit does not make someone an approver of passing it on', async () => {
      const w = await world();
      const grants = [{ type: 'CATALOG', fullName: 'snow', allow: ['EDIT_OWNERS'] }];
      await w.write([{ op: 'role.update', name: 'analyst', value: { grants } }]);
      const owners = ['tess', 'cy'].map((user) => ({ user, type: 'TECHNICAL_OWNER' }));
      const id = await w.send('ana', [{ op: 'object.update', name: 'snow', value: { owners } }]);
      expect(await w.approvers('ana', id)).toEqual(['admin', 'gil', 'gus', 'olga']);
      expect(await (await w.seen('tess')).open()).toEqual([]);
    });

    test('a service user is never named as an approver', async () => {
      const w = await world();
      await w.write([{ op: 'user.create', value: { name: 'bot', service: true, roles: ['snow_governor'] } }]);
      expect(await w.approvers('tess', await w.send())).not.toContain('bot');
    });

    test('one person can have only so many waiting', async () => {
      const w = await world();
      const tables = Array.from({ length: LIMITS.openProposals }, (_, at) => `snow.sales.t${at}`);
      await w.write(tables.map((fullName) => ({ op: 'object.create', value: { type: 'TABLE', fullName } })));
      const ids = [];
      for (const object of tables) ids.push(await w.ask('ana', { object }));
      await refused(w.ask(), 'invalid', `${LIMITS.openProposals} proposals`);
      await w.ask('cy');
      await withdraw(await w.by('ana'), ids[0]);
      await w.ask();
    });

    test('a granted request is an expiring policy for that user and table, written as its approver', async () => {
      const w = await world();
      const until = inDays(7);
      const id = await w.ask('ana', { until });
      expect(await w.approvers('ana', id)).toEqual(['admin', 'gil', 'gus', 'olga']);
      await w.write([
        { op: 'user.update', name: 'ana', value: { name: 'Zoë' } },
        { op: 'user.create', value: { name: 'ana', roles: ['analyst'] } },
      ]);
      await w.approve('gil', id);
      expect(await w.latest()).toMatchObject({ actor: 'gil', approver: undefined, route: 'access request' });
      const end = Date.parse(until);
      expect([await w.reads('Zoë', ORDERS, end - 1), await w.reads('Zoë', ORDERS, end)]).toEqual([true, false]);
      expect([await w.reads('ana'), await w.reads('Zoë', 'snow.sales.refunds')]).toEqual([false, false]);
    });

    test('a request goes only to those who may write its policy, and never to whoever asks', async () => {
      const w = await world();
      const id = await w.ask('gil');
      expect(await w.approvers('gil', id)).toEqual(['admin', 'gus', 'olga']);
      await refused(w.approve('gil', id), 'forbidden', 'what you sent yourself');
      await w.write([
        { op: 'grant.remove', role: 'snow_governor', type: 'METALAKE', effect: 'ALLOW', privileges: ['CREATE_POLICY'] },
      ]);
      expect(await w.approvers('gil', id)).toEqual(['admin', 'olga']);
    });

    test('a request is refused for what is no leaf, is readable or is asked for already, and for a bad date', async () => {
      const w = await world();
      for (const object of ['snow.sales', `${ORDERS}.id`])
        await refused(w.ask('ana', { object }), 'invalid', 'not a table');
      await refused(w.ask('ana', { object: 'a`b' }), 'invalid', 'no object');
      await refused(w.ask('olga'), 'invalid', 'already read');
      await refused(w.ask('ana', { until: inDays(-1) }), 'invalid', 'not in the future');
      await refused(w.ask('ana', { until: inDays(LIMITS.requestDays + 1) }), 'invalid', 'days away');
      await refused(w.ask('ana', { until: 'soon' }), 'invalid', '"soon" is not a time');
      await w.ask();
      await refused(w.ask('ana', { until: inDays(9) }), 'invalid', 'sent this already');
    });

    test('a request lapses when its time has passed, or its table is another of the same name', async () => {
      const w = await world();
      const id = await w.ask();
      await w.token('gil', id);
      const later = new ProposalReader(await w.by('gil'), Date.now() + 8 * DAY_MS);
      expect((await later.one(id)).evaluation.lapsed).toContain('ended at');
      await w.write([{ op: 'object.delete', name: ORDERS }]);
      await w.write([{ op: 'object.create', value: { type: 'TABLE', fullName: ORDERS } }]);
      await refused(w.approve('gil', id, { token: '' }), 'stale', 'dropped and made again');
    });

    test('under four eyes a request takes two approvers besides whoever asks', async () => {
      const w = await world();
      await w.write(fourEyes(true));
      const id = await w.ask();
      expect(await w.approve('gil', id)).toBeUndefined();
      expect([await w.reads('ana'), await w.approvers('ana', id)]).toEqual([false, ['admin', 'gus', 'olga']]);
      await refused(w.approve('gil', id), 'forbidden', 'someone else');

      // A first approval counts only while its giver could still write the policy.
      await w.write([{ op: 'role.take', role: 'snow_governor', kind: 'user', name: 'gil' }]);
      expect(await w.approve('gus', id)).toBeUndefined();
      await w.approve('olga', id);
      expect(await w.reads('ana')).toBe(true);
      expect(await w.latest()).toMatchObject({ actor: 'gus', approver: 'olga' });
    });
  });
}
