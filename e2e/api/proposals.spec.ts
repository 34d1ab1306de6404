import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { TWO_PLATFORMS } from '../../test/two-platforms';
import { ADMIN_TOKEN, covers, expect, test } from './support';

const ORDERS = 'snow.sales.orders';
const CERTIFIED = {
  ...TWO_PLATFORMS,
  fourEyes: true,
  objects: TWO_PLATFORMS.objects.map((object) =>
    object.fullName === ORDERS ? { ...object, tags: ['certified'] } : object,
  ),
};

const as = async (api, user) => api.as((await api.post(`/users/${user}/tokens`, { name: 'test' })).token);

test('a write that needs approval is sent with ?propose, and can be read and withdrawn', async ({ load }) => {
  const api = await load({ ...TWO_PLATFORMS, fourEyes: true });
  const [gil, kay] = [await as(api, 'gil'), await as(api, 'kay')];
  expect(await api.fails('403 Forbidden', 'PUT', '/bundle', CERTIFIED)).toMatchObject({ proposable: true });
  await api.fails('400 IllegalArgument', 'PUT', '/bundle?propose=', CERTIFIED);
  const { status, body } = await api.send('PUT', '/bundle?propose=Audited&message=Certify', CERTIFIED);
  expect(status).toBe(202);
  const path = `/proposals/${body.proposal}`;

  const waiting = { id: body.proposal, status: 'waiting', proposer: 'admin', message: 'Certify', reason: 'Audited' };
  expect(await api.get(path)).toMatchObject({ proposal: waiting, approvers: ['gil', 'gus', 'olga'] });
  expect((await gil.get('/proposals')).proposals).toMatchObject([waiting]);
  expect((await kay.get('/proposals')).proposals).toEqual([]);
  await kay.fails('404 NotFound', 'GET', path);
  await api.fails('400 IllegalArgument', 'GET', '/proposals?closed=perhaps');

  await gil.fails('403 Forbidden', 'DELETE', path);
  await api.delete(path);
  await api.fails('409 OptimisticLock', 'DELETE', path);
  expect((await api.get('/proposals?closed=true')).proposals).toMatchObject([
    { status: 'withdrawn', outcome: { by: 'admin' } },
  ]);
});

test('a delegate can propose through any route that writes, but not past a missing privilege', async ({ load }) => {
  const api = await load(TWO_PLATFORMS);
  const tess = await as(api, 'tess');
  const certify = (object) => ['POST', `/objects/TABLE/${object}/tags?propose=Audited`, { tagsToAdd: ['certified'] }];
  await tess.fails('403 Forbidden', ...certify('kafka.events.clicks'));
  expect(await tess.send(...certify(ORDERS))).toMatchObject({ status: 202, body: { proposal: expect.any(Number) } });
  expect((await api.get(`/objects/TABLE/${ORDERS}/tags`)).names).toEqual([]);
  expect((await api.get('/proposals')).proposals).toMatchObject([{ proposer: 'tess', status: 'waiting' }]);
});

test('?propose makes a write that needs no approval', async ({ load }) => {
  const api = await load(TWO_PLATFORMS);
  expect(await api.put('/bundle?propose=Audited', { ...CERTIFIED, fourEyes: false })).toEqual({
    code: 0,
    revision: 2,
    changed: true,
  });
});

test('anyone can ask to read a table', async ({ load }) => {
  const ana = await as(await load(TWO_PLATFORMS), 'ana');
  const until = new Date(Date.now() + 86_400_000).toISOString().replace(/\.\d+/, '');
  await ana.fails('400 IllegalArgument', 'POST', '/access-requests', { object: 'snow', until, reason: 'A report' });
  const { proposal } = await ana.post('/access-requests', { object: ORDERS, until, reason: 'A report' });
  expect((await ana.get(`/proposals/${proposal}`)).proposal.request).toEqual({ object: ORDERS, until });
});

test('under four eyes apply is refused, and sends the file with --propose', async ({ load, server }, testInfo) => {
  const api = await load({ ...TWO_PLATFORMS, fourEyes: true });
  const file = testInfo.outputPath('prod.json');
  writeFileSync(file, JSON.stringify(CERTIFIED));
  const env = { ...process.env, TAGWARDEN_URL: server.url, TAGWARDEN_TOKEN: ADMIN_TOKEN };
  const apply = (...more) =>
    new Promise((resolve) => {
      const args = ['bin/tagwarden.js', 'apply', file, '--yes', '--metalake', api.metalake, ...more];
      execFile(process.execPath, args, { env }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });

  expect(await apply()).toMatchObject({ status: 2, stderr: expect.stringContaining('give --propose') });
  const { status, stdout } = await apply('--propose', 'Audited', '--json');
  const { proposals } = await api.get('/proposals');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { applied: false, proposal: proposals[0].id }]);
});

covers('Proposals');
