import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import * as z from 'zod';
import { addressOf, type Address, type Login } from '../../model/connections';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { counted, quote } from '../../model/values';
import { causeOf } from '../causes';

export interface TrinoOptions {
  /** The time limit of each answer. Trino sends one every second or so, however long a statement takes. */
  readonly connectSeconds?: number;
  readonly statementSeconds?: number;
  /** Cancels the statements that are running. */
  readonly signal?: AbortSignal;
}

export interface StatementOptions {
  /** Whom to run it as. Trino's rules must let the login impersonate them. */
  readonly user?: string;
  /** A failure gives only the name of Trino's error, as its message may quote a row. */
  readonly readsRows?: boolean;
}

export interface TrinoSession {
  readonly address: Omit<Address, 'password'>;
  /** One statement. A row holds its values in the order selected. A failure is a Refusal: see `trinoErrorOf`. */
  query<Row = unknown[]>(text: string, options?: StatementOptions): Promise<Row[]>;
  /** Runs a statement for the names of its result's columns. */
  columnsOf(text: string, options?: StatementOptions): Promise<string[]>;
}

/** Trino's name for why it refused a statement, such as PERMISSION_DENIED; or CANNOT_IMPERSONATE, which is ours. */
export const trinoErrorOf = (error: unknown): string | undefined =>
  (error as { trinoError?: string } | null)?.trinoError;

/** What `work` gives, or nothing if Trino refuses it with that error. */
export const unless = <T>(name: string, work: Promise<T>): Promise<T | undefined> =>
  work.catch((error) => (trinoErrorOf(error) === name ? undefined : Promise.reject(error)));

/** With dozens of statements at once, a small Trino runs out of threads. */
const AT_ONCE = 4;

/** Works on a few items at a time. The results are in the items' order, and the first failure stops the rest. */
export const inTurns = <T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, work, { concurrency: AT_ONCE });

/** After these words, Trino checks a statement and its privileges, and does not run it. */
export const VALIDATE = 'EXPLAIN (TYPE VALIDATE)';

export const trinoName = (...parts: readonly string[]): string =>
  parts.map((part) => `"${part.replaceAll('"', '""')}"`).join('.');

export const trinoText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A user's name travels in a header, which Trino reads as Latin-1 and trims. Any other would arrive as someone else's. */
export const canActAs = (user: string): boolean => /^[ -~\xa1-\xff]+$/.test(user) && user === user.trim();

const page = z.object({
  id: z.string(),
  nextUri: z.url().optional(),
  columns: z.array(z.object({ name: z.string() })).optional(),
  data: z.array(z.unknown()).optional(),
  error: z.object({ message: z.string().nullish(), errorName: z.string(), errorType: z.string() }).optional(),
});
type Page = z.output<typeof page>;

const failed = (kind: 'invalid' | 'unavailable', message: string, trinoError?: string): Refusal =>
  Object.assign(new Refusal(kind, message), { trinoError });

function headersFor(login: string, password: string | undefined, user: string): Record<string, string> {
  const odd = [login, user].find((name) => !canActAs(name));
  if (odd !== undefined)
    throw failed('invalid', `Trino cannot be told the user ${quote(odd)}: it takes Latin-1, with no space at an end.`);
  return {
    'X-Trino-User': user,
    // So that impersonation is checked on a Trino without passwords too.
    'X-Trino-Original-User': login,
    'X-Trino-Source': 'tagwarden',
    ...(password && { Authorization: `Basic ${Buffer.from(`${login}:${password}`, 'latin1').toString('base64')}` }),
  };
}

async function pageOf(response: Response, url: string): Promise<Page> {
  const { status } = response;
  const read = page.safeParse(
    await response.json().catch((error) => error instanceof SyntaxError || Promise.reject(error)),
  );
  if (status === 200 && read.success) return read.data;
  if (status === 401) throw failed('invalid', `Cannot connect to ${url}: it does not accept the user and password.`);
  if (status === 403) throw failed('invalid', `Cannot connect to ${url}: it does not let this user in (HTTP 403).`);
  const kind = status >= 500 ? 'unavailable' : 'invalid';
  throw failed(kind, `Cannot connect to ${url}: it answered with HTTP ${status}, and not as Trino does.`);
}

function statementFailure(error: NonNullable<Page['error']>, url: string, readsRows = false): Refusal {
  const { errorName, errorType } = error;
  const message = error.message ?? errorName;
  const isImpersonation =
    errorName === 'PERMISSION_DENIED' && /^Access Denied: User .* cannot impersonate /s.test(message);
  const cause = readsRows && !isImpersonation ? errorName : message.replace(/\.$/, '');
  return failed(
    errorType === 'USER_ERROR' ? 'invalid' : 'unavailable',
    `A statement failed on ${url}: ${cause}.`,
    isImpersonation ? 'CANNOT_IMPERSONATE' : errorName,
  );
}

/** Sends nothing yet, and holds nothing to close. `trino-client` is not used, as it has no time limits and follows any address. */
export function connectTrino(login: Login, options: TrinoOptions = {}): TrinoSession {
  const { connectSeconds = LIMITS.connectSeconds, statementSeconds = LIMITS.statementSeconds, signal } = options;
  const { password, ...address } = addressOf(login);
  const { url } = address;
  if (address.kind !== 'trino') throw failed('invalid', `${url} is not a Trino URL.`);
  const { origin, protocol } = new URL(url);
  if (password && protocol !== 'https:')
    throw failed('invalid', `Trino takes a password only over https, so none is sent to ${url}.`);

  /** Only the path of Trino's links is used, and no redirect: the password goes to no other host. */
  const send = (link: string, init: RequestInit): Promise<Response> => {
    const { pathname, search } = new URL(link, origin);
    return fetch(origin + pathname + search, { ...init, redirect: 'manual' });
  };

  /** Trino's protocol asks for another try after these statuses. */
  async function read(link: string, init: RequestInit): Promise<Page> {
    const patience = AbortSignal.timeout(connectSeconds * 1000);
    const stop = signal ? AbortSignal.any([signal, patience]) : patience;
    try {
      for (let tries = 1; ; tries++) {
        const response = await send(link, { ...init, signal: stop });
        if (![429, 502, 503, 504].includes(response.status) || tries === 5) return await pageOf(response, url);
        await response.body?.cancel();
        await sleep(100 * tries);
      }
    } catch (error) {
      if (isRefusal(error)) throw error;
      const cause = patience.aborted ? 'it did not answer in time' : causeOf((error as Error).cause ?? error);
      throw failed('unavailable', `Cannot connect to ${url}: ${cause}.`);
    }
  }

  async function run<Row>(
    text: string,
    { user = address.user, readsRows }: StatementOptions = {},
  ): Promise<{ columns: string[]; rows: Row[] }> {
    const headers = headersFor(address.user, password, user);
    const deadline = Date.now() + statementSeconds * 1000;
    const rows: Row[] = [];
    let columns: Page['columns'];
    let current = await read('/v1/statement', { method: 'POST', headers, body: text });
    try {
      for (;;) {
        if (current.error) throw statementFailure(current.error, url, readsRows);
        for (const row of current.data ?? []) rows.push(row as Row);
        if (rows.length > LIMITS.trinoRows)
          throw failed('invalid', `A statement on ${url} gave more than ${counted(LIMITS.trinoRows, 'row')}.`);
        columns ??= current.columns;
        if (!current.nextUri) return { columns: columns?.map(({ name }) => name) ?? [], rows };
        if (Date.now() > deadline)
          throw failed('unavailable', `A statement on ${url} took more than ${counted(statementSeconds, 'second')}.`);
        current = await read(current.nextUri, { headers });
      }
    } finally {
      // Left alone, the statement would run on for minutes.
      if (current.nextUri)
        await send(current.nextUri, { method: 'DELETE', headers, signal: AbortSignal.timeout(1000) }).catch(() => {});
    }
  }

  return {
    address,
    query: async <Row>(text: string, options?: StatementOptions) => (await run<Row>(text, options)).rows,
    columnsOf: async (text, options) => (await run(text, options)).columns,
  };
}
