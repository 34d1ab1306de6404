import { withPostgres } from '../connectors/postgresql';
import { connectTrino, trinoName } from '../connectors/trino';
import { addressOf, type Login } from '../model/connections';
import { Inventory } from './inventory';
import type { LiveOptions } from './listing';
import { readPostgres } from './postgresql';
import { readTrino } from './trino';

/** What a database or a Trino holds now. `name` is the connection's, and names the source. It reads no table's rows. */
export async function readLive(login: Login, { name, ...options }: LiveOptions & { name: string }): Promise<Inventory> {
  const { kind } = addressOf(login);
  const inventory = new Inventory(kind, `${kind}:${name}`);
  await (kind === 'trino' ? readTrino : readPostgres)(inventory, login, options);
  return inventory;
}

/** Refuses a login with which no statement can be run. */
export async function checkLogin(login: Login): Promise<void> {
  const { kind, database } = addressOf(login);
  if (kind === 'postgresql') await withPostgres(login, (session) => session.query('SELECT 1'));
  else await connectTrino(login).query(database ? `SHOW SCHEMAS FROM ${trinoName(database)}` : 'SHOW CATALOGS');
}
