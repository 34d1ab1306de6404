import '@/test/cheap-hashes.js';
import { describe, expect, test } from 'vitest';
import { serverWith, sessionOf, write } from '@/test/accounts';
import { describeUser } from '../../model/describe';
import { nameOf } from '../../model/state';
import { ADMINISTRATOR as admin } from '../../store';
import { syncActor } from '../../store/actor';
import { setPassword } from '../passwords';
import { actorOfProof } from '../sessions';
import { checkPassword } from '../sign-in';
import { mergeClaims } from './claims';
import { linkIdentity, startLinking, unlinkIdentity } from './linking';
import { providerIn } from './settings';
import { signOn } from './sign-on';

const env = {
  TAGWARDEN_OIDC_ISSUER: 'https://id.example',
  TAGWARDEN_OIDC_CLIENT_ID: 'tagwarden',
  TAGWARDEN_OIDC_CLIENT_SECRET: 'secret',
};
const provider = providerIn(env);
const server = serverWith(
  {
    version: 1,
    metalake: 'prod',
    owners: [{ group: 'owners' }],
    users: [{ name: 'pat' }, { name: 'bot', service: true }],
    groups: [
      { name: 'owners', groups: ['leads'] },
      { name: 'leads', synced: true, users: ['pat'] },
      { name: 'finance', synced: true },
      { name: 'Zürich', synced: true },
      { name: 'local' },
    ],
  },
  env,
);

const claims = (name, groups, more = {}) => ({
  iss: provider.issuer,
  sub: `id-${name}`,
  preferred_username: name,
  groups,
  ...more,
});
const arrive = (...given) => signOn(provider, claims(...given));
const nameIn = async (outcome) => (await actorOfProof(await outcome))?.name;
async function groupsOf(name) {
  const { state } = await server.store.current('prod');
  return [...state.groups.byId.values()]
    .filter(({ users }) => users.some((id) => nameOf(state.users, id) === name))
    .map((group) => group.name);
}

test('a newcomer is created in their synced groups, which then follow the claim, a revision for each change', async () => {
  expect(await nameIn(arrive('ann', ['finance', 'local', 'leads', 'unknown', '']))).toBe('ann');
  expect(await groupsOf('ann')).toEqual(['finance']);
  await write({ op: 'group.addMember', group: 'local', kind: 'user', name: 'ann' });
  await arrive('ann', 'Zürich'.normalize('NFD'));
  await arrive('ann', ['Zürich']);
  expect(await groupsOf('ann')).toEqual(['Zürich', 'local']);
  await arrive('ann', []);
  expect(await groupsOf('ann')).toEqual(['local']);
  const { entries } = await server.store.history.entries(await server.store.current('prod'), { take: 9 });
  const SYNC = 'single sign-on';
  expect(entries.map(({ actor }) => actor)).toEqual([SYNC, SYNC, 'admin', SYNC, 'admin']);
});

const GUID = '6f1c2a7e-3b4d-4c5e-8f90-a1b2c3d4e5f6';
const notSynced = async () =>
  (await server.database.use((prisma) => prisma.securityEvent.findMany({ where: { kind: 'GROUPS_NOT_SYNCED' } }))).map(
    ({ user, detail }) => `${user}: ${detail}`,
  );

test.each([
  [{ groups: undefined }, 'The provider sent no claim "groups"'],
  [{ groups: null }, 'The provider sent no claim "groups"'],
  [{ groups: undefined, _claim_names: { groups: 'src1' } }, 'too many groups'],
  [{ groups: undefined, hasgroups: true }, 'too many groups'],
  [{ groups: [{ name: 'finance' }] }, 'is not a list'],
  [{ groups: { finance: true } }, 'is not a list'],
  [{ groups: '' }, 'is not a list'],
  [{ groups: [GUID] }, `has "${GUID}"`],
  [{ groups: ['/emea/finance'] }, 'has "/emea/finance"'],
])('%j signs a user in, changes nothing and is logged', async (more, cause) => {
  await arrive('ann', ['finance']);
  const { revision } = await server.store.current('prod');
  expect(await nameIn(arrive('ann', [], more))).toBe('ann');
  expect((await server.store.current('prod')).revision).toBe(revision);
  const [logged, ...others] = await notSynced();
  expect([logged, others]).toEqual([expect.stringMatching(/^ann: .*\. Stays in "finance"\. Not put in "Zürich"$/), []]);
  expect(logged).toContain(cause);
});

test('a group with a claim value follows that value, and not its name', async () => {
  await write({ op: 'group.update', name: 'finance', value: { claimValue: GUID } });
  expect(await arrive('ann', ['finance'])).toBe('NoUser');
  await arrive('ann', [GUID, 'Zürich']);
  expect(await groupsOf('ann')).toEqual(['finance', 'Zürich']);
  await arrive('ann', [GUID.replace('6', '7'), 'Zürich']);
  expect([await groupsOf('ann'), await notSynced()]).toEqual([['Zürich'], []]);
});

test("Google admits a hosted domain's accounts by the ID token, named by their verified address", async () => {
  const more = { TAGWARDEN_OIDC_HOSTED_DOMAIN: 'Acme.example, acme.test', TAGWARDEN_OIDC_METALAKE: 'prod' };
  const google = providerIn({ ...env, ...more });
  const account = { iss: provider.issuer, sub: '1', email: 'ann@acme.example', email_verified: true };
  const from = (token, userInfo = {}) => signOn(google, mergeClaims({ ...account, ...token }, userInfo));
  expect(await from({})).toBe('OtherDomain');
  expect(await from({ hd: 'other.example' })).toBe('OtherDomain');
  expect(await from({}, { hd: 'acme.example' })).toBe('OtherDomain');
  expect(await from({ hd: 'acme.example', email_verified: false })).toBe('NoName');
  expect(await nameIn(from({ hd: 'acme.example' }))).toBe('ann@acme.example');
  expect(await from({})).toBe('OtherDomain');
});

test('someone in no synced group gets a user only in the metalake that the settings name', async () => {
  expect(await arrive('ann', ['local', 'leads'])).toBe('NoUser');
  expect(await nameIn(signOn({ ...provider, metalake: 'prod' }, claims('ann', [])))).toBe('ann');
});

test('two first sign-ons at once make one user', async () => {
  const both = [arrive('ann', ['finance']), arrive('ann', ['finance'])];
  expect(await Promise.all(both.map(nameIn))).toEqual(['ann', 'ann']);
});

test('the subject says who it is, and a name takes over nobody', async () => {
  await arrive('ann', ['finance']);
  expect(await nameIn(arrive('ann', [], { preferred_username: 'pat' }))).toBe('ann');
  for (const name of ['pat', 'bot', 'admin', 'ann']) {
    expect(await arrive(name, ['finance'], { sub: 'other' })).toBe('NameTaken');
  }
});

test.each([
  [{ iss: 'https://other.example' }, 'BadClaims'],
  [{ sub: '' }, 'BadClaims'],
  [{ groups: [{ name: 'finance' }] }, 'BadClaims'],
  [{ groups: undefined, _claim_names: { groups: 'src1' } }, 'BadClaims'],
  [{ preferred_username: 7 }, 'NoName'],
])('%j is turned away, and logged', async (more, fault) => {
  expect(await arrive('ann', ['finance'], more)).toBe(fault);
  expect(await server.database.use((prisma) => prisma.securityEvent.findMany())).toMatchObject([
    { kind: 'SIGN_IN_FAILED' },
  ]);
});

test('an e-mail address names a new user only if it is verified', async () => {
  const byMail = (email_verified) =>
    signOn({ ...provider, nameClaim: 'email' }, claims('ann', ['finance'], { email: 'a@b.c', email_verified }));
  expect([await byMail(undefined), await byMail('false')]).toEqual(['NoName', 'NoName']);
  expect(await nameIn(byMail(true))).toBe('a@b.c');
});

test('a linked owner stays one whatever the claim says, and unlinking ends the session', async () => {
  await expect(linkIdentity(await sessionOf('pat'), 'prod', 'pat', 'id-pat')).rejects.toMatchObject({
    kind: 'forbidden',
  });
  await expect(linkIdentity({ ...admin, viaToken: true }, 'prod', 'pat', 'id-pat')).rejects.toThrow('A token cannot');
  await expect(linkIdentity(admin, 'prod', 'bot', 'id-bot')).rejects.toThrow('is a service user');
  await linkIdentity(admin, 'prod', 'pat', 'id-pat');
  const session = await arrive('pat', ['finance']);
  expect(await groupsOf('pat')).toEqual(['leads', 'finance']);
  await expect(unlinkIdentity(await actorOfProof(session), 'prod', 'pat')).rejects.toThrow('no password');
  expect(await unlinkIdentity(admin, 'prod', 'pat')).toBe(true);
  expect(await unlinkIdentity(admin, 'prod', 'pat')).toBe(false);
  expect(await nameIn(session)).toBeUndefined();
});

test('a session links an identity only when it has asked to, with its password, and never a taken one', async () => {
  await arrive('ann', ['finance']);
  await setPassword(admin, 'prod', 'pat', 'correct horse');
  const session = await checkPassword('pat', 'correct horse');
  const ask = async (password) => startLinking(await actorOfProof(session), session, password);
  await expect(ask('a guess')).rejects.toThrow('not your current password');
  expect(await signOn(provider, claims('pat', ['finance']), session)).toBe('NameTaken');
  await ask('correct horse');
  expect(await signOn(provider, claims('ann', []), session)).toBe('LinkedElsewhere');
  await ask('correct horse');
  expect(await nameIn(signOn(provider, claims('someone', []), session))).toBe('pat');
  expect(await signOn(provider, claims('another', []), session)).toBe('NoUser');
});

test('disabling ends the session for good and keeps the user out, and a namesake inherits no link', async () => {
  const session = await arrive('ann', ['finance']);
  await write({ op: 'user.update', name: 'ann', value: { enabled: false } });
  expect(await arrive('ann', ['finance'], { preferred_username: 'ann2' })).toBe('Disabled');
  await write({ op: 'user.update', name: 'ann', value: { enabled: true } });
  expect(await nameIn(session)).toBeUndefined();
  await write({ op: 'user.delete', name: 'ann' }, { op: 'user.create', value: { name: 'ann' } });
  expect(await arrive('ann', ['finance'])).toBe('NameTaken');
});

test('the write path holds the system actor to its rule, and to its metalake', async () => {
  const { metalakeId } = await server.store.current('prod');
  const changes = [
    { op: 'user.create', value: { name: 'ann' } },
    { op: 'group.addMember', group: 'leads', kind: 'user', name: 'ann' },
  ];
  const send = (id) => server.store.write(syncActor(id, { name: 'ann' }), 'prod', changes, { route: 'test' });
  await expect(send(metalakeId)).rejects.toThrow('Single sign-on cannot make this change to the group "leads"');
  await expect(send(metalakeId + 1)).rejects.toThrow('no metalake "prod" in which');
});

test.each([
  [{ TAGWARDEN_OIDC_CLIENT_SECRET: '' }, 'needs TAGWARDEN_OIDC_CLIENT_SECRET'],
  [{ TAGWARDEN_OIDC_GROUP_CLAIM: 'g' }, 'no setting TAGWARDEN_OIDC_GROUP_CLAIM'],
  [{ TAGWARDEN_OIDC_ISSUER: 'http://localhost.example' }, 'must be an https URL'],
  [{ TAGWARDEN_OIDC_ISSUER: 'https://accounts.google.com/' }, 'Google needs TAGWARDEN_OIDC_HOSTED_DOMAIN'],
  [{ TAGWARDEN_OIDC_HOSTED_DOMAIN: '*' }, 'must be a domain'],
  [{ TAGWARDEN_OIDC_SCOPE: 'profile' }, 'must hold "openid"'],
])('the settings %j are refused', (more, message) => expect(() => providerIn({ ...env, ...more })).toThrow(message));

describe('mapped claims', () => {
  const mappedBy = (setting) => providerIn({ ...env, TAGWARDEN_OIDC_ATTRIBUTE_CLAIMS: setting });
  const mapped = mappedBy('unit, region = https://id.example/regions?v=2,');
  const REGIONS = 'https://id.example/regions?v=2';
  const ann = async () => {
    const { state } = await server.store.current('prod');
    return describeUser(state, state.users.byName.get('ann'));
  };
  async function attributesAfter(more, groups = ['finance'], by = mapped) {
    expect(await nameIn(signOn(by, claims('ann', groups, more)))).toBe('ann');
    return (await ann()).attributes;
  }
  const logged = async () =>
    (
      await server.database.use(({ securityEvent }) =>
        securityEvent.findMany({ where: { kind: 'ATTRIBUTES_NOT_SYNCED' } }),
      )
    ).map(({ detail }) => detail);
  const deny = (subjects) =>
    write({
      op: 'policy.create',
      value: {
        name: 'no',
        policyType: 'system_access_control',
        content: { effect: 'DENY', actions: ['SELECT_TABLE'], subjects },
      },
    });
  const TEMPS = { matching: [{ attributes: [{ name: 'unit', values: ['temp'] }] }] };

  test('become attributes, and a value that leaves its claim is taken back unless a person gave it too', async () => {
    expect(await attributesAfter({ unit: 7, [REGIONS]: ["O'Hare, 東", ' eu ', ''] })).toEqual({
      region: ["O'Hare, 東", 'eu'],
      unit: ['7'],
    });
    await write({ op: 'user.update', name: 'ann', value: { attributes: { region: ['eu', 'us'], unit: '7' } } });
    expect(await attributesAfter({ unit: 7, [REGIONS]: ['us', 'apac'] })).toEqual({
      region: ['apac', 'us'],
      unit: ['7'],
    });
    const { revision } = await server.store.current('prod');
    await attributesAfter({ unit: '7', [REGIONS]: ['apac', 'us', 'us'] });
    expect((await server.store.current('prod')).revision).toBe(revision);
    expect(await attributesAfter({ [REGIONS]: [] })).toEqual({ region: ['us'] });
    expect([(await ann()).origins, await logged()]).toEqual([undefined, []]);
  });

  test('are taken back once the setting no longer maps them', async () => {
    await attributesAfter({ unit: 'sales' });
    expect(await attributesAfter({ unit: 'sales' }, ['finance'], provider)).toBeUndefined();
  });

  test('keep a value that restricts until its claim plainly lacks it', async () => {
    await deny(TEMPS);
    await attributesAfter({ unit: ['temp', 'sales'] });
    expect(await attributesAfter({})).toEqual({ unit: ['temp'] });
    expect(await logged()).toEqual(['No claim confirms "unit". The values that restrict them stay']);
    expect(await attributesAfter({ unit: 'sales' })).toEqual({ unit: ['sales'] });
  });

  test('keep a value whose loss would lift a mask, when the claim is absent', async () => {
    const mask = { expression: "CASE WHEN has_attribute('unit', 'temp') THEN '***' ELSE value END" };
    const content = { mask, subjects: { everyone: true } };
    await write({ op: 'policy.create', value: { name: 'stars', policyType: 'system_column_mask', content } });
    await attributesAfter({ unit: ['temp', 'sales'] });
    expect(await attributesAfter({})).toEqual({ unit: ['temp'] });
  });

  test.each([[{ unit: { name: 'temp' } }], [{ unit: [2 ** 60] }], [{ _claim_names: { unit: 'src1' } }]])(
    '%j admits no newcomer, and gives nothing new while it may hide a restriction',
    async (more) => {
      await deny(TEMPS);
      expect(await signOn(mapped, claims('ann', ['finance'], more))).toBe('BadClaims');
      await attributesAfter({ unit: 'sales' });
      expect(await attributesAfter({ ...more, [REGIONS]: 'eu' }, ['finance', 'Zürich'])).toBeUndefined();
      expect(await groupsOf('ann')).toEqual(['finance']);
      expect(await logged()).toEqual([expect.stringMatching(/^The claim "unit" .*Not given new values of "region"/)]);
    },
  );

  test.each([
    ['a matching entry', { matching: [{ groups: ['finance'] }] }],
    ['its attribute', TEMPS],
  ])('a group that restricts through %s is not left on an unclear claim', async (_, subjects) => {
    await write({ op: 'group.update', name: 'finance', value: { attributes: { unit: 'temp' } } });
    await deny(subjects);
    await arrive('ann', ['finance']);
    await arrive('ann', ['Zürich', '/hr/temps']);
    expect(await groupsOf('ann')).toContain('finance');
  });

  test('take no address that the provider has not verified', async () => {
    const by = mappedBy('email');
    const email = 'ann@acme.example';
    expect(await attributesAfter({ email, email_verified: true }, ['finance'], by)).toEqual({ email: [email] });
    expect(await attributesAfter({ email }, ['finance'], by)).toBeUndefined();
  });

  test('are refused in a setting that cannot be read', () => {
    expect(() => mappedBy('unit=')).toThrow('but has "unit="');
    expect(() => mappedBy('unit, unit=ou')).toThrow('names the attribute "unit" twice');
  });
});

test('someone whose end date has come cannot sign on', async () => {
  await arrive('ann', ['finance']);
  await write({ op: 'user.update', name: 'ann', value: { validUntil: '2020-01-01' } });
  expect(await arrive('ann', ['finance'])).toBe('Disabled');
});
