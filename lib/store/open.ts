import { PrismaPg } from '@prisma/adapter-pg';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { Environment } from '../model/values';
import { Database, type Connection } from './database';
import { PrismaClient } from './generated/client';
import { adoptKeys, discardLog, noteKey } from './keys';
import type { Location } from './location';
import { applyMigrations, lockMigrations } from './migrate';
import { reasonOf } from './outages';
import { PipeConnection } from './pipe';
import { Remote } from './remote';
import { inTransaction } from './transaction';

export type { Location };

const TRANSACTION_MS = LIMITS.transactionSeconds * 1000;

/** Without migrating. */
export async function connect(location: Location): Promise<Connection> {
  if ('url' in location) return new Remote(location.url);
  const embedded = await (await import('./embedded')).openEmbedded(location.folder, location.isScratch);
  return new PipeConnection(
    (messages) => embedded.exchange('only', messages),
    () => embedded.close(),
  );
}

/** Connects and migrates. Any failure is a Refusal, which never quotes the URL: it may hold a password. */
export async function openDatabase(
  location: Location,
  env: Environment = process.env,
  connectTo: (location: Location) => Connection | Promise<Connection> = connect,
): Promise<Database> {
  let connection: Connection | undefined;
  try {
    connection = await connectTo(location);
    // All of it happens or none, and servers that start together take turns.
    const keys = await inTransaction(connection.pool, async (client) => {
      await lockMigrations(client);
      await applyMigrations(client);
      const keys = await adoptKeys(client, location, env);
      if ('url' in location) await noteKey(client, keys);
      return keys;
    });
    if ('folder' in location && keys.status.hasMoved) await discardLog(connection.pool);
    // Opens the connection that watches the others.
    await connection.isUp();
    const prisma = new PrismaClient({
      adapter: new PrismaPg(connection.pool),
      transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
    });
    return new Database(prisma, connection, keys);
  } catch (error) {
    await connection?.close();
    if (isRefusal(error)) throw error;
    const place = 'url' in location ? 'that DATABASE_URL names' : `in ${JSON.stringify(location.folder)}`;
    throw new Refusal('unavailable', `Cannot open the database ${place}: ${reasonOf(error)}.`);
  }
}
