import '@/test/cheap-hashes.js';
import { expect, test } from 'vitest';
import { serverWith, sessionOf, travelTo } from '@/test/accounts';
import { TWO_PLATFORMS } from '@/test/two-platforms';
import { planToken } from '../changes/plan-token';
import { pendingIn } from '../changes/proposals';
import { visibleReview } from '../changes/visibility';
import { check, finish } from '../engine';
import { LIMITS } from '../model/limits';
import { ADMINISTRATOR as admin, rightsIn } from '../store';
import { invite } from './invitations';
import { linkIdentity, unlinkIdentity } from './oidc/linking';
import { setPassword } from './passwords';
import { actorOfToken, createToken } from './tokens';
import * as proposals from '../services/proposals';
import { ProposalReader } from '../services/proposals/reader';
import { Requester } from '../services/requester';

const server = serverWith(
  {
    ...TWO_PLATFORMS,
    metalake: 'prod',
    fourEyes: true,
    owners: [...TWO_PLATFORMS.owners, { user: 'bot' }],
    users: [...TWO_PLATFORMS.users, { name: 'bot', service: true }],
  },
  { TAGWARDEN_OIDC_ISSUER: 'https://id.example', TAGWARDEN_OIDC_CLIENT_ID: 'a', TAGWARDEN_OIDC_CLIENT_SECRET: 'b' },
);
const object = 'snow.sales.orders';
const CERTIFY = [{ op: 'tag.assign', object, tag: 'certified', values: [] }];
const live = () => server.store.current('prod');
const as = (name) => (name === 'admin' ? admin : sessionOf(name));
const tokenFor = async (user, maker) => actorOfToken((await createToken(maker, 'prod', user, { name: 'ci' })).token);
const inProd = (actor) => Requester.open(actor, 'prod');
const send = async (actor) =>
  proposals.sendProposal(await inProd(actor), { changes: CERTIFY, message: 'Certify', reason: 'Audited' });
const pending = async (id) => pendingIn(await new ProposalReader(await inProd(admin)).one(id));
const approvers = async (id) => (await pending(id)).approvers.names();
const isMade = async () => check((await live()).state, { user: 'ana', object, action: 'SELECT_TABLE', at: 0 }).allowed;

async function approve(name, id) {
  const [actor, snapshot, { after, needs }, at] = [await as(name), await live(), await pending(id), Date.now()];
  const review = finish(visibleReview(rightsIn(actor, snapshot), { state: snapshot.state, at }, { state: after, at }));
  return proposals.approve(await inProd(actor), { id, comment: '', token: await planToken(review, needs) });
}

test.each(['olga', 'admin'])("a service user's proposal takes two people, though %s made its token", async (maker) => {
  const bot = await tokenFor('bot', await as(maker));
  await expect(server.store.write(bot, 'prod', CERTIFY, { route: 'test' })).rejects.toThrow('four eyes');
  const id = await send(bot);
  await approve('olga', id);
  await expect(approve('olga', id)).rejects.toThrow('that takes someone else');
  expect([await isMade(), await approvers(id)]).toEqual([false, ['admin', 'gil', 'gus']]);
  await approve('admin', id);
  expect(await isMade()).toBe(true);
  expect((await server.store.history.entries(await live(), { take: 1 })).entries).toMatchObject([
    { actor: 'bot', approver: 'admin', message: 'Certify (first approved by olga)' },
  ]);
});

test("a person's own token counts as that person", async () => {
  const own = await tokenFor('olga', await as('olga'));
  const id = await send(await tokenFor('olga', own));
  await expect(approve('olga', id)).rejects.toThrow('what you sent yourself');
  await approve('admin', id);
  expect(await isMade()).toBe(true);
});

test.each([
  ['a token that they made', () => tokenFor('olga', admin)],
  ['a token made by such a token', async () => tokenFor('olga', await tokenFor('olga', admin))],
  [
    'a password that they replaced',
    async () => {
      for (const password of ['her own password', 'known to admin']) await setPassword(admin, 'prod', 'olga', password);
      return sessionOf('olga');
    },
  ],
])('the administrator can never approve what was sent with %s', async (_, actAsOlga) => {
  const id = await send(await actAsOlga());
  travelTo(Date.now() + LIMITS.resetHours * 3_600_000 + 1);
  await expect(approve('admin', id)).rejects.toThrow('a credential that they issued');
  await approve('gil', id);
  expect(await isMade()).toBe(true);
});

const givePassword = () => setPassword(admin, 'prod', 'olga', 'a password');
const giveIdentity = () => linkIdentity(admin, 'prod', 'olga', 'a subject');
test.each([
  ['resets their password', givePassword, () => invite(admin, 'prod', 'olga')],
  ['sets another password', givePassword, givePassword],
  ['links an identity beside their password', givePassword, giveIdentity],
  ['sets a password beside their identity', giveIdentity, givePassword],
  ['unlinks their identity', giveIdentity, () => unlinkIdentity(admin, 'prod', 'olga')],
])('someone cannot approve for a while after the administrator %s', async (_, first, replace) => {
  const id = await send(admin);
  await first();
  expect(await approvers(id)).toContain('olga');
  await replace();
  await expect(approve('olga', id)).rejects.toThrow(`"olga" cannot approve for ${LIMITS.resetHours} hours`);
  travelTo(Date.now() + LIMITS.resetHours * 3_600_000 + 1);
  await approve('olga', id);
  expect(await isMade()).toBe(true);
});

test.each([
  [
    'make a second user an owner',
    [{ op: 'metalake.update', value: { owners: [{ user: 'admin' }, { user: 'olga' }, { user: 'cy' }] } }],
  ],
  ['give a second user authority', [{ op: 'user.create', value: { name: 'twin', roles: ['snow_governor'] } }]],
  [
    "take another owner's user by its name",
    [
      { op: 'user.update', name: 'admin', value: { name: 'former' } },
      { op: 'user.update', name: 'olga', value: { name: 'admin' } },
    ],
  ],
])('the administrator cannot %s alone', async (_, changes) => {
  await expect(server.store.write(admin, 'prod', changes, { route: 'test' })).rejects.toThrow('four eyes');
});
