import { writeFileSync } from 'node:fs';
import { findPostgres, startPostgres } from '../../scripts/postgres.js';
import { connectPostgres } from '../../lib/connectors/postgresql/session';
import { LIMITS } from '../../lib/model/limits';
import { run, start } from '../support/command';
import { covers, expect, test } from './support';
import { asUser } from './support/certified';
import { STEWARDED } from './support/stewarded';

const HEADER = 'catalog,schema,table,column,tag\n';
const sheet = (...rows) => ({ files: [{ name: 'tags.csv', text: HEADER + rows.join('\n') }] });
const PII = 'lake,sales,orders,email,pii';
const CERTIFIED = 'lake,sales,orders,,certified';

const objectIn = async (api, name) => (await api.get('/bundle')).objects?.find(({ fullName }) => fullName === name);
const tagsOn = async (api) => {
  const { tags = [], columns } = await objectIn(api, 'lake.sales.orders');
  return [...tags, ...columns.flatMap(({ name, tags = [] }) => tags.map((tag) => `${name}:${tag}`))];
};

/** A client that sends this form, and the form's bytes. */
async function multipart(api, parts) {
  const form = new FormData();
  for (const [name, value] of parts) form.append(name, value);
  const encoded = new Response(form);
  return [api.with({ 'Content-Type': encoded.headers.get('content-type') }), Buffer.from(await encoded.arrayBuffer())];
}

test('an import is one revision, the same file again is none, and a file with less takes it away', async ({ load }) => {
  const api = await load(STEWARDED);
  expect(await api.post('/imports', sheet(PII, CERTIFIED))).toMatchObject({
    revision: 2,
    import: { sources: ['sheet:tags.csv'], hasChanges: true, counts: { assignments: { read: 2, added: 2 } } },
  });
  expect(await api.post('/imports', sheet(PII, CERTIFIED))).toMatchObject({
    revision: 2,
    import: { hasChanges: false },
  });
  await api.post('/imports?source=other', sheet(PII));
  await api.post('/imports', sheet('lake,sales,orders,,'));
  expect(await tagsOn(api)).toEqual(['email:pii']);
});

test('a value or an owner that a person gives again outlasts its source, and the others do not', async ({ load }) => {
  const api = await load(STEWARDED);
  const orders = (...rows) => ({
    files: [
      {
        name: 'tags.csv',
        text: ['catalog,schema,table,tag,value,owner', ...rows.map((row) => `lake,sales,orders,${row}`)].join('\n'),
      },
    ],
  });
  await api.post('/imports', orders('tier,gold,kim', 'tier,silver,lee'));
  const V2 = 'application/vnd.gravitino.v2+json';
  const v2 = api.with({ 'Content-Type': V2, Accept: V2 });
  await v2.post('/objects/table/lake.sales.orders/tags', { tagsToAdd: [{ name: 'tier', value: 'gold' }] });
  await api.put('/ownerships/table/lake.sales.orders/DATA_STEWARD', { owners: [{ name: 'kim', type: 'user' }] });
  await api.post('/imports', orders(',,'));
  expect(await tagsOn(api)).toEqual(['tier=gold']);
  expect((await objectIn(api, 'lake.sales.orders')).owners).toContainEqual({ user: 'kim', type: 'DATA_STEWARD' });
});

test('what has gone is listed, and dropped only on request', async ({ load }) => {
  const api = await load(STEWARDED);
  await api.post('/imports', sheet(PII, 'lake,sales,leads,,pii'));
  expect((await api.post('/imports', sheet(PII))).import.gone).toEqual([
    { fullName: 'lake.sales.leads', type: 'TABLE' },
  ]);
  expect(await objectIn(api, 'lake.sales.leads')).toBeDefined();
  await api.post('/imports?dropMissing=true', sheet(PII));
  expect(await objectIn(api, 'lake.sales.leads')).toBeUndefined();
});

test('a write that is pinned to a plan is refused if the source or the metalake has moved', async ({ load }) => {
  const api = await load(STEWARDED);
  const plan = await api.post('/imports?dryRun=true', sheet(PII));
  const pinned = `/imports?revision=${plan.revision}&digest=${plan.import.digest}`;
  await api.fails('409 OptimisticLock', 'POST', pinned, sheet(PII, CERTIFIED));
  expect(await api.post(pinned, sheet(PII))).toMatchObject({ revision: 2 });
  await api.fails('409 OptimisticLock', 'POST', pinned, sheet(PII));
});

test('files and a mapping come as a form, with names as they are', async ({ load }) => {
  const api = await load(STEWARDED);
  const file = new File(['Schema;Tabelle;Feld;Stufe\nsales;orders;email;pii'], 'Zoë’s <tags>.csv');
  const mapping = Object.entries({ Tabelle: 'table', Feld: 'column', Stufe: 'tag' }).map(([header, field]) => ({
    header,
    field,
  }));
  const [client, body] = await multipart(api, [
    ['file', file],
    ['mapping', JSON.stringify(mapping)],
  ]);
  expect((await client.post('/imports?catalog=lake', body)).import.sources).toEqual([`sheet:${file.name}`]);
  expect(await tagsOn(api)).toEqual(['email:pii']);
  expect((await client.fails('400 IllegalArgument', 'POST', '/imports', body.subarray(0, -60))).message).toContain(
    'cut off',
  );
});

test('bad input names its cause and changes nothing', async ({ load }) => {
  const api = await load(STEWARDED);
  const cutOff = { files: [...sheet(PII).files, { name: 'manifest.json', text: '{"metadata": {' }] };
  for (const [body, cause] of [
    [{}, 'either files or'],
    [{ ...sheet(PII), connection: 'shop' }, 'either files or'],
    [{ ...sheet(PII), mapping: [{ header: 'tag', field: 'colum' }] }, 'Did you mean "column"?'],
    [cutOff, 'manifest.json'],
  ])
    expect((await api.fails('400 IllegalArgument', 'POST', '/imports', body)).message).toContain(cause);
  await api.fails('404 NotFound', 'POST', '/imports', { connection: 'shop' });
  const huge = api.with({
    'Content-Type': 'multipart/form-data; boundary=x',
    'Content-Length': LIMITS.importBytes * 2,
  });
  expect((await huge.fails('400 IllegalArgument', 'POST', '/imports', '--x')).message).toContain('256 MiB together');
  expect(await tagsOn(api)).toEqual([]);
});

test('whoever may not apply "certified" by hand cannot by import, and one who needs approval proposes it', async ({
  load,
}) => {
  const api = await load(STEWARDED);
  const [ana, tess, carl] = [await asUser(api, 'ana'), await asUser(api, 'tess'), await asUser(api, 'carl')];
  const byHand = ['POST', '/objects/table/lake.sales.orders/tags', { tagsToAdd: ['certified'] }];
  const byImport = ['POST', '/imports', sheet(CERTIFIED)];
  await ana.fails('403 Forbidden', ...byImport);
  const { missing } = await tess.fails('403 Forbidden', ...byHand);
  expect(missing).toMatchObject([{ privilege: 'APPLY_TAG', on: { name: 'certified' } }]);
  expect((await tess.fails('403 Forbidden', ...byImport)).missing).toEqual(missing);
  await tess.fails('403 Forbidden', 'POST', '/imports?propose=please', sheet(CERTIFIED));
  expect(await carl.fails('403 Forbidden', ...byImport)).toMatchObject({ proposable: true });
  expect(await carl.post('/imports?propose=audited', sheet(CERTIFIED))).toMatchObject({ proposal: expect.any(Number) });
  await tess.fails('403 Forbidden', 'POST', '/imports', { files: [{ name: 'people.csv', text: 'user\nana\n' }] });
  await tess.post('/imports', sheet(PII));
  expect(await tagsOn(api)).toEqual(['email:pii']);
});

test('only the administrator sets up a connection, only owners use one, and no reply has its password', async ({
  load,
}) => {
  const api = await load({ ...STEWARDED, owners: [{ user: 'carl' }] });
  const [tess, owner] = [await asUser(api, 'tess'), await asUser(api, 'carl')];
  const [path, url] = ['/connections/a%2Fb?check=false', 'postgresql://me:s3cret@127.0.0.1/shop'];
  const shown = { name: 'a/b', kind: 'postgresql', url: 'postgresql://me@127.0.0.1/shop', hasPassword: true };
  expect((await api.put(path, { url })).connection).toEqual(shown);
  expect((await owner.get('/connections')).connections).toEqual([shown]);
  await owner.fails('403 Forbidden', 'PUT', path, { url });
  await owner.fails('403 Forbidden', 'DELETE', '/connections/a%2Fb');
  await tess.fails('403 Forbidden', 'GET', '/connections');
  for (const body of [
    `{"password": s3cret}`,
    JSON.stringify(url),
    { url, password: 1234567 },
    { url: `${url}#x` },
    { [url]: 1 },
  ])
    expect(JSON.stringify(await api.fails('400 IllegalArgument', 'PUT', path, body))).not.toMatch(/s3cret|1234567/);
  expect(await api.delete('/connections/a%2Fb')).toMatchObject({ deleted: true });
  expect(await api.delete('/connections/a%2Fb')).toMatchObject({ deleted: false });
  await tess.fails('403 Forbidden', 'POST', '/imports', { connection: 'a/b' });
});

test('the command shows the plan and the notes, asks, and applies the file as it was shown', async ({
  load,
  server,
}, info) => {
  const api = await load(STEWARDED);
  const [file, mapping] = [info.outputPath('tags.csv'), info.outputPath('mapping.json')];
  writeFileSync(file, 'schema,table,Feld,tag\nsales,orders,EMAIL,pii');
  writeFileSync(mapping, '[{ "header": "Feld", "field": "column" }]');
  const args = ['import', file, '--metalake', api.metalake, '--catalog', 'lake', '--mapping', mapping];
  const dry = await run(server, [...args, '--dry-run']);
  expect(dry).toMatchObject({ status: 0, stdout: expect.stringMatching(/tags\.csv, row 2: .*"EMAIL"/) });
  expect(await run(server, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('add --yes') });
  expect(await tagsOn(api)).toEqual([]);

  const asking = start(server, args);
  await asking.asked();
  writeFileSync(file, 'schema,table,Feld,tag\nsales,orders,,certified');
  asking.stdin.write('y\n');
  expect(await asking.done).toMatchObject({ status: 0, stdout: expect.stringContaining('Applied as revision 2.') });
  expect(await tagsOn(api)).toEqual(['email:pii']);

  const again = JSON.parse((await run(server, [...args, '--yes', '--json'])).stdout);
  expect(again).toMatchObject({
    applied: true,
    revision: 3,
    import: { counts: { assignments: { added: 1, removed: 1 } } },
  });
  expect((await run(server, args)).stdout).toContain('Nothing to import');
});

test('the command imports from PostgreSQL, and refuses a plan that the database has outrun', async ({
  load,
  server,
}) => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed.');
  const [api, postgres] = [await load(), await startPostgres()];
  const session = await connectPostgres(postgres);
  const { password } = new URL(postgres.url);
  const said = [];
  const command = async (...args) => {
    said.push(await run(server, [...args, '--metalake', api.metalake]));
    return said.at(-1);
  };
  try {
    await session.query('CREATE TABLE public.orders (id int)');
    expect(await command('import', postgres.url)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('connection set'),
    });
    expect(await command('connection', 'set', postgres.url, 'shop')).toMatchObject({ status: 2 });
    const mistyped = await command('connection', 'set', 'shop', `${postgres.url}s`);
    expect(mistyped).toMatchObject({ status: 2, stderr: expect.stringContaining('"postgress" does not exist') });
    expect(await command('connection', 'set', 'shop', postgres.url, '--catalog', 'shop')).toMatchObject({ status: 0 });
    expect((await command('connection', 'list')).stdout).toMatch(/^shop: PostgreSQL at .*password kept/);

    const asking = start(server, ['import', '--connection', 'shop', '--metalake', api.metalake]);
    await asking.asked();
    await session.query('CREATE TABLE public.leads (id int)');
    asking.stdin.write('y\n');
    expect(await asking.done).toMatchObject({ status: 2, stderr: expect.stringContaining('The source has changed') });
    expect(await command('import', '--connection', 'shop', '--yes')).toMatchObject({ status: 0 });
    expect(await objectIn(api, 'shop.public.leads')).toMatchObject({ columns: [{ name: 'id', dataType: 'integer' }] });

    await session.query("CREATE VIEW public.access AS SELECT 'admin' AS login, 'EU' AS area");
    const entitlements = (...args) => command('connection', 'entitlements', 'shop', 'public.access', ...args);
    const saved = await entitlements('--user-column', 'login', '--column', 'area=region');
    expect(saved.stdout).toMatch(/password kept, as the catalog shop; entitlements in public.access: area as region/);
    expect((await command('import', '--connection', 'shop', '--yes')).stdout).toContain('"admin": region: gains "EU".');
    expect(await entitlements('--remove')).toMatchObject({ status: 0 });
    expect((await command('import', '--connection', 'shop', '--yes')).stdout).toContain('"admin": region: loses "EU".');
  } finally {
    await session.close();
    postgres.remove();
  }
  const down = await command('import', '--connection', 'shop', '--yes');
  expect(down).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing listens') });
  expect(await command('connection', 'delete', 'shop')).toMatchObject({ status: 0 });
  expect(JSON.stringify([said, await api.get('/bundle'), server.output])).not.toContain(password);
});

covers('Imports');
