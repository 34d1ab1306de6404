import { expect } from 'vitest';
import { pendingIn } from '../lib/changes/proposals';
import { check } from '../lib/engine';
import { DAY_MS } from '../lib/model/time';
import { answer } from '../lib/services/console';
import { liveContext } from '../lib/services/console/context';
import { tokenOf } from '../lib/services/plans/source';
import { approve, requestAccess, sendProposal } from '../lib/services/proposals';
import { ProposalReader } from '../lib/services/proposals/reader';
import { Requester } from '../lib/services/requester';
import { ADMINISTRATOR as admin } from '../lib/store/actor';
import { TWO_PLATFORMS } from './two-platforms';

export const ORDERS = 'snow.sales.orders';
export const certify = (object = ORDERS) => [{ op: 'tag.assign', object, tag: 'certified', values: [] }];
export const fourEyes = (on) => [{ op: 'metalake.update', value: { fourEyes: on } }];
export const inDays = (days) => new Date(Date.now() + days * DAY_MS).toISOString();
export const refused = (promise, kind, words) =>
  expect(promise).rejects.toMatchObject({ kind, message: expect.stringContaining(words) });

let made = 0;

/** A metalake of its own with `TWO_PLATFORMS`, worked by people's names. The store can be opened anew meanwhile. */
export async function proposalWorld(store) {
  const name = `m${++made}`;
  const { metalakeId, state } = await store().createMetalake(admin, name, [
    { op: 'bundle.load', bundle: TWO_PLATFORMS },
  ]);
  const as = (user) =>
    user === 'admin'
      ? admin
      : {
          name: user,
          isAdministrator: false,
          viaToken: false,
          accounts: [{ metalakeId, userId: state.users.byName.get(user).id }],
        };
  const live = () => store().current(name);
  const by = (user) => Requester.open(as(user), name, store());
  const seen = async (user) => new ProposalReader(await by(user));
  const read = async (user, id) => (await seen(user)).one(id);
  const token = async (user, proposal, entry) => tokenOf(liveContext(await by(user)), { proposal, entry });
  return {
    ...{ name, as, by, live, seen, read, token },
    view: async (user, view, params = {}) => answer(liveContext(await by(user)), view, params),
    write: (changes, user = 'admin') => store().write(as(user), name, changes, { route: 'test' }),
    send: async (user = 'tess', changes = certify(), more = {}) =>
      sendProposal(await by(user), { changes, message: 'Certify', reason: 'Audited', ...more }),
    ask: async (user = 'ana', more = {}) =>
      requestAccess(await by(user), { object: ORDERS, until: inDays(7), reason: 'A report', ...more }),
    approve: async (user, id, more = {}) =>
      approve(await by(user), { id, comment: '', ...more, token: more.token ?? (await token(user, id, more.entry)) }),
    approvers: async (user, id) => pendingIn(await read(user, id)).approvers.names(),
    reads: async (user, object = ORDERS, at = Date.now()) =>
      check((await live()).state, { user, object, action: 'SELECT_TABLE', at }).allowed,
    latest: async () => (await store().history.entries(await live(), { take: 1 })).entries[0],
  };
}
