import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasPostgres, newPostgresDatabase } from '@/test/databases';
import { ADMINISTRATOR as admin } from './actor';
import { openDatabase } from './open';
import { Replica } from './replica';
import { Store } from './store';

const users = (...names) => names.map((name) => ({ op: 'user.create', value: { name } }));

describe.skipIf(!hasPostgres)('the replica of a writer', () => {
  let databases, writer, reader, other, counts, replica;
  const write = (store, changes, close?) => store.write(admin, 'prod', changes, { route: 'test' }, close);

  beforeAll(async () => {
    const { url } = await newPostgresDatabase();
    databases = [await openDatabase({ url }), await openDatabase({ url }), await openDatabase({ url })];
    [writer, reader, other] = databases.map((each) => new Store(each));
    databases[0].replica = replica = new Replica(databases[1]);
    ({ counts } = databases[1]);
    await writer.createMetalake(admin, 'prod');
    await reader.current('prod');
  });
  afterAll(() => Promise.all(databases.map((each) => each.close())));

  test('has a write as soon as it is committed, and not before, without reading the log', async () => {
    let during;
    const look = async () => void (during = await reader.current('prod'));
    const written = await write(writer, users(...Array.from({ length: 1200 }, (_, i) => `u${i}`)), look);
    expect(during.revision).toBe(written.revision - 1);
    expect(await reader.current('prod')).toStrictEqual(written);
    expect(counts).toMatchObject({ replays: 0, loads: 1 });
  });

  test('makes no revision of a write that changes nothing', async () => {
    const before = await reader.current('prod');
    await write(writer, [{ op: 'user.update', name: 'u0', value: {} }]);
    expect(await reader.current('prod')).toStrictEqual(before);
  });

  test("drops a write that is rolled back, when another server's takes its revision", async () => {
    await expect(write(writer, users('lost'), () => Promise.reject(new Error('Late')))).rejects.toThrow('Late');
    const written = await write(other, users('kept'));
    expect(await reader.current('prod')).toStrictEqual(written);
  });

  test('reads the log if the writer ends before it has told the outcome', async () => {
    databases[0].replica = { prepare: (...write) => replica.prepare(...write), settle: () => replica.abandon() };
    const written = await write(writer, users('untold'));
    expect(await reader.current('prod')).toStrictEqual(written);
  });
});
