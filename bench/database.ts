/** Databases on the throw-away server. One for each workload is filled once, and other jobs work on copies of it. */
import pg from 'pg';
import { openDatabase, type Location } from '@/lib/store/open';
import { Store } from '@/lib/store/store';
import { given } from './job';

async function create(name: string, template: string): Promise<string> {
  const client = new pg.Client(given.postgres);
  await client.connect();
  await client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`);
  // Or what is timed next would wait for the copy to reach the disk.
  await client.query('CHECKPOINT');
  await client.end();
  return new URL(`/${name}`, given.postgres).href;
}

export const emptyDatabase = (name = given.workload): Promise<string> => create(name, 'template0');

export const filledDatabase = (): Promise<string> => create(`copy_${process.pid}`, given.workload);

export async function withStore<T>(location: Location, work: (store: Store) => Promise<T>): Promise<T> {
  const database = await openDatabase(location);
  try {
    return await work(new Store(database));
  } finally {
    await database.close();
  }
}
