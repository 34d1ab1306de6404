import { covers, expect, test } from './support';

const PEOPLE = {
  owners: [{ user: 'pat' }],
  users: [{ name: 'pat' }, { name: 'a/b%' }, { name: 'bot', service: true }],
};
const OWN = `/users/${encodeURIComponent('a/b%')}/tokens`;
const tokenOf = async (api, path) => (await api.send('POST', path, { name: 'ci' })).body.token;

test('a token is shown once, works as Bearer and as Basic in its metalake only, and is revoked', async ({ load }) => {
  const [api, other] = [await load(PEOPLE), await load(PEOPLE)];
  const { token, id } = await api.post(OWN, { name: 'ci' });
  const basic = (password) => api.with({ Authorization: `Basic ${btoa(`anyone:${password}`)}` });
  const listed = await basic(token).get(OWN);
  expect(listed.tokens).toMatchObject([{ id, name: 'ci', createdBy: 'admin', lastUsedAt: expect.any(String) }]);
  expect(JSON.stringify(listed)).not.toContain(token);
  await basic('wrong').fails('401 Unauthorized', 'GET', OWN);
  await other.as(token).fails('403 Forbidden', 'GET', OWN);

  expect(await api.as(token).delete(`${OWN}/${id}`)).toMatchObject({ revoked: true });
  expect(await api.delete(`${OWN}/${id}`)).toMatchObject({ revoked: false });
  await api.as(token).fails('401 Unauthorized', 'GET', OWN);
});

test("an owner makes a service user's tokens and no other person's, and others learn no names", async ({ load }) => {
  const api = await load(PEOPLE);
  const pat = api.as(await tokenOf(api, '/users/pat/tokens'));
  const bot = api.as(await tokenOf(pat, '/users/bot/tokens'));
  await pat.fails('403 Forbidden', 'POST', OWN, { name: 'ci' });
  await pat.fails('404 NoSuchUser', 'POST', '/users/pot/tokens', { name: 'ci' });
  await bot.fails('403 Forbidden', 'POST', '/users/pot/tokens', { name: 'ci' });
  await bot.fails('403 Forbidden', 'DELETE', '/users/pat/tokens/1');
});

test('bad input makes no token', async ({ load }) => {
  const api = await load(PEOPLE);
  for (const body of [{}, { name: 7 }, { name: 'ci', expiresAt: '2001-01-01' }, { name: 'ci', scope: 'read' }]) {
    await api.fails('400 IllegalArgument', 'POST', OWN, body);
  }
  await api.fails('400 IllegalArgument', 'POST', `${OWN}?dryRun=true`, { name: 'ci', expiresAt: '2001-01-01' });
  expect(await api.post(`${OWN}?dryRun=true`, { name: 'ci' })).not.toHaveProperty('token');
  await api.fails('400 IllegalArgument', 'DELETE', `${OWN}/first`);
  expect((await api.get(OWN)).tokens).toEqual([]);
});

test('the security log has each refused write and each export, and no dry run', async ({ load, server }) => {
  const api = await load(PEOPLE);
  const bot = api.as(await tokenOf(api, '/users/bot/tokens'));
  const bundle = { version: 1, metalake: api.metalake, ...PEOPLE, tags: [{ name: 'new' }] };
  await bot.fails('403 Forbidden', 'PUT', '/bundle?dryRun=true', bundle);
  await bot.fails('403 Forbidden', 'PUT', '/bundle', bundle);
  await api.get('/bundle');
  const headers = { Authorization: `Bearer ${await tokenOf(api, '/users/pat/tokens')}` };
  const inConsole = (path, init?) =>
    fetch(`${server.url}/api/console/${path}metalake=${api.metalake}`, { headers, ...init });
  expect((await inConsole('download?format=csv&source={"from":0,"to":1}&')).status).toBe(200);

  const { items } = await (await inConsole('securityLog?', { method: 'POST', body: '{}' })).json();
  expect(items.filter(({ kind }) => kind !== 'TOKEN_MADE')).toMatchObject([
    { kind: 'EXPORTED', actor: 'pat', detail: expect.stringContaining('CSV') },
    { kind: 'EXPORTED', actor: 'admin', detail: expect.stringContaining('The bundle') },
    { kind: 'WRITE_REFUSED', actor: 'bot', viaToken: true, detail: expect.stringMatching(/^PUT \/bundle: /) },
  ]);
});

covers('Tokens');
