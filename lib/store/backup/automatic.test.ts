import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { newBareFolder, newFolder } from '@/test/databases';
import { ADMINISTRATOR as admin } from '../actor';
import { openDatabase } from '../open';
import { Store } from '../store';
import { AutomaticBackups } from './automatic';
import { readBackup } from './format';
import { nameAt, outdated } from './rotation';

const at = (day, hour) => nameAt(new Date(Date.UTC(2020, 0, day, hour)));
const upTo = (last) => Array.from({ length: last }, (_, i) => i + 1);

let folder, database, store;
beforeAll(async () => {
  ({ folder } = newFolder());
  store = new Store((database = await openDatabase({ folder })));
});
afterAll(() => database.close());

test('the newest eight stay, and the last of seven days, and files of other names', () => {
  const all = upTo(9).flatMap((day) => upTo(10).map((hour) => at(day * 2, hour)));
  const gone = outdated([...all.toReversed(), 'mine.backup', `${at(1, 1)}.copy`], at(18, 10));
  expect(all.filter((name) => !gone.includes(name))).toEqual([
    ...[6, 8, 10, 12, 14, 16].map((day) => at(day, 10)),
    ...upTo(8).map((hour) => at(18, hour + 2)),
  ]);
  expect(gone).toHaveLength(90 - 14);
  expect(outdated(all, all[0])).not.toContain(all[0]);
});

test.each(['soon', '-1', '1e9', '99999'])('TAGWARDEN_BACKUP_MINUTES=%s is refused', (minutes) => {
  expect(() => new AutomaticBackups(database, folder, { TAGWARDEN_BACKUP_MINUTES: minutes })).toThrow('from 0');
});

test('a store is backed up once it holds something and has changed, and then older backups go', async () => {
  const backups = new AutomaticBackups(database, folder, {});
  expect(await backups.backUpIfChanged()).toBeUndefined();

  mkdirSync(join(folder, 'backups', `${at(1, 9)}.part-abc`), { recursive: true });
  for (const hour of upTo(8)) writeFileSync(join(folder, 'backups', at(1, hour)), '');
  await store.createMetalake(admin, 'm');
  const file = await backups.backUpIfChanged();
  expect((await readBackup(file)).rows).toBeGreaterThan(3);
  expect(readdirSync(join(folder, 'backups')).sort()).toEqual([...upTo(7).map((i) => at(1, i + 1)), basename(file)]);

  await store.current('m');
  expect(await backups.backUpIfChanged()).toBeUndefined();
});

test('a backup that fails is reported, and made at the next turn', async () => {
  const elsewhere = join(newBareFolder().folder, 'backups');
  writeFileSync(elsewhere, 'in the way');
  const reported = vi.spyOn(console, 'error').mockImplementation(() => {});
  const env = { TAGWARDEN_BACKUPS: elsewhere, TAGWARDEN_BACKUP_MINUTES: '0.002' };
  const backups = new AutomaticBackups(database, folder, env);
  onTestFinished(() => backups.stop().finally(() => reported.mockRestore()));
  await store.createMetalake(admin, 'another');
  backups.start();
  const eventually = (work) => vi.waitFor(work, { timeout: 90_000 });
  await eventually(() => expect(reported).toHaveBeenCalledWith(expect.stringContaining('automatic backup failed')));
  rmSync(elsewhere);
  await eventually(() => expect(readdirSync(elsewhere)).toEqual([expect.stringMatching(/^tagwarden-.*\.backup$/)]));
});

test('a folder for backups is enough to turn them on', () => {
  expect(new AutomaticBackups(database, folder, { TAGWARDEN_BACKUPS: 'elsewhere' }).minutes).toBe(15);
});

test.each([{}, { TAGWARDEN_BACKUP_MINUTES: '0', TAGWARDEN_BACKUPS: 'elsewhere' }])(
  'with %j there is none',
  async (env) => {
    const backups = new AutomaticBackups(database, folder, env);
    expect(backups.minutes).toBe(0);
    const tried = vi.spyOn(backups, 'backUpIfChanged');
    backups.start();
    await new Promise((resolve) => setTimeout(resolve, 50));
    await backups.stop();
    expect(tried).not.toHaveBeenCalled();
  },
);
