import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { dice, randomWorld, reordered } from '@/test/random-world';
import { LIMITS } from '../../../model/limits';
import { ADMINISTRATOR as admin, getStore } from '../../../store';
import { shareDatabase } from '../../../store/database';
import { openDatabase } from '../../../store/open';
import { dryRunOf } from '../../../services/plans/dry-run';
import { BUNDLE_ROUTES } from './bundle';

const [getBundle, putBundle] = BUNDLE_ROUTES.map(({ run }) => run);

let database, store;
beforeAll(async () => {
  shareDatabase((database = await openDatabase(newFolder())));
  store = getStore();
}, 120_000);
afterAll(() => database.close());

const request = (query, init?) => new Request(`http://localhost/?${query}`, init);
const get = async (metalake, actor = admin) => (await getBundle(actor, request(''), { metalake })).json();
async function put(metalake, bundle, query = '', actor = admin) {
  const body = typeof bundle === 'string' ? bundle : JSON.stringify(bundle);
  return (await putBundle(actor, request(query, { method: 'PUT', body }), { metalake })).json();
}
const refusal = (kind, text = '') => ({ name: 'Refusal', kind, message: expect.stringContaining(text) });
const withUsers = (bundle, ...names) => ({ ...bundle, users: [...bundle.users, ...names.map((name) => ({ name }))] });
const inConsole = (metalake, change) =>
  store.write(admin, metalake, [change], { route: 'console', message: 'By hand' });
const addUser = (metalake, name) => inConsole(metalake, { op: 'user.create', value: { name } });

const WORLD = {
  version: 1,
  metalake: 'file',
  users: [{ name: 'ann', roles: ['auditor'] }, { name: 'bob' }],
  roles: [{ name: 'auditor', grants: [{ type: 'METALAKE', fullName: 'file', allow: ['VIEW_ACCESS'] }] }],
  objects: [{ type: 'TABLE', fullName: 'c.s.t' }],
};

let count = 0;
async function exported() {
  const name = `m${++count}`;
  await put(name, WORLD);
  return [name, await get(name)];
}

describe('PUT /bundle', { timeout: 60_000 }, () => {
  test('creates the metalake under the name in the URL, which a later file does not change', async () => {
    expect(await put('new', WORLD, 'dryRun=true')).toMatchObject({ code: 0, revision: 0 });
    await expect(get('new')).rejects.toMatchObject({ exception: 'NoSuchMetalake' });
    expect(await put('new', WORLD, 'revision=0')).toEqual({ code: 0, revision: 1, changed: true });
    expect(await put('new', withUsers(WORLD, 'cy'), 'message=Add+cy')).toEqual({ code: 0, revision: 2, changed: true });
    expect(await put('new', withUsers(WORLD, 'cy'))).toEqual({ code: 0, revision: 2, changed: false });
    expect(await get('new')).toMatchObject({ metalake: 'new', owners: [{ user: 'admin' }] });
    expect((await store.history.entries(await store.current('new'), { take: 1 })).entries[0]).toMatchObject({
      route: 'PUT /bundle',
      message: 'Add cy',
    });
  });

  test('the same content makes no revision in any order, and is exported the same from any metalake', async () => {
    for (let seed = 1; seed <= 4; seed++) {
      const d = dice(seed);
      const [name, world] = [`random${seed}`, randomWorld(d)];
      await put(name, world);
      const bundle = await get(name);
      for (const same of [bundle, reordered(d, bundle), reordered(d, world)])
        expect((await put(name, same)).revision).toBe(1);
      await put(`${name} copy`, bundle);
      expect(JSON.stringify({ ...(await get(`${name} copy`)), metalake: name })).toBe(JSON.stringify(bundle));
    }
  });

  test('a dry run gives the plan and the edits, and writes nothing', async () => {
    const [name, file] = await exported();
    const plan = await put(name, { ...file, owners: [...file.owners, { user: 'bob' }] }, 'dryRun=True');
    expect(plan).toMatchObject({ revision: 1, summary: { gained: 2 }, edits: { changed: ["the metalake's owners"] } });
    expect(plan.changes[0]).toEqual({ kind: 'GAINED', action: 'SELECT_TABLE', users: ['bob'], objects: ['c.s.t'] });
    expect(await get(name)).toEqual(file);
  });

  test('a plan that is too long for its caller keeps its totals, and says what it leaves out', async () => {
    const [name, file] = await exported();
    const bundle = { ...file, owners: [{ user: 'bob' }] };
    const preview = await store.preview(admin, name, [{ op: 'bundle.load', bundle }]);
    const short = { omitted: ['changes'], changes: [], summary: { gained: 2 } };
    expect(await dryRunOf(preview, { mostNames: 1 })).toMatchObject(short);
    expect(await put(name, bundle, 'dryRun=true&shorten=true')).not.toHaveProperty('omitted');
  });

  test('faults come with their lines, all at once', async () => {
    const [name] = await exported();
    const yaml = 'version: 1\nmetalake: x\nusers:\n  - { name: a, roles: [r] }\ntgas: []';
    await expect(put(name, yaml)).rejects.toMatchObject({ kind: 'invalid', faults: [{ line: 4 }, { line: 5 }] });
  });

  test.each([
    ['dryrun=true', 'invalid', 'Did you mean "dryRun"'],
    ['dryRun=', 'invalid', 'must be true or false'],
    ['revision=-1', 'invalid', 'whole number, not "-1"'],
    ['revision=7&force=true', 'stale', 'at revision 1, not 7'],
    ['message=%00', 'invalid', 'NUL'],
  ])('?%s is refused', async (query, kind, text) => {
    const [name, file] = await exported();
    await expect(put(name, withUsers(file, 'cy'), query)).rejects.toMatchObject(refusal(kind, text));
    expect(await get(name)).toEqual(file);
  });

  test('a body past the limit is refused, whether it says its length or never ends', async () => {
    const send = (headers, pull) => {
      const init = { method: 'PUT', headers, body: new ReadableStream({ pull }), duplex: 'half' };
      return putBundle(admin, request('', init), { metalake: 'large' });
    };
    await expect(send({ 'Content-Length': LIMITS.jsonBytes + 1 }, () => {})).rejects.toThrow('larger than 256 MiB');
    const endless = (stream) => stream.enqueue(new Uint8Array(2 ** 20));
    await expect(send({ 'Content-Type': 'application/yaml' }, endless)).rejects.toThrow('larger than 16 MiB');
  });

  test('reading takes VIEW_ACCESS, writing also the privilege for each part, and creating the administrator', async () => {
    const [name, file] = await exported();
    const { metalakeId, state } = await store.current(name);
    const [ann, bob] = ['ann', 'bob'].map((user) => ({
      name: user,
      isAdministrator: false,
      accounts: [{ metalakeId, userId: state.users.byName.get(user).id }],
    }));
    expect(await get(name, ann)).toEqual(file);
    await expect(get(name, bob)).rejects.toMatchObject(refusal('forbidden', 'VIEW_ACCESS'));
    for (const query of ['', 'dryRun=true']) {
      await expect(put(name, withUsers(file, 'cy'), query, ann)).rejects.toMatchObject(
        refusal('forbidden', 'MANAGE_USERS'),
      );
      await expect(put(name, 'not a bundle', query, bob)).rejects.toMatchObject(refusal('forbidden', 'VIEW_ACCESS'));
      await expect(put('nowhere', file, query, ann)).rejects.toMatchObject(refusal('forbidden'));
    }
  });
});

describe('a file with a fingerprint', { timeout: 60_000 }, () => {
  test('can be edited and applied again and again, until someone edits in the console', async () => {
    const [name, file] = await exported();
    await put(name, withUsers(file, 'cy'));
    await put(name, withUsers(file, 'cy', 'di'));
    const commented = (comment) => ({ ...file, users: [...file.users, { name: 'cy', comment }, { name: 'di' }] });
    await put(name, commented('One'));
    expect((await put(name, commented('Two'))).revision).toBe(5);
    await addUser(name, 'zoe');
    for (const query of ['', 'dryRun=true']) {
      const error = await put(name, commented('Three'), query).catch((error) => error);
      expect(error).toMatchObject(refusal('stale', 'since revision 1: "zoe" in users.'));
      expect(error.message).toMatch(/\nRevision 6 was made by "admin" \(console, .*\): "By hand"\.\n/);
    }
    expect((await put(name, commented('Three'), 'force=true')).revision).toBe(7);
    expect((await put(name, commented('Four'))).revision).toBe(8);
  });

  test('does not wipe out what another copy of the same export has applied', async () => {
    const [name, file] = await exported();
    const withBob = (fields) => ({
      ...file,
      users: file.users.map((user) => (user.name === 'bob' ? { ...user, ...fields } : user)),
    });
    await put(name, withBob({ enabled: false }));
    for (const copy of [file, withUsers(file, 'cy'), withBob({ comment: 'Another field' })]) {
      await expect(put(name, copy)).rejects.toMatchObject(refusal('stale', '"bob" in users'));
    }
    expect((await put(name, file, 'force=true')).revision).toBe(3);
  });

  test('passes once it holds what was changed on the server', async () => {
    const [name, file] = await exported();
    await addUser(name, 'zoe');
    expect((await put(name, withUsers(file, 'zoe'))).revision).toBe(2);
    expect((await put(name, withUsers(file, 'zoe', 'cy'))).revision).toBe(3);
  });

  test('does not bring back what the console took out, even if that restored the exported content', async () => {
    const [name, file] = await exported();
    await put(name, withUsers(file, 'cy'));
    await inConsole(name, { op: 'user.delete', name: 'cy' });
    await expect(put(name, withUsers(file, 'cy', 'di'))).rejects.toMatchObject(refusal('stale', '"cy" in users'));
  });

  test('does not wipe out what a later export, or a file without one, has applied', async () => {
    const [name, file] = await exported();
    await put(name, withUsers(file, 'cy'));
    await put(name, withUsers(await get(name), 'di'));
    await expect(put(name, withUsers(file, 'cy', 'ed'))).rejects.toMatchObject(refusal('stale', '"di" in users'));
    const latest = await get(name);
    expect((await put(name, WORLD)).revision).toBe(4);
    await expect(put(name, latest)).rejects.toMatchObject(refusal('stale', 'Revision 4'));
  });

  test('from elsewhere goes into an empty metalake or one with its content, but over nothing else', async () => {
    const [, file] = await exported();
    await store.createMetalake(admin, 'empty');
    await put('twin', WORLD);
    await put('other', withUsers(WORLD, 'zoe'));
    for (const name of ['empty', 'twin', 'absent']) {
      await put(name, withUsers(file, 'cy'));
      await put(name, withUsers(file, 'di'));
      expect((await get(name)).users.at(-1)).toEqual({ name: 'di' });
    }
    await expect(put('other', file)).rejects.toMatchObject(refusal('stale', 'not exported from this metalake'));
  });
});
