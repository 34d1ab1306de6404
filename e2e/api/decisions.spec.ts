import { covers, expect, test } from './support';
import { asUser, certified, READ, replace } from './support/certified';

const CHECK = '/access/check';
const PAY = { ...READ, object: 'lake.hr.pay' };
const reasons = ({ decisions }) => decisions.map(({ reason, error }) => reason ?? error);
const withRoles = (api, roles) => api.with({ 'X-Gravitino-Active-Roles': roles });

/** Every page from `first` on. */
async function pagesOf(api, path, first?) {
  const pages = [first ?? (await api.get(path))];
  while (pages.at(-1).next) pages.push(await api.get(`${path}&cursor=${pages.at(-1).next}`));
  return pages;
}

test('a check gives the decision and its revision, and on request says why', async ({ load }) => {
  const api = await load(certified());
  const allowed = { code: 0, allowed: true, reason: 'ALLOWED', filter: null, masks: { email: 'HASH' }, hidden: [] };
  expect(await api.post(CHECK, READ)).toEqual({ ...allowed, revision: 1 });
  expect(await api.post(CHECK, { ...READ, action: 'select_table', at: null })).toMatchObject(allowed);
  expect(await api.post(`${CHECK}?explain=true`, READ)).toMatchObject({
    ...allowed,
    explanation: { summary: 'Allowed by policy read_certified.', columns: [{ name: 'email', outcome: 'MASKED' }] },
  });
  await replace(api, certified({ tags: [] }));
  expect(await api.post(CHECK, READ)).toEqual({
    ...allowed,
    allowed: false,
    reason: 'NO_ALLOW',
    masks: {},
    revision: 2,
  });

  for (const [body, message] of [
    [{ ...READ, action: 'CONSUME_TOPIC' }, 'does not fit the TABLE'],
    [{ ...READ, activeRole: [] }, 'Did you mean "activeRoles"?'],
    [{ ...READ, at: 'noon' }, '"noon" is not a time'],
    [{ requests: {} }, 'Expected a list'],
    [{ requests: [], ...READ }, 'Unknown key "user"'],
    [[READ], 'Expected a mapping'],
    ['{', 'not JSON'],
  ]) {
    expect((await api.fails('400 IllegalArgument', 'POST', CHECK, body)).message).toContain(message);
  }
  await api.in('nowhere').fails('404 NoSuchMetalake', 'POST', CHECK, READ);
});

test('a batch is answered in order, with an error in the place of a bad request, up to its limit', async ({ load }) => {
  const api = await load(certified());
  const changes = [
    {},
    { action: 'USE_MODEL' },
    { user: '__proto__' },
    { object: 'lake.none' },
    { user: 7 },
    { activeRoles: ['visitor'] },
    { at: '2999-01-01' },
  ];
  expect(
    reasons(await api.post(CHECK, { requests: [...changes.map((change) => ({ ...READ, ...change })), null] })),
  ).toEqual([
    'ALLOWED',
    expect.stringContaining('USE_MODEL does not fit'),
    'UNKNOWN_USER',
    'UNKNOWN_OBJECT',
    expect.stringContaining('Expected text in "user"'),
    'NO_ALLOW',
    'NO_ALLOW',
    expect.stringContaining('Expected a mapping'),
  ]);
  expect(await api.post(CHECK, { requests: [] })).toEqual({ code: 0, decisions: [], revision: 1 });

  for (const [path, most] of [
    [CHECK, 10_000],
    [`${CHECK}?explain=true`, 100],
  ]) {
    const { decisions } = await api.post(path, { requests: Array(most).fill(READ) });
    expect([decisions.length, 'explanation' in decisions.at(-1)]).toEqual([most, most === 100]);
    const refusal = await api.fails('400 IllegalArgument', 'POST', path, { requests: Array(most + 1).fill(READ) });
    expect(refusal.message).toContain(`at most ${most} requests`);
  }
});

test('anyone may ask about themselves, and about others only on what they oversee', async ({ load }) => {
  const api = await load(certified());
  const [alice, bob, stew, auditor] = await Promise.all(
    ['alice', 'bob', 'stew', 'auditor'].map((user) => asUser(api, user)),
  );
  const forbidden = expect.stringContaining('MANAGE_GRANTS');
  const batch = { requests: [READ, PAY, { ...PAY, user: 'nobody' }] };
  expect(reasons(await alice.post(CHECK, batch))).toEqual(['ALLOWED', 'ALLOWED', forbidden]);
  expect(reasons(await bob.post(CHECK, batch))).toEqual([forbidden, forbidden, forbidden]);
  expect(reasons(await stew.post(CHECK, batch))).toEqual(['ALLOWED', forbidden, forbidden]);
  expect(reasons(await auditor.post(CHECK, batch))).toEqual(['ALLOWED', 'ALLOWED', 'UNKNOWN_USER']);
  expect((await stew.fails('403 Forbidden', 'POST', `${CHECK}?explain=true`, PAY)).missing).toMatchObject([
    { privilege: 'MANAGE_GRANTS', on: { type: 'TABLE', name: 'lake.hr.pay' } },
  ]);

  const objects = '/access/objects?user=alice';
  const all = { objects: ['lake.hr.pay', 'lake.sales.orders'], total: 2, partial: false };
  for (const caller of [alice, auditor]) expect(await caller.get(objects)).toMatchObject(all);
  expect(await stew.get(objects)).toMatchObject({ objects: ['lake.sales.orders'], total: 1, partial: true });
  expect(await stew.get(`${objects}&under=lake.sales`)).toMatchObject({ total: 1, partial: false });
  expect((await stew.get('/access/users?object=lake.sales.orders.email')).users).toEqual(['admin', 'alice', 'stew']);

  for (const path of [
    objects,
    '/access/objects?user=nobody',
    '/access/users?object=lake.sales.orders',
    '/findings',
    '/history',
  ])
    await bob.fails('403 Forbidden', 'GET', path);
  for (const path of ['/access/users?object=lake.hr.pay', '/history']) await stew.fails('403 Forbidden', 'GET', path);
  await alice.in((await load(certified())).metalake).fails('403 Forbidden', 'POST', CHECK, READ);
});

test('the header of active roles narrows what the caller may ask, and decisions about them alone', async ({ load }) => {
  const stew = await asUser(await load(certified()), 'stew');
  const own = { ...READ, user: 'stew' };
  const batch = { requests: [own, { ...own, activeRoles: ['analyst', 'visitor'] }, { ...own, activeRoles: [] }, READ] };
  expect(reasons(await withRoles(stew, 'ALL').post(CHECK, batch))).toEqual([
    'ALLOWED',
    'ALLOWED',
    'NO_TRAVERSAL',
    'ALLOWED',
  ]);

  const steward = withRoles(stew, 'steward, visitor');
  expect(reasons(await steward.post(CHECK, batch))).toEqual(['NO_ALLOW', 'NO_ALLOW', 'NO_TRAVERSAL', 'ALLOWED']);
  expect((await steward.get('/access/objects?user=stew')).objects).toEqual([]);
  expect(await steward.get(`/access/users?object=${READ.object}`)).toMatchObject({
    users: ['admin', 'alice'],
    total: 2,
  });

  await withRoles(stew, 'analyst, visitor, auditor').fails('403 Forbidden', 'POST', CHECK, READ);
  expect((await withRoles(stew, 'NONE').post(CHECK, own)).reason).toBe('NO_TRAVERSAL');
});

test('a table with 2,500 readers lists them all, on one revision, whatever is written meanwhile', async ({ load }) => {
  const analysts = Array.from({ length: 2497 }, (_, i) => `reader ${i}`);
  const api = await load(certified({ analysts }));
  const path = `/access/users?object=${READ.object}`;
  const first = await api.get(path);
  await replace(api, certified({ analysts: analysts.slice(5), tags: [] }));

  const pages = await pagesOf(api, path, first);
  expect(pages.map(({ users, total, revision }) => [users.length, total, revision])).toEqual([
    [1000, 2500, 1],
    [1000, 2500, 1],
    [500, 2500, 1],
  ]);
  expect(pages.flatMap(({ users }) => users)).toEqual(['admin', 'alice', 'stew', ...analysts].sort());
  expect(await api.get(path)).toEqual({ code: 0, users: ['admin'], total: 1, revision: 2 });
});

test('a listing stays at its moment when a policy runs out between its pages', async ({ load }) => {
  const api = await load();
  const path = '/access/objects?user=alice&limit=1';
  let first;
  // On a slow machine the policy may run out before the first page. It is then given longer.
  for (let ms = 500; !first?.next; ms *= 2) {
    const lists = certified();
    lists.policies[0].content.validUntil = new Date(Date.now() + ms).toISOString();
    await replace(api, lists);
    first = await api.get(path);
  }
  await expect.poll(async () => (await api.get(path)).total, { timeout: 60_000 }).toBe(0);
  expect((await pagesOf(api, path, first)).map(({ objects }) => objects)).toEqual([['lake.hr.pay'], [READ.object]]);
  expect((await api.get(`${path}&at=2020-01-01`)).total).toBe(2);
});

test('a cursor shows nothing that its caller may not see now, and fits no other caller or question', async ({
  load,
}) => {
  const objects = ['a', 'b'].map((name) => ({ type: 'TABLE', fullName: `lake.sales.${name}`, tags: ['certified'] }));
  const lists = certified({ objects });
  const api = await load(lists);
  const stew = await asUser(api, 'stew');
  const nextOf = async (path) => `${path}&cursor=${(await stew.get(path)).next}`;
  const [users, tables] = [
    await nextOf('/access/users?object=lake.sales.b&limit=1'),
    await nextOf('/access/objects?user=alice&limit=1'),
  ];
  expect([(await stew.get(users)).users, (await stew.get(tables)).objects]).toEqual([['alice'], ['lake.sales.b']]);
  await api.fails('400 IllegalArgument', 'GET', users);
  await stew.fails('400 IllegalArgument', 'GET', users.replace('sales.b', 'sales.a'));

  lists.roles[2].grants.push({ type: 'TABLE', fullName: 'lake.sales.b', deny: ['MANAGE_GRANTS'] });
  await replace(api, lists);
  await stew.fails('403 Forbidden', 'GET', users);
  expect((await stew.fails('409 OptimisticLock', 'GET', tables)).message).toContain('Start it again');

  lists.roles[2].grants = [];
  await replace(api, lists);
  await stew.fails('403 Forbidden', 'GET', tables);
});

test('a listing says what is wrong with its question', async ({ load }) => {
  const api = await load(certified());
  for (const [expected, path, message] of [
    ['404 NoSuchMetadataObject', '/access/users?object=lake.sales.order', 'Did you mean "lake.sales.orders"'],
    ['404 NoSuchMetadataObject', '/access/objects?user=alice&under=lakes', 'Did you mean "lake"'],
    ['404 NoSuchUser', '/access/objects?user=alise', 'There is no user "alise"'],
    ['400 IllegalArgument', '/access/users', '"object" is missing'],
    ['400 IllegalArgument', '/access/users?object=lake', 'There is no read action'],
    ['400 IllegalArgument', '/access/objects?user=alice&limit=0', 'from 1 to 10000, not 0'],
    ['400 IllegalArgument', '/access/objects?user=alice&cursor=x', '"x" is not a cursor'],
    ['400 IllegalArgument', '/findings?severity=grave', 'error, warning, info'],
    ['400 IllegalArgument', '/history?limit=1001', 'from 1 to 1000, not 1001'],
  ]) {
    expect((await api.fails(expected, 'GET', path)).message).toContain(message);
  }
});

test('findings are paged, and cut to the objects that the caller oversees', async ({ load }) => {
  const deny = (name, users, bindings) => ({
    name,
    policyType: 'system_access_control',
    content: { effect: 'DENY', action: 'SELECT_TABLE', subjects: { users } },
    bindings,
  });
  const api = await load(
    certified({ policies: [deny('stop', ['alice'], [{ tag: 'certified' }]), deny('idle', ['bob'], [])] }),
  );
  const conflict = { kind: 'CONFLICT', severity: 'error', policies: ['read_certified', 'stop'], users: ['alice'] };
  expect(await (await asUser(api, 'stew')).get('/findings?severity=error')).toMatchObject({
    findings: [{ ...conflict, objects: [READ.object] }],
    partial: true,
  });

  const first = await api.get('/findings?limit=1');
  await replace(api, certified());
  expect((await pagesOf(api, '/findings?limit=1', first)).flatMap(({ findings }) => findings)).toMatchObject([
    { ...conflict, objects: [PAY.object, READ.object] },
    { kind: 'DEAD_POLICY', policies: ['idle'] },
    { kind: 'REDUNDANT', policies: ['idle'] },
  ]);
  expect(await api.get('/findings?severity=warning')).toMatchObject({ findings: [], partial: false });
  expect((await api.get('/findings?severity=warning&at=3000-01-01')).total).toBeGreaterThan(0);
});

test('the history is paged from the newest revision of its first page, and can be filtered', async ({ load }) => {
  const api = await load(certified());
  const auditor = await asUser(api, 'auditor');
  await replace(api, certified({ tags: [] }));
  await replace(api, certified({ tags: [], analysts: ['carol'] }));
  const first = await auditor.get('/history?limit=2');
  expect(first.entries[0]).toMatchObject({ revision: 3, actor: 'admin', at: expect.stringMatching(/^\d{4}-.*Z$/) });
  await replace(api, certified({ analysts: ['carol'] }));

  const revisionsIn = ({ entries }) => entries.map(({ revision }) => revision);
  expect((await pagesOf(auditor, '/history?limit=2', first)).map(revisionsIn)).toEqual([[3, 2], [1]]);
  expect(revisionsIn(await auditor.get('/history?user=carol'))).toEqual([3]);
  expect(revisionsIn(await auditor.get(`/history?object=${READ.object}`))).toEqual([4, 2, 1]);
});

covers('Decisions');
