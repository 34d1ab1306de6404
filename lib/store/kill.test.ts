import { mkdirSync, readdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DATABASES, newBareFolder, newFolder } from '@/test/databases';
import { IS_THOROUGH } from '@/test/effort';
import { startStore } from '@/test/faults';
import { wholeAt } from '@/test/write-stream';
import { lockFolder } from './lock';

/** Each costs a start of the store, about two seconds. */
const KILLS = IS_THOROUGH ? 50 : 2;

for (const { kind, isAvailable, newLocation } of DATABASES) {
  test.skipIf(!isAvailable)(
    `kill -9 in a stream of writes, ${KILLS} times, loses no acknowledged revision of ${kind}, and leaves none half written`,
    { timeout: 900_000 },
    async () => {
      const location = { ...(await newLocation()), isScratch: false };
      let store = await startStore(location);
      await store.ask('create');
      for (let kill = 0; kill < KILLS; kill++) {
        const nextWrite = () => new Promise((resolve) => (store.onAcknowledged = () => resolve(performance.now())));
        const writing = store.ask('keepWriting');
        const [first, second] = [
          await Promise.race([nextWrite(), writing]),
          await Promise.race([nextWrite(), writing]),
        ];
        // Each kill comes a little later in a write, however quick the machine is.
        await setTimeout(((second - first) * kill) / KILLS);
        await store.kill();
        await expect(writing).rejects.toThrow('The process has ended.');

        const { acknowledged } = store;
        store = await startStore(location);
        expect([wholeAt(acknowledged), wholeAt(acknowledged + 1)]).toContainEqual(await store.ask('inspect'));
      }
      expect(await store.ask('write')).toBeGreaterThan(2 * KILLS);
    },
  );
}

/** A lock from the future never lapses, so whoever takes it has not waited for that. */
const neverLapse = (folder) => utimesSync(join(folder, 'lock'), new Date(), new Date(Date.now() + 3_600_000));

test('of those who find the holder of a folder dead, one takes it without waiting for the lock to lapse', async () => {
  const { folder } = newFolder();
  await (await startStore({ folder })).kill();
  neverLapse(folder);
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
  await outcomes.find(({ value }) => value).value();
  expect(readdirSync(folder)).toEqual(['database', 'secret.key']);
});

test("what a dead holder left does not free another's lock", async () => {
  const [dead, { folder }] = [newFolder(), newBareFolder()];
  await (await startStore(dead)).kill();
  const holder = readdirSync(dead.folder).find((name) => name.startsWith('lock-holder'));
  renameSync(join(dead.folder, holder), join(folder, holder));
  // As a process in another container holds it, or an earlier release.
  mkdirSync(join(folder, 'lock'));
  const renewal = setInterval(() => utimesSync(join(folder, 'lock'), new Date(), new Date()), 200);
  await expect(lockFolder(folder).finally(() => clearInterval(renewal))).rejects.toThrow('is in use');
});
