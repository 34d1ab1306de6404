import { afterAll, expect, test } from 'vitest';
import { newFolder } from '../../test/databases';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Store } from './store';

const database = await openDatabase(newFolder());
const store = new Store(database);
afterAll(() => database.close());

const create = (fullName, columns) => ({ op: 'object.create', value: { type: 'TABLE', fullName, columns } });
const drop = (name) => ({ op: 'object.delete', name });
const rename = (name, to) => ({ op: 'object.rename', name, to });

test('a name that has gone is remembered with its tags until something has it again', async () => {
  const { metalakeId, state } = await store.createMetalake(admin, 'm', [
    { op: 'tag.create', value: { name: 'pii' } },
    create('c.s.people', [{ name: 'id' }, { name: 'email', tags: ['pii'] }, { name: 'phone', tags: ['pii'] }]),
    create('c.s.plain', [{ name: 'id' }]),
  ]);
  const pii = [{ tag: state.tags.byName.get('pii').id, values: [] }];
  async function after(...changes) {
    await store.write(admin, 'm', changes, { route: 'test' });
    return Object.fromEntries((await store.listDropped(metalakeId)).map(({ fullName, ...rest }) => [fullName, rest]));
  }

  const phone = { type: 'COLUMN', tags: pii, columns: [], revision: 2 };
  const id = { type: 'COLUMN', tags: [], columns: [], isRenamed: true, revision: 2 };
  expect(await after(drop('c.s.people.phone'), rename('c.s.people.id', 'c.s.people.key'), drop('c.s.plain'))).toEqual({
    'c.s.people.phone': phone,
    'c.s.people.id': id,
  });

  const columns = [
    { name: 'key', tags: [] },
    { name: 'email', tags: pii },
  ];
  const people = { type: 'TABLE', tags: [], columns, isRenamed: true, revision: 3 };
  expect(await after(rename('c.s.people', 'c.s.staff'))).toEqual({
    'c.s.people': people,
    'c.s.staff.phone': phone,
    'c.s.staff.id': id,
  });

  expect((await after(drop('c.s')))['c.s.staff']).toEqual({ type: 'TABLE', tags: [], columns, revision: 4 });
  expect(await after(create('c.s.staff', [{ name: 'id' }]))).toEqual({
    'c.s.people': people,
    'c.s.staff.phone': phone,
  });
});

test('renames, sources and ids are read back from the rows, and from the log', async () => {
  await store.createMetalake(admin, 'rows', [
    { op: 'policy.create', value: { name: 'p', policyType: 'custom' } },
    create('c.s.a', [{ name: 'x', engineId: '1' }]),
    create('c.s.b', [{ name: 'y' }]),
    {
      op: 'object.create',
      value: {
        ...{ type: 'VIEW', fullName: 'c.s.v', engineId: '1/2/3', definitionHash: 'h' },
        ...{ reads: [{ object: 'c.s.a', columns: ['x'] }], reviewed: [{ policy: 'p', source: 'c.s.a.x' }] },
      },
    },
  ]);
  const swap = [
    rename('c.s.a.x', 'c.s.a.z'),
    rename('c.s.a', 'c.s.t'),
    rename('c.s.b', 'c.s.a'),
    rename('c.s.t', 'c.s.b'),
  ];
  const written = await store.write(admin, 'rows', swap, { route: 'test' });
  const live = await store.write(admin, 'rows', [{ op: 'user.create', value: { name: 'u' } }], { route: 'test' });
  database.snapshots.clear();
  const loaded = await store.current('rows');
  expect(loaded.state).not.toBe(live.state);
  expect(loaded.state).toEqual(live.state);
  expect((await store.history.stateAt(loaded, written.revision)).state).toEqual(written.state);
});
