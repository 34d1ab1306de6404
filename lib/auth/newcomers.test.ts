import '@/test/cheap-hashes.js';
import { describe, expect, test } from 'vitest';
import { serverWith, sessionOf, write } from '@/test/accounts';
import { pendingIn } from '../changes/proposals';
import { requestAccess, sendProposal } from '../services/proposals';
import { ProposalReader } from '../services/proposals/reader';
import { Requester } from '../services/requester';
import { linkTarget, listTargets } from '../services/rollout';
import { ADMINISTRATOR as admin } from '../store';
import { acceptInvitation, invite, readInvitation } from './invitations';
import { confirmAccount, invitationStatus } from './newcomers';
import { linkIdentity } from './oidc/linking';
import { setPassword } from './passwords';
import { actorOfProof } from './sessions';
import { checkPassword } from './sign-in';
import { actorOfToken, createToken } from './tokens';

const role = (name, ...allow) => ({ name, grants: [{ type: 'METALAKE', allow }] });
const policy = (name, policyType, content) => ({ name, policyType, content, bindings: [{ tag: 'pii' }] });
const BUNDLE = {
  version: 1,
  metalake: 'prod',
  owners: [{ user: 'olga' }, { user: 'omar' }],
  users: [
    ...['olga', 'omar', 'nina', 'paul'].map((name) => ({ name })),
    { name: 'kim', roles: ['keeper', 'staff'] },
    { name: 'bot', service: true },
  ],
  groups: [{ name: 'interns' }, { name: 'board', roles: ['governor'] }],
  roles: [
    role('keeper', 'MANAGE_USERS'),
    role('staff', 'USE_CATALOG', 'USE_SCHEMA', 'CREATE_TAG'),
    role('governor', 'MANAGE_GRANTS', 'VIEW_ACCESS', 'CREATE_ROLE', 'CREATE_POLICY'),
  ],
  tags: [{ name: 'pii' }],
  objects: [{ type: 'TABLE', fullName: 'db.hr.pay' }],
};
const OIDC = { TAGWARDEN_OIDC_CLIENT_ID: 'a', TAGWARDEN_OIDC_CLIENT_SECRET: 'b' };
const server = serverWith(BUNDLE, { TAGWARDEN_OIDC_ISSUER: 'https://id.example', ...OIDC });

const IDENTITY = { issuer: 'https://id.example', subject: 'someone' };
const PASSWORD = 'chosen by nina';
const give = (role, name = 'nina') => ({ op: 'role.give', role, kind: 'user', name });
const join = (group) => ({ op: 'group.addMember', group, kind: 'user', name: 'nina' });
const owners = (...names) => ({ op: 'metalake.update', value: { owners: names.map((user) => ({ user })) } });
const inviteAs = async (name, user = 'nina') => invite(await sessionOf(name), 'prod', user);
const signIn = async (password = PASSWORD) => actorOfProof(await checkPassword('nina', password));
const inProd = (actor) => Requester.open(actor, 'prod');
const writeAs = (actor, ...changes) => server.store.write(actor, 'prod', changes, { route: 'test' });
const live = () => server.store.current('prod');
const logged = async (kind) =>
  (await server.store.securityLog.page((await live()).metalakeId, false, { kind, skip: 0, take: 9 })).events;

async function invitedBy(name) {
  await acceptInvitation((await inviteAs(name)).secret, PASSWORD);
  return signIn();
}

const NINA = { users: ['nina'] };
const MORE = [
  ['a role', give('governor')],
  ['a group with a role', join('board')],
  ['the ownership of the metalake', owners('admin', 'olga', 'nina')],
  ['the ownership of a table', { op: 'object.update', name: 'db.hr.pay', value: { owners: [{ user: 'nina' }] } }],
  [
    'an allow that starts later',
    {
      op: 'policy.create',
      value: policy('p', 'system_access_control', { action: 'SELECT_TABLE', subjects: NINA, validFrom: '2099-01-01' }),
    },
  ],
  [
    'an exception to a mask',
    {
      op: 'policy.create',
      value: policy('p', 'system_column_mask', { mask: 'HASH', subjects: { everyone: true }, except: NINA }),
    },
  ],
];

describe('inviting', () => {
  test('a keeper of users invites someone who has no more than they do, and that is logged', async () => {
    await write(give('staff'), join('interns'));
    const nina = await invitedBy('kim');
    await writeAs(nina, { op: 'tag.create', value: { name: 'new' } });
    expect(await logged('INVITED')).toMatchObject([{ actor: 'kim', user: 'nina' }]);
    expect((await logged('PASSWORD_SET'))[0].detail).toContain('from "kim"');
    const query = { search: 'password set', skip: 0, take: 9 };
    expect((await server.store.securityLog.page((await live()).metalakeId, false, query)).total).toBe(1);
  });

  test('takes the permission to manage users, and a session', async () => {
    await expect(inviteAs('paul')).rejects.toThrow('MANAGE_USERS');
    await expect(inviteAs('paul', 'nobody')).rejects.toThrow('MANAGE_USERS');
    const token = await actorOfToken((await createToken(admin, 'prod', 'olga', { name: 'ci' })).token);
    await expect(invite(token, 'prod', 'nina')).rejects.toThrow('A token cannot');
    expect(await logged('WRITE_REFUSED')).toHaveLength(3);
    for (const name of ['bot', 'admin']) await expect(inviteAs('olga', name)).rejects.toThrow('not a person');
  });

  test.each(MORE)('someone who has %s takes an owner', async (_, change) => {
    await write(change);
    await expect(inviteAs('kim')).rejects.toThrow('that you do not have');
    await inviteAs('olga');
  });

  test.each([
    ['a password', () => setPassword(admin, 'prod', 'nina', PASSWORD)],
    ['a token', () => createToken(admin, 'prod', 'nina', { name: 'ci' })],
    ['single sign-on', () => linkIdentity(admin, 'prod', 'nina', 'subject')],
    ["the administrator's link", () => invite(admin, 'prod', 'nina')],
    [
      'a request from an earlier sign-in',
      async () => {
        const until = new Date(Date.now() + 86_400_000).toISOString();
        await requestAccess(await inProd(await sessionOf('nina')), { object: 'db.hr.pay', until, reason: 'Pay' });
      },
    ],
  ])('someone who has %s is refused, even to an owner, and an earlier link stops working', async (_, arrange) => {
    const { secret } = await inviteAs('olga');
    await arrange();
    await expect(inviteAs('olga')).rejects.toThrow('a way to sign in');
    await expect(acceptInvitation(secret, 'known to olga')).rejects.toMatchObject({ kind: 'missing' });
  });
});

describe('a link', () => {
  test.each([
    ...MORE.map(([what, change]) => [`the user gains ${what}`, change]),
    ['the inviter loses the permission', { op: 'role.take', role: 'keeper', kind: 'user', name: 'kim' }],
    ['the inviter is disabled', { op: 'user.update', name: 'kim', value: { enabled: false } }],
    ['the inviter is deleted', { op: 'user.delete', name: 'kim' }],
  ])('is void for good once %s', async (_, change) => {
    const { secret } = await inviteAs('kim');
    await write(change);
    await expect(acceptInvitation(secret, PASSWORD)).rejects.toThrow('no longer works');
    await expect(readInvitation(secret)).rejects.toThrow('has expired');
    expect([await checkPassword('nina', PASSWORD), await logged('INVITATION_VOIDED')]).toMatchObject([
      undefined,
      [{ user: 'nina' }],
    ]);
  });

  test('opens no namesake in another metalake, and clears none of the failures under that name', async () => {
    await server.store.createMetalake(admin, 'other', [
      { op: 'bundle.load', bundle: { ...BUNDLE, metalake: 'other' } },
    ]);
    await setPassword(admin, 'other', 'nina', 'the other nina');
    await checkPassword('nina', 'a wrong guess');
    const failures = () => server.database.use(({ attempt }) => attempt.findMany({ orderBy: { key: 'asc' } }));
    const before = await failures();
    await acceptInvitation((await inviteAs('olga')).secret, PASSWORD);
    expect(await failures()).toEqual(before);
    await expect(Requester.open(await signIn(), 'other')).rejects.toMatchObject({ kind: 'forbidden' });
    expect((await signIn('the other nina')).accounts).toEqual([
      { metalakeId: expect.any(Number), userId: expect.any(Number) },
    ]);
  });
});

describe('an account that a keeper or an owner invited', () => {
  const NEW_ROLE = { op: 'role.create', value: { name: 'new' } };

  test.each([
    ['a role', give('governor')],
    ['the ownership of the metalake', owners('admin', 'nina')],
  ])('cannot use %s that it is given later, by session or token, until it is confirmed', async (_, change) => {
    const nina = await invitedBy('kim');
    const { token } = await createToken(nina, 'prod', 'nina', { name: 'ci' });
    await write(change);
    for (const actor of [await signIn(), await actorOfToken(token)]) {
      await expect(writeAs(actor, NEW_ROLE)).rejects.toThrow('confirms your account');
      expect((await inProd(actor)).rights).toMatchObject({ isOwner: false, seesEveryone: false });
    }
    const status = await invitationStatus(admin, await live(), nina.accounts[0].userId);
    expect(status).toEqual({ unconfirmed: { inviter: 'kim' } });

    await expect(confirmAccount(await sessionOf('kim'), 'prod', 'nina')).rejects.toMatchObject({ kind: 'forbidden' });
    await confirmAccount(admin, 'prod', 'nina');
    await writeAs(await signIn(), NEW_ROLE);
    expect(await logged('ACCOUNT_CONFIRMED')).toMatchObject([{ actor: 'admin', user: 'nina' }]);
  });

  test('loses the privileges that its inviter loses, and invites nobody itself', async () => {
    await write(give('governor'), give('keeper'));
    const nina = await invitedBy('olga');
    expect((await inProd(nina)).rights.seesEveryone).toBe(true);
    await expect(invite(nina, 'prod', 'paul')).rejects.toThrow('confirmed your account');
    await write({ op: 'user.delete', name: 'olga' });
    expect((await inProd(await signIn())).rights.seesEveryone).toBe(false);
  });

  test.each([
    ['a reset', () => invite(admin, 'prod', 'nina')],
    ['a password that the administrator sets', () => setPassword(admin, 'prod', 'nina', 'told to the real nina')],
  ])('loses its single sign-on and its open proposals by %s, until it is confirmed', async (_, reset) => {
    const until = new Date(Date.now() + 86_400_000).toISOString();
    const afterReset = async () => {
      const nina = await signIn();
      await server.database.transaction((tx) => server.store.identities.link(tx, nina.accounts[0], IDENTITY));
      const id = await requestAccess(await inProd(nina), { object: 'db.hr.pay', until, reason: 'Pay' });
      await reset();
      const { outcome } = await server.store.proposals.head((await live()).metalakeId, id);
      return [(await server.store.identities.linked(IDENTITY)).length, outcome?.status, outcome?.by.name];
    };
    await invitedBy('olga');
    expect(await afterReset()).toEqual([0, 'withdrawn', 'admin']);
    expect(await logged('IDENTITY_UNLINKED')).toHaveLength(1);

    await setPassword(admin, 'prod', 'nina', PASSWORD);
    await confirmAccount(admin, 'prod', 'nina');
    expect(await afterReset()).toEqual([1, undefined, undefined]);
  });

  test('operates no target that its inviter does not', async () => {
    const nina = await invitedBy('kim');
    const link = async (...operators) =>
      linkTarget(await inProd(admin), {
        name: 't',
        def: { kind: 'trino', catalog: 'db', url: 'http://127.0.0.1:1', operators },
      });
    await link('nina');
    expect(await listTargets(await inProd(nina))).toEqual([]);
    await link('nina', 'kim');
    expect(await listTargets(await inProd(nina))).toHaveLength(1);
  });

  async function approversOf(sender, ...changes) {
    const id = await sendProposal(await inProd(sender), { changes, message: 'More', reason: 'Needed' });
    return async () => pendingIn(await new ProposalReader(await inProd(admin)).one(id)).approvers.names();
  }

  test('approves nothing that its inviter could not', async () => {
    await invitedBy('kim');
    await write(give('governor'), { op: 'user.update', name: 'paul', value: { enabled: false, roles: ['governor'] } });
    const enable = { op: 'user.update', name: 'paul', value: { enabled: true } };
    const approvers = await approversOf(await sessionOf('kim'), enable);
    expect(await approvers()).toEqual(['admin', 'olga', 'omar']);
    await confirmAccount(admin, 'prod', 'nina');
    expect(await approvers()).toContain('nina');
  });

  test('has its proposal lapse when its inviter loses the privilege for it', async () => {
    await write(give('keeper'), { op: 'user.update', name: 'paul', value: { enabled: false, roles: ['governor'] } });
    const approvers = await approversOf(await invitedBy('kim'), {
      op: 'user.update',
      name: 'paul',
      value: { enabled: true },
    });
    await write({ op: 'role.take', role: 'keeper', kind: 'user', name: 'kim' });
    await expect(approvers()).rejects.toThrow('no longer applies');
  });

  test('is no second pair of eyes for its inviter, nor its inviter for it', async () => {
    await write(owners('admin', 'olga', 'omar', 'nina'), { op: 'metalake.update', value: { fourEyes: true } });
    const nina = await invitedBy('olga');
    expect(await (await approversOf(await sessionOf('olga'), give('governor', 'paul')))()).toEqual(['admin', 'omar']);
    expect(await (await approversOf(nina, give('governor', 'kim')))()).toEqual(['admin', 'omar']);
  });
});
