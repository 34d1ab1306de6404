import { PrismaPg } from '@prisma/adapter-pg';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { Database, type Connection } from './database';
import { PrismaClient } from './generated/client';
import type { Location } from './location';
import { migrate } from './migrate';
import { reasonOf } from './outages';
import { Remote } from './remote';

export type { Location };

const TRANSACTION_MS = LIMITS.transactionSeconds * 1000;

/** Without migrating. */
export async function connect(location: Location): Promise<Connection> {
  return 'url' in location ? new Remote(location.url) : (await import('./embedded')).connectEmbedded(location.folder);
}

/** Connects and migrates. Any failure is a Refusal, which never quotes the URL: it may hold a password. */
export async function openDatabase(location: Location): Promise<Database> {
  let connection: Connection | undefined;
  try {
    connection = await connect(location);
    await migrate(connection.pool);
    // Opens the connection that watches the others.
    await connection.isUp();
    const prisma = new PrismaClient({
      adapter: new PrismaPg(connection.pool),
      transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
    });
    return new Database(prisma, connection);
  } catch (error) {
    await connection?.close();
    if (isRefusal(error)) throw error;
    const place = 'url' in location ? 'that DATABASE_URL names' : `in ${JSON.stringify(location.folder)}`;
    throw new Refusal('unavailable', `Cannot open the database ${place}: ${reasonOf(error)}.`);
  }
}
