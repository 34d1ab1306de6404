import pg from 'pg';
import { addressOf, type Address, type Login } from '../../model/connections';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { causeOf } from '../causes';
import { Client, type ClientConfig } from './client';

export interface PostgresOptions {
  readonly connectSeconds?: number;
  /** The time limit of each statement. */
  readonly statementSeconds?: number;
  readonly readOnly?: boolean;
  /** Cuts the connection, which rolls back its transaction. */
  readonly signal?: AbortSignal;
}

export interface PostgresSession {
  readonly address: Omit<Address, 'password'>;
  /** One statement: a text with two is refused. A failure is a Refusal, which `sqlStateOf` can tell apart. */
  query<Row = Record<string, unknown>>(text: string, values?: readonly unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}

/** The SQLSTATE with which the server refused a statement or a login, such as 42501. */
export const sqlStateOf = (error: unknown): string | undefined => (error as { sqlState?: string } | null)?.sqlState;

/** Of a server's error only the message is kept: its detail may quote a row. */
function refusalOf(error: unknown, failure: string): Refusal {
  const { code } = error as NodeJS.ErrnoException;
  const sqlState = error instanceof pg.DatabaseError ? code : undefined;
  // Lost connections, locks, time limits and want of resources: another try may succeed.
  const isPassing = sqlState === undefined || /^(08|40|53|55P03|57)/.test(sqlState);
  const refusal = new Refusal(isPassing ? 'unavailable' : 'invalid', `${failure}: ${causeOf(error)}.`);
  return Object.assign(refusal, { sqlState });
}

/** Its `search_path` is `pg_catalog` alone, so that nothing in the database can stand in for a built-in. */
export async function connectPostgres(login: Login, options: PostgresOptions = {}): Promise<PostgresSession> {
  const { connectSeconds = LIMITS.connectSeconds, statementSeconds = LIMITS.statementSeconds, signal } = options;
  const { password, ...address } = addressOf(login);
  if (address.kind !== 'postgresql') throw new Refusal('invalid', `${address.url} is not a PostgreSQL URL.`);

  // Every setting is given, as `pg` takes a missing or empty one from a PG* variable or ~/.pgpass.
  const client = new Client({
    host: address.host,
    port: address.port,
    user: address.user,
    database: address.database,
    password: () => password ?? Promise.reject(new Error('it asks for a password, and none is given')),
    tls: Object.fromEntries(address.settings),
    replication: 'false',
    client_encoding: 'utf8',
    application_name: 'tagwarden',
    options: `-c search_path=pg_catalog${options.readOnly ? ' -c default_transaction_read_only=on' : ''}`,
    connectionTimeoutMillis: connectSeconds * 1000,
    statement_timeout: statementSeconds * 1000,
    query_timeout: (statementSeconds + connectSeconds) * 1000,
    keepAlive: true,
  } as ClientConfig);
  const cut = (): void => void client.connection.stream.destroy();
  const close = async (): Promise<void> => {
    signal?.removeEventListener('abort', cut);
    // A server that hangs would never acknowledge the end of the connection.
    const timer = setTimeout(cut, 1000);
    await client.end();
    clearTimeout(timer);
  };
  try {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', cut);
    await client.connect();
    signal?.throwIfAborted();
  } catch (error) {
    cut();
    await close();
    throw refusalOf(error, `Cannot connect to ${address.url}`);
  }

  return {
    address,
    close,
    async query<Row>(text: string, values: readonly unknown[] = []): Promise<Row[]> {
      try {
        return (await client.query({ text, values: [...values], queryMode: 'extended' } as pg.QueryConfig)).rows;
      } catch (error) {
        throw refusalOf(error, `A statement failed on ${address.url}`);
      }
    },
  };
}

/** Connects, works and closes. A transaction that `work` leaves open is rolled back. */
export async function withPostgres<T>(
  login: Login,
  work: (session: PostgresSession) => Promise<T>,
  options?: PostgresOptions,
): Promise<T> {
  const session = await connectPostgres(login, options);
  return work(session).finally(session.close);
}
