/** Tells the failures of a database's surroundings from faults of ours. */
import { Refusal } from '../model/faults';

interface DriverError {
  readonly code?: unknown;
  readonly originalCode?: unknown;
  readonly message?: string;
  readonly cause?: DriverError;
  readonly meta?: { readonly driverAdapterError?: DriverError };
}

/** The error and its causes. Prisma wraps the driver's in one way for a query, and in another for a commit. */
function* causesOf(error: unknown): Generator<DriverError> {
  for (let at = error as DriverError | undefined; at; at = at.cause ?? at.meta?.driverAdapterError) yield at;
}

/** The codes are PostgreSQL's and the operating system's. */
const hasCode = (error: unknown, codes: RegExp): boolean =>
  [...causesOf(error)].some(({ code, originalCode }) => codes.test(String(originalCode ?? code)));

/** The embedded database has only words for a quota, or for a limit on a file's size. */
export const isDiskFull = (error: unknown): boolean =>
  hasCode(error, /^(53100|ENOSPC|EDQUOT|EFBIG)$/) ||
  [...causesOf(error)].some(({ message = '' }) => NO_ROOM.test(message));

const NO_ROOM = /(?:No space left on device|Quota exceeded|File too large)\W*$/i;

/** A connection that broke, was ended by the server, or was one too many. */
export const isConnectionLost = (error: unknown): boolean => hasCode(error, /^(08...|57P0.|53300)$/);

export const unavailable = (): Refusal =>
  new Refusal('unavailable', 'The database cannot be reached. Try again in a moment.');

export const diskFull = (): Refusal =>
  new Refusal('unavailable', "The database's disk is full. Free some space on it, then try again.");

/** Why the database failed, as a clause that follows a colon. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return isDiskFull(error) ? 'its disk is full' : String(message || code).replace(/\.$/, '');
}
