// It imports through `@`, which scripts/fixtures.js can point at an earlier release.
import { readFileSync } from 'node:fs';
import { digest, hashPassword } from '@/lib/auth/hash';
import { loadBundle } from '@/lib/changes';
import { createDraft } from '@/lib/services/drafts';
import { saveConnection } from '@/lib/services/imports/connections';
import { saveImport } from '@/lib/services/imports/reports';
import { requestAccess } from '@/lib/services/proposals';
import { Requester } from '@/lib/services/requester';
import { ADMINISTRATOR as admin } from '@/lib/store/actor';

export const SAMPLE = {
  metalake: 'larkspur',
  user: 'alice.moreau',
  password: 'a sample password',
  token: 'a sample token',
  connectionPassword: 'a sample password of a connection',
  oddText: 'Zoë said "\\N", {NULL}\tand\r\nwent\u2028on 🙂',
};

const addUser = (name, more) => ({ op: 'user.create', value: { name, ...more } });
const inDays = (days) => new Date(Date.now() + days * 86_400_000);

async function addHistory(store, bundleFile) {
  const { changes } = await loadBundle(readFileSync(bundleFile, 'utf8'), 'sample-company.yaml');
  await store.createMetalake(admin, SAMPLE.metalake, changes);
  const mask = (name, mask, supersedes) => ({
    op: 'policy.create',
    value: {
      name,
      policyType: 'system_column_mask',
      enabled: false,
      content: { mask, subjects: { everyone: true }, supersedes, validFrom: '2026-01-01T00:00:00.001Z' },
    },
  });
  const content = { zebra: null, apple: [1e21, SAMPLE.oddText] };
  const writes = [
    [addUser('NULL', { comment: SAMPLE.oddText }), addUser('leaver'), addUser('blank', { comment: '' })],
    [mask('first', 'HASH', []), mask('second', 'NULLIFY', ['first'])],
    [{ op: 'policy.create', value: { name: 'keys', policyType: 'custom', content } }],
    [{ op: 'tag.assign', object: 'lakehouse.finance.orders', tag: 'retention', values: ['NULL', '{a,"b"}'] }],
    [{ op: 'user.delete', name: 'leaver' }],
  ];
  for (const changes of writes) await store.write(admin, SAMPLE.metalake, changes, { route: 'test', message: 'Edit' });
  await store.createMetalake(admin, 'second');
  // The highest id belongs to no row.
  await store.createMetalake(admin, 'deleted');
  await store.deleteMetalake(admin, 'deleted');
  return store.current(SAMPLE.metalake);
}

async function addAccounts(store, accountOf) {
  const account = accountOf(SAMPLE.user);
  const hash = await hashPassword(SAMPLE.password);
  await store.credentials.initializeSetting('administratorPassword', hash);
  await store.attempts.add('a sample name', 60);
  await store.securityLog.recording(async (tx) => {
    const expiresAt = inDays(30);
    await store.credentials.setPassword(tx, account, hash);
    const token = await store.tokens.add(tx, admin, account, { name: 'first', hash: digest('first'), expiresAt });
    await store.tokens.add(tx, { ...admin, token }, account, { name: 'made', hash: digest(SAMPLE.token), expiresAt });
    await store.identities.link(tx, account, { issuer: 'https://login.example.com', subject: 'alice' });
    await store.passwordLinks.issue(
      tx,
      { ...accountOf('lena.brandt'), inviterId: account.userId },
      digest('a sample link'),
      expiresAt,
    );
    await store.inviters.add(tx, accountOf('nadia.rahman'), account.userId);
    await tx.reset.create({ data: { ...account, at: inDays(-60) } });
    await store.sessions.begin(tx, digest('a sample session'), expiresAt);
    return [{ kind: 'PASSWORD_SET', metalakeId: account.metalakeId, actor: admin, user: SAMPLE.user, detail: 'Set' }];
  });
}

async function addEngines(requester) {
  const { store, live } = requester;
  const { metalakeId } = live;
  const login = { url: 'postgresql://reader@db.example.com/shop', password: SAMPLE.connectionPassword };
  const entitlements = [{ table: 'hr.access', userColumn: 'login', columns: [{ column: 'region' }] }];
  await saveConnection(requester, 'shop', { ...login, entitlements }, { check: false });
  const report = { sources: ['shop'], counts: {}, notes: [], gone: [] };
  await saveImport(requester, { name: 'Import', report, changes: [addUser('imported')], extras: {} });
  const pattern = { label: 'Handy', value: 'phone', names: ['handy'], except: [], types: ['text'] };
  await store.patterns.save(live, [pattern], 0);
  const mapping = { catalog: 'warehouse', users: [] };
  const settings = { kind: 'postgresql', linkedIn: SAMPLE.metalake, mapping, operators: [], automatic: false };
  const event = { kind: 'TARGET_LINKED', metalakeId, actor: admin, detail: 'Linked' };
  await store.targets.save(metalakeId, 'shop', await store.secrets.seal(login), settings, event);
  await store.secrets.hashKey(metalakeId);
}

/** Puts something in every table. */
export async function fillStore(store, bundleFile = 'public/sample-company.yaml') {
  const live = await addHistory(store, bundleFile);
  const accountOf = (name) => ({ metalakeId: live.metalakeId, userId: live.state.users.byName.get(name).id });
  await addAccounts(store, accountOf);
  const requester = await Requester.open(admin, SAMPLE.metalake, store);
  await createDraft(requester, 'A joiner', { message: 'Add her', changes: [addUser('joiner')] });
  const asker = { name: 'NULL', isAdministrator: false, accounts: [accountOf('NULL')] };
  const request = { object: 'lakehouse.finance.orders', until: inDays(30).toISOString(), reason: 'A report' };
  const id = await requestAccess(await Requester.open(asker, SAMPLE.metalake, store), request);
  const asked = await store.proposals.head(requester.metalakeId, id);
  await store.proposals.noteFirstApproval(asked, requester.requireUser(), 'Agreed', false);
  await addEngines(requester);
}
