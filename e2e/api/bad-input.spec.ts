import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { ADMIN_PASSWORD, sendPassword } from '../support/server';
import { ADMIN_TOKEN, expect, test } from './support';
import { WORLD } from './support/world';

const NAMES = ['a.b', 'a/b', 'a b+c', '100%', '%2F', 'Zoë 数据', 'a\\b', '?#', '__proto__', '<script>', '..'];
const inPath = (name) => encodeURIComponent(name).replaceAll('.', '%2E');

test('a name in a path can hold anything', async ({ admin, load }) => {
  const api = await load(WORLD);
  for (const name of [...NAMES, '数'.repeat(800)]) {
    await api.send('POST', '/tags', { name });
    await api.send('POST', '/catalogs/kafka/schemas/events/topics', { name });
    const object = `/objects/topic/${inPath(`kafka.events.\`${name}\``)}`;
    await api.send('POST', `${object}/tags`, { tagsToAdd: [name] });
    expect((await api.get(`${object}/tags/${inPath(name)}/`)).tag.name).toBe(name);
    expect((await api.get(`/catalogs/kafka/schemas/events/topics/${inPath(name)}`)).topic.name).toBe(name);
  }
  expect((await api.get(`/tags/${inPath('Zoë 数据'.normalize('NFD'))}`)).tag.name).toBe('Zoë 数据');

  const odd = admin.in('a.b/c 100% 数据');
  await odd.post('/api/metalakes', { name: odd.metalake });
  expect((await odd.delete('')).dropped).toBe(true);
});

test('what is wrong with a URL, a method or a header is told in JSON', async ({ load }) => {
  const api = await load();
  for (const path of ['/api', '/api/', '/api/nothing', '/api//version', '/api/x/../version', '/api/console/%zz'])
    await api.fails('404 NotFound', 'GET', path);
  for (const path of [
    '/tags/%zz',
    '/tags/%E0%A4',
    '/tags/%00',
    '/tags?details=%',
    '/tags?details=true&details=false',
    '/tags?__proto__=1',
  ])
    await api.fails('400 IllegalArgument', 'GET', path);
  for (const method of ['DELETE', 'OPTIONS', 'TRACE', 'PROPFIND'])
    expect((await api.fails('405 UnsupportedOperation', method, '/tags')).message).toContain('It takes GET, POST.');
  await api.fails('400 IllegalArgument', 'BREW', '/tags');
  await api.fails('400 IllegalArgument', 'GET', '/tags/Zoë');
  await api.fails('431 IllegalArgument', 'GET', `/tags/${'x'.repeat(70_000)}`);
  for (const header of ['Accept', 'Content-Type'])
    await api.with({ [header]: 'application/vnd.gravitino.v3+json' }).fails('406 UnsupportedOperation', 'GET', '/tags');
});

test("the console's own routes fail in the same shape", async ({ load }) => {
  const api = await load();
  for (const [expected, method, path] of [
    ['405 UnsupportedOperation', 'POST', '/api/health'],
    ['405 UnsupportedOperation', 'GET', '/api/console/totals'],
    ['405 UnsupportedOperation', 'PUT', '/api/console/download'],
    ['405 UnsupportedOperation', 'DELETE', '/api/auth/session'],
    ['400 IllegalArgument', 'GET', '/api/auth/nothing'],
    ['400 IllegalArgument', 'POST', `/api/console/totals?metalake=${api.metalake}`],
    ['400 IllegalArgument', 'POST', '/api/auth/callback/nothing'],
  ])
    await api.fails(expected, method, path, method === 'GET' ? undefined : '{');
});

test('every route that takes a body refuses one that is not JSON, or of the wrong type', async ({ load }) => {
  const api = await load(WORLD);
  const before = await api.get('');
  const operations = api.contract.operations.filter(({ requestBody, path }) => requestBody && !path.includes('/idp/'));
  expect(operations.length).toBeGreaterThan(40);
  for (const { method, path, parameters } of operations) {
    const given = (name) =>
      name === 'metalake' ? api.metalake : (parameters.find((each) => each.name === name).schema.enum?.[0] ?? '1');
    const url = path.replace(/\{(\w+)\}/g, (_, name) => given(name));
    for (const body of ['{"name":', '[]', 'null', { unknown: 1 }])
      await api.fails('400 IllegalArgument', method.toUpperCase(), url, body);
  }
  expect(await api.get('')).toEqual(before);
});

test('a faulty body is told with each cause and its place', async ({ load }) => {
  const api = await load();
  const { faults } = await api.fails('400 IllegalArgument', 'POST', '/tags', {
    name: 7,
    coment: 'x',
    allowedValues: [true],
  });
  expect(faults).toEqual([
    { path: ['coment'], message: 'Unknown key "coment". Did you mean "comment"?' },
    { path: ['name'], message: 'Expected text in "name", but found 7.' },
    { path: ['allowedValues', 0], message: 'Expected text in "allowedValues", but found true.' },
  ]);
  const deep = (open, close) => open.repeat(50_000) + '1' + close.repeat(50_000);
  for (const [method, path, body] of [
    ['POST', '/tags', Buffer.from([0x22, 0xff, 0x22])],
    ['POST', '/tags', { name: 'a\0b' }],
    ['POST', '/tags', { name: 'a', properties: { key: 'x'.repeat(1_000_000) } }],
    ['PUT', '', { updates: Array(1001).fill({ '@type': 'updateComment' }) }],
    ['POST', '/tags?dryrun=true', { name: 'a' }],
    ['POST', '/policies', `{"name":"a","policyType":"custom","content":${deep('[', ']')}}`],
    [
      'PUT',
      '/tags/a/policies/b',
      `{"selector":{"type":"EXPRESSION","expression":${deep('{"operator":"ALL_OF","conditions":[', ']}')}}}`,
    ],
  ])
    await api.fails('400 IllegalArgument', method, path, body);
  await api.fails('409 OptimisticLock', 'POST', '/tags?revision=7', { name: 'a' });
  expect((await api.get('/tags')).names).toEqual([]);
});

test('a body past the limit is refused, whether or not it states its length', async ({ load }) => {
  const api = await load();
  const bytes = 16 * 2 ** 20 + 1;
  for (const [headers, chunk] of [
    [{ 'Content-Length': bytes }, ' '],
    [{}, ' '.repeat(bytes)],
  ]) {
    const url = `${api.origin}/api/metalakes/${api.metalake}/tags`;
    const sent = request(url, {
      method: 'POST',
      headers: { ...headers, Authorization: `Bearer ${ADMIN_TOKEN}` },
      agent: false,
    });
    sent.write(chunk);
    const [response] = await once(sent, 'response');
    expect(await json(response)).toMatchObject({ code: 1001, message: 'The body is larger than 16 MiB.' });
    sent.destroy();
  }
});

test('a token is taken as Bearer or as the password of Basic, and nothing else is', async ({ admin }) => {
  const basic = (password) => admin.with({ Authorization: `Basic ${btoa(`admin:${password}`)}` });
  expect((await basic(ADMIN_TOKEN).get('/api/authn/me')).principal).toBe('admin');
  for (const stranger of [basic('dummy'), basic(ADMIN_PASSWORD), admin.as('wrong'), admin.as(undefined)])
    expect((await stranger.fails('401 Unauthorized', 'GET', '/api/authn/me')).code).toBe(1011);
});

test("a session's cookie writes from the console's own pages only", async ({ load, request }) => {
  const api = await load();
  await sendPassword(request, api.origin, ADMIN_PASSWORD);
  const Cookie = (await request.storageState()).cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
  const browser = api.as(undefined).with({ Cookie, 'Content-Type': 'text/plain' });

  for (const headers of [
    { Origin: 'https://elsewhere.example' },
    { Origin: 'null' },
    { Origin: 'http://127.0.0.1:1' },
    { 'Sec-Fetch-Site': 'same-site' },
    { Origin: 'https://elsewhere.example', Authorization: `Basic ${btoa('a:b')}` },
  ])
    await browser.with(headers).fails('403 Forbidden', 'POST', '/tags', { name: 'foreign' });
  await browser.with({ Origin: api.origin }).post('/tags', { name: 'own' });
  expect((await api.get('/tags')).names).toEqual(['own']);
});
