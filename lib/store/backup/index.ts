import { existsSync, rmSync } from 'node:fs';
import { lstat, mkdtemp, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ClientBase, Pool } from 'pg';
import { syncFolder } from '../../disk/sync';
import { faultIn, isRefusal, Refusal, unwritable } from '../../model/faults';
import type { Environment } from '../../model/values';
import { adoptKeys, discardLog, forgetKey, holdsKeys, type KeyStatus } from '../keys';
import { databaseIn, type Location, placeOf } from '../location';
import { appliedMigrations, applyMigrations, knownMigrations, lockMigrations } from '../migrate';
import { connect } from '../open';
import { isDiskFull, reasonOf } from '../outages';
import { inTransaction } from '../transaction';
import { prepareSession, storedTables } from './catalog';
import { dump } from './dump';
import { fill } from './fill';
import { damaged, readBackup, writeBackup } from './format';
import { copyLive } from './live-copy';
import { UNFINISHED } from './rotation';

export interface Backup {
  /** When it was made. */
  readonly at: string;
  readonly rows: number;
  readonly bytes: number;
  readonly metalakes: readonly { readonly name: string; readonly revision: number }[];
  /** It is of a store that no server has opened since an upgrade, and that still has its generated keys. */
  readonly holdsKeys: boolean;
}

export interface Restored extends Backup {
  readonly keys: KeyStatus;
}

/** Works on a database that is not migrated first. */
async function withPool<T>(location: Location, work: (pool: Pool) => Promise<T>): Promise<T> {
  const connection = await connect(location);
  try {
    return await connection.watch(() => work(connection.pool));
  } finally {
    await connection.close();
  }
}

const metalakesIn = async (client: ClientBase): Promise<Backup['metalakes']> =>
  (await client.query('SELECT name, revision FROM metalakes ORDER BY name')).rows;

const noStore = (location: Location): Refusal =>
  new Refusal('missing', `There is no store to back up in ${placeOf(location)}.`);

async function backUpThrough(scratch: string, location: Location, file: string): Promise<Backup> {
  // A folder is never opened, so a server that has it is neither held up nor kept out.
  if ('folder' in location) await copyLive(databaseIn(location.folder), databaseIn(scratch));
  const part = join(scratch, 'backup');
  const write = async (client: ClientBase): Promise<Omit<Backup, 'bytes'>> => {
    if ((await appliedMigrations(client)).length === 0) throw noStore(location);
    await client.query('COMMIT AND CHAIN');
    await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    await prepareSession(client);
    // The move of keys truncates this table, which a snapshot taken before the lock would then see as empty.
    await client.query('LOCK settings IN ACCESS SHARE MODE');
    const [at, migrations] = [new Date().toISOString(), await appliedMigrations(client)];
    const rows = await writeBackup(part, { at, migrations }, dump(client, await storedTables(client, migrations)));
    return { at, rows, metalakes: await metalakesIn(client), holdsKeys: await holdsKeys(client) };
  };
  const source = 'url' in location ? location : { folder: scratch, isScratch: true };
  const made = await withPool(source, (pool) => inTransaction(pool, write));
  await rename(part, file);
  await syncFolder(dirname(file));
  return { ...made, bytes: (await stat(file)).size };
}

/** Writes all that a store holds at one moment, and changes nothing in it. The file appears whole and synced, or not at all. */
export async function backUp(location: Location, file: string, { force = false } = {}): Promise<Backup> {
  if ('folder' in location && !existsSync(databaseIn(location.folder))) throw noStore(location);
  const old = await lstat(file).catch(() => undefined);
  if (old && !old.isFile()) throw faultIn(file, 'This is not a plain file. Name a file to write the backup to.');
  if (old && !force) throw faultIn(file, 'This file exists. Choose another name, or add --force to replace it.');
  const scratch = await mkdtemp(file + UNFINISHED).catch((error: NodeJS.ErrnoException) => {
    throw unwritable(file, error);
  });
  // It holds secrets, so it must not outlast an interrupted command either.
  const clear = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  process.once('exit', clear);
  try {
    return await backUpThrough(scratch, location, file);
  } catch (error) {
    if (isDiskFull(error)) throw faultIn(file, 'Cannot write this file: the disk is full.');
    if (isRefusal(error)) throw error;
    throw new Refusal('unavailable', `Cannot back up ${placeOf(location)}: ${reasonOf(error)}.`);
  } finally {
    process.off('exit', clear);
    clear();
  }
}

/** Makes a store from a backup, and migrates it, all in one transaction. Refuses where there is a store already. */
export async function restore(location: Location, file: string, env: Environment = process.env): Promise<Restored> {
  // A bad file is refused before anything is made.
  const { at, rows, migrations } = await readBackup(file);
  const itsOwn = knownMigrations().slice(0, migrations.length);
  if (itsOwn.some((name) => !migrations.includes(name))) throw damaged(file, 'its list of migrations has a gap');
  const load = async (client: ClientBase): Promise<Pick<Restored, 'keys' | 'metalakes'>> => {
    await prepareSession(client);
    await lockMigrations(client);
    if ((await appliedMigrations(client)).length > 0) {
      const advice = 'url' in location ? 'Name a new database' : 'Name a new folder with --data';
      throw new Refusal(
        'invalid',
        `There is a store in ${placeOf(location)} already, and none is replaced. ${advice}.`,
      );
    }
    await applyMigrations(client, itsOwn);
    await fill(client, await storedTables(client, itsOwn), file);
    await applyMigrations(client);
    await forgetKey(client);
    return { keys: (await adoptKeys(client, location, env)).status, metalakes: await metalakesIn(client) };
  };
  try {
    return await withPool(location, async (pool) => {
      const loaded = await inTransaction(pool, load);
      if ('folder' in location && loaded.keys.hasMoved) await discardLog(pool);
      return { at, rows, ...loaded, holdsKeys: loaded.keys.hasMoved, bytes: (await stat(file)).size };
    });
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw new Refusal('unavailable', `Cannot restore ${file} into ${placeOf(location)}: ${reasonOf(error)}.`);
  }
}
