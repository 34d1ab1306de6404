import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { ADMIN_TOKEN as TOKEN } from './api/support/client';
import { run, start } from './support/command';
import { expect, test } from './support/console';
import { startServer, type TestServer } from './support/server';

const BEARER = { Authorization: `Bearer ${TOKEN}` };

const folder = mkdtempSync(join(tmpdir(), 'tagwarden-as-code-'));
test.afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : stringify(content));
  return join(folder, name);
}

async function succeed(server: TestServer, ...args: string[]) {
  const { status, stdout, stderr } = await run(server, args);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

const apply = async (server, bundle, ...args: string[]) =>
  JSON.parse(await succeed(server, 'apply', file('apply.yaml', bundle), '--yes', '--json', ...args));
const exported = async (server, ...args: string[]) => parse(await succeed(server, 'export', ...args));
const refused = (words: string) => ({ status: 2, stderr: expect.stringContaining(words) });
const withUser = (bundle, name: string) => ({ ...bundle, users: [...bundle.users, { name, roles: ['analyst'] }] });
const namesIn = ({ users }) => users.map(({ name }) => name);

const WORLD = {
  version: 1,
  metalake: 'prod',
  users: [{ name: 'ann', roles: ['analyst'] }],
  roles: [{ name: 'analyst', grants: [{ type: 'CATALOG', fullName: 'c', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'tier' }],
  objects: [
    { type: 'CATALOG', fullName: 'c', tags: ['tier=gold'] },
    { type: 'SCHEMA', fullName: 'c.s', tags: ['tier=gold'] },
    { type: 'TABLE', fullName: 'c.s.orders' },
  ],
  policies: [
    {
      name: 'read_gold',
      policyType: 'access_control',
      content: { action: 'SELECT_TABLE', role: 'analyst' },
      bindings: [{ tag: 'tier', selector: { type: 'TAG_VALUE', value: 'gold' } }],
    },
  ],
};

test('an export applied to an empty store exports the same, and applied unchanged makes no revision @thorough', async ({
  server,
}) => {
  expect(await run(server, ['export'])).toMatchObject(refused('has no metalake yet'));
  expect(await succeed(server, 'apply', 'public/sample-company.yaml', '--yes')).toContain('Applied as revision 1.');
  const [yaml, json] = [join(folder, 'sample.yaml'), join(folder, 'sample.json')];
  for (const output of [yaml, json]) await succeed(server, 'export', '--output', output);
  for (const same of [yaml, json, 'public/sample-company.yaml'])
    expect(await succeed(server, 'apply', same)).toContain('Nothing to apply: at revision 1,');

  const second = await startServer({ env: { TAGWARDEN_ADMIN_TOKEN: TOKEN } });
  try {
    await succeed(second, 'apply', yaml, '--yes');
    await second.restart();
    expect(await succeed(second, 'export')).toBe(readFileSync(yaml, 'utf8'));
    expect(await succeed(second, 'export', '--json')).toBe(readFileSync(json, 'utf8'));
  } finally {
    await second.dispose();
  }
});

test('a team exports once and applies edit after edit, until an edit in the console stops it @thorough', async ({
  server,
  me,
}) => {
  await apply(server, WORLD);
  const bundle = await exported(server);
  delete bundle.objects.find(({ fullName }) => fullName === 'c.s').tags;
  // The catalog has the same tag and value.
  expect(await apply(server, bundle)).toMatchObject({
    applied: true,
    revision: 2,
    changes: [],
    edits: { added: [], changed: ['"c.s" in objects'], removed: [] },
  });
  expect(await apply(server, withUser(bundle, 'bob'))).toMatchObject({ revision: 3, summary: { gained: 1 } });

  await me.signIn();
  await me.newTag('by_hand');
  const next = withUser(withUser(bundle, 'bob'), 'cy');
  const stale = await run(server, ['apply', file('next.yaml', next), '--yes']);
  expect(stale).toMatchObject(refused('since revision 1: "by_hand" in tags'));
  expect(stale.stderr).toMatch(/Revision 4 was made by "admin" \(console[^]*--force/);
  expect(await apply(server, next, '--force')).toMatchObject({ revision: 5 });
  expect(await apply(server, withUser(next, 'di'))).toMatchObject({ revision: 6 });
});

test('apply asks first, and commits only the plan that it showed', async ({ server }) => {
  await apply(server, WORLD);
  const args = ['apply', file('ask.yaml', withUser(WORLD, 'bob'))];
  const answering = async (answer: string, meanwhile = async () => {}) => {
    const { stdin, asked, done } = start(server, args);
    await asked();
    await meanwhile();
    stdin.write(answer);
    return done;
  };
  expect(await succeed(server, ...args, '--dry-run')).toMatch(/GAINED SELECT_TABLE\n {2}1 user: bob/);
  expect(await run(server, args)).toMatchObject(refused('add --yes'));
  expect(await answering('n\n')).toMatchObject({ status: 1, stdout: expect.stringContaining('Nothing was changed') });
  const overtaken = await answering('y\n', () => apply(server, withUser(WORLD, 'cy')));
  expect(overtaken).toMatchObject(refused('at revision 2, not 1'));
  expect(namesIn(await exported(server))).toEqual(['admin', 'ann', 'cy']);
  expect(await answering('yes\n')).toMatchObject({ status: 0, stdout: expect.stringContaining('as revision 3') });
});

test('two applies at once give two revisions or one refusal, never a mixture @thorough', async ({
  server,
  request,
}) => {
  await apply(server, WORLD);
  const variant = (name: string) => ({ ...withUser(WORLD, name), comment: name });
  const expectToBe = async (name: string) => {
    const bundle = await exported(server);
    expect([bundle.comment, namesIn(bundle)]).toEqual([name, ['admin', 'ann', name]]);
  };

  const names = ['bob', 'cy'];
  const commands = names.map((name) => start(server, ['apply', file(`${name}.yaml`, variant(name))]));
  for (const { asked } of commands) await asked();
  for (const { stdin } of commands) stdin.end('y\n');
  const results = await Promise.all(commands.map(({ done }) => done));
  expect(results.filter(({ status }) => status !== 0)).toMatchObject([refused('Look at the plan again')]);
  await expectToBe(names[results.findIndex(({ status }) => status === 0)]);

  const put = async (name: string) =>
    (await request.put(`${server.url}/api/metalakes/prod/bundle`, { headers: BEARER, data: variant(name) })).json();
  const revisions = (await Promise.all([put('di'), put('ed')])).map(({ revision }) => revision);
  expect(revisions.toSorted()).toEqual([3, 4]);
  await expectToBe(revisions[0] === 4 ? 'di' : 'ed');
});

test('a failed apply says why, and changes nothing @thorough', async ({ server, request }) => {
  const guarded = { ...WORLD, guardrails: [{ name: 'few', tag: 'tier', except: { users: ['ann', 'admin'] } }] };
  guarded.users = [...WORLD.users, { name: 'admin', roles: [] }];
  await apply(server, guarded);
  const before = await succeed(server, 'export');
  const breaking = withUser(guarded, 'bob');
  const trying = (bundle, env = {}) => run(server, ['apply', file('try.yaml', bundle), '--yes'], env);

  const faulty = 'version: 1\nmetalake: prod\nroles: [{ name: analyst }]\nusers: [{ name: a, roles: [Analyst] }]';
  expect((await trying(faulty)).stderr).toMatch(/try.yaml:4: .*Did you mean "analyst"/);
  expect(await trying(breaking)).toMatchObject(
    refused('the guardrail "few". To apply it all the same, give a --reason'),
  );
  expect(await trying({ ...WORLD, metalake: 'test' })).toMatchObject(refused('"test", but the server\'s is "prod"'));
  expect(await trying(WORLD, { TAGWARDEN_TOKEN: 'wrong' })).toMatchObject(refused('does not accept the token'));
  expect(await trying(WORLD, { TAGWARDEN_TOKEN: '' })).toMatchObject(refused('Set TAGWARDEN_TOKEN'));
  expect(await trying(WORLD, { TAGWARDEN_URL: '' })).toMatchObject(refused('Set TAGWARDEN_URL'));
  expect(await trying(WORLD, { TAGWARDEN_URL: `${server.url}/x` })).toMatchObject(refused('Check TAGWARDEN_URL'));
  for (const [data, words] of [
    [faulty, 'Line 4: '],
    [breaking, 'give a reason'],
  ]) {
    const response = await request.put(`${server.url}/api/metalakes/prod/bundle`, { headers: BEARER, data });
    const error = { code: 1001, type: 'IllegalArgumentException', message: expect.stringContaining(words), stack: [] };
    expect([response.status(), await response.json()]).toMatchObject([400, error]);
  }
  await server.stop();
  expect(await trying(WORLD)).toMatchObject(refused(`Cannot reach the server at ${server.url}`));

  await server.start();
  expect(await succeed(server, 'export')).toBe(before);
  expect(await apply(server, breaking, '--reason', 'Audit')).toMatchObject({ revision: 2, broken: [{ name: 'few' }] });
});

test('the routes speak the wire format, to a token or to a session on its own site', async ({
  server,
  me,
  request,
}) => {
  const odd = 'a/b% Zoë?';
  await apply(server, WORLD);
  await apply(server, WORLD, '--metalake', odd);
  expect(await run(server, ['export'])).toMatchObject(refused('Choose one with --metalake'));
  expect(await exported(server, '--metalake', odd)).toMatchObject({ metalake: odd });

  const api = `${server.url}/api/metalakes`;
  const call = async (path: string, options = {}, client = request) => {
    const response = await client.fetch(api + path, { headers: BEARER, ...options });
    return [response.status(), await response.json()];
  };
  const audit = { creator: 'admin', createTime: expect.stringMatching(/^\d{4}-.*Z$/) };
  expect(await call('')).toEqual([
    200,
    { code: 0, metalakes: [odd, 'prod'].map((name) => ({ name, properties: {}, audit })) },
  ]);
  for (const [path, options, status, code] of [
    ['', { headers: {} }, 401, 1011],
    ['/prod/bundle', { headers: {} }, 401, 1011],
    ['/prod/bundle', { headers: {}, method: 'PUT', data: WORLD }, 401, 1011],
    ['/prd/bundle', {}, 404, 1003],
    ['/prod/bundle', { method: 'POST' }, 405, 1006],
    ['', { headers: { ...BEARER, Accept: 'application/vnd.gravitino.v3+json' } }, 406, 1006],
    ['/prod/bundle?revision=9', { method: 'PUT', data: WORLD }, 409, 1012],
  ] as const) {
    expect(await call(path, options)).toMatchObject([status, { code, stack: [] }]);
  }
  const yaml = await request.get(`${api}/prod/bundle?format=yaml`, { headers: BEARER });
  expect(await yaml.text()).toBe(await succeed(server, 'export', '--metalake', 'prod'));

  await me.signIn();
  const body = JSON.stringify(withUser(WORLD, 'bob'));
  const foreign = { method: 'PUT', data: body, headers: { Origin: 'https://elsewhere.example' } };
  expect(await call('/prod/bundle', foreign, me.page.request)).toMatchObject([403, { code: 1008 }]);
  const fromOwnPage = async (body) => (await fetch('/api/metalakes/prod/bundle', { method: 'PUT', body })).json();
  expect(await me.page.evaluate(fromOwnPage, body)).toEqual({ code: 0, revision: 2, changed: true });
});
