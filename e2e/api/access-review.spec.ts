import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import readWorkbook from 'read-excel-file/node';
import { parse as parseYaml } from 'yaml';
import { ADMIN_TOKEN, covers, expect, test } from './support';
import { asUser } from './support/world';

const FILE = 'test/two-catalogs.yaml';
const { metalake: _, ...WORLD } = parseYaml(readFileSync(FILE, 'utf8'));
const REVIEW = '/access/review';

const rowsIn = (csv) => parse(csv, { columns: true });
const readers = async (api, query) => rowsIn(await api.get(`${REVIEW}?${query}`)).map(({ user }) => user);

const tagwarden = (env, ...args) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      ['bin/tagwarden.js', 'access-review', ...args],
      { env: { ...process.env, ...env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

test('the review is of the latest revision or a past one, and says which', async ({ load }) => {
  const api = await load(WORLD);
  await api.put('/permissions/users/bob/revoke', { roleNames: ['analyst'] });
  expect(await readers(api, 'scope=sales.eu.orders')).toEqual(['admin', 'cara', 'olga', 'paula']);

  const { headers, body } = await api.send('GET', `${REVIEW}?scope=sales&user=bob&revision=1&at=2030-01-01`);
  expect(headers).toMatchObject({
    'content-disposition': `attachment; filename="${api.metalake}-access-review-r1-20300101T000000Z.csv"`,
    'transfer-encoding': 'chunked',
    'tagwarden-revision': '1',
    'tagwarden-as-of': '2030-01-01T00:00:00Z',
    'tagwarden-partial': 'false',
  });
  expect(rowsIn(body)).toMatchObject([
    {
      object: 'sales.eu.orders',
      masks: 'email: HASH',
      filter: "region = 'EU'",
      revision: '1',
      as_of: '2030-01-01T00:00:00Z',
    },
  ]);
  expect((await api.send('GET', `${REVIEW}?format=XLSX`)).type).toMatch(/spreadsheetml\.sheet$/);
});

test('a delegate gets part of it, and a wrong question gets an error and no file', async ({ load }) => {
  const api = await load(WORLD);
  const [manny, paula] = [await asUser(api, 'manny'), await asUser(api, 'paula')];
  const { headers, body } = await manny.send('GET', REVIEW);
  expect(headers['content-disposition']).toContain('-partial-access-review-');
  expect(new Set(rowsIn(body).map(({ object, partial }) => `${object} ${partial}`))).toEqual(
    new Set(['sales.eu.leads yes', 'sales.eu.orders yes']),
  );
  expect(await readers(paula, 'tag=pii')).toEqual(['paula']);
  await paula.fails('403 Forbidden', 'GET', `${REVIEW}?user=bob`);
  await manny.fails('403 Forbidden', 'GET', `${REVIEW}?revision=1`);
  for (const query of ['format=pdf', 'at=noon', 'revision=-1', 'tags=pii'])
    await api.fails('400 IllegalArgument', 'GET', `${REVIEW}?${query}`);
  for (const query of ['revision=9', 'scope=nowhere', 'group=nobody', 'tag=PII'])
    await api.fails('404 NotFound', 'GET', `${REVIEW}?${query}`);
});

test('the command writes the same rows from a server and from a bundle', async ({ load, server }, testInfo) => {
  const { metalake } = await load(WORLD);
  const env = { TAGWARDEN_URL: server.url, TAGWARDEN_TOKEN: ADMIN_TOKEN };
  const asked = ['--group', 'finance', '--tag', 'pii', '--at', '2030-01-01'];
  const [book, never] = [testInfo.outputPath('review.xlsx'), testInfo.outputPath('never.csv')];
  const [local, remote, saved, wrong, past] = await Promise.all([
    tagwarden({}, FILE, ...asked),
    tagwarden(env, '--metalake', metalake, ...asked),
    tagwarden(env, '--metalake', metalake, ...asked, '--output', book),
    tagwarden(env, '--metalake', metalake, '--user', 'carla', '--output', never),
    tagwarden({}, FILE, '--revision', '1'),
  ]);
  expect(rowsIn(local.stdout)).toMatchObject([
    { object: 'hr.pay.salaries', tagged_in_clear: 'email', revision: '' },
    {},
  ]);
  expect(rowsIn(remote.stdout)).toEqual(rowsIn(local.stdout).map((row) => ({ ...row, revision: '1' })));
  expect(saved).toEqual({ status: 0, stdout: '', stderr: `Revision 1 of ${metalake}, as of 2030-01-01T00:00:00Z.\n` });
  expect((await readWorkbook(book))[0].data.map(([user]) => user)).toEqual(['user', 'cara', 'cara']);
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean "cara"') });
  expect(existsSync(never)).toBe(false);
  expect(past).toMatchObject({ status: 2, stderr: expect.stringContaining('are for a server') });
});

covers('Access review');
