import type { Fault } from './answers';
import type { GrantType, Privilege } from './vocabulary';

export type { Fault };
export type Path = Fault['path'];

/**
 * - `invalid`: the input is wrong.
 * - `missing`: what was asked for does not exist.
 * - `stale`: someone else changed it since it was read.
 * - `unauthenticated`, `forbidden`: the caller is unknown, or may not do this.
 * - `unavailable`: the database cannot be reached.
 */
export type RefusalKind = 'invalid' | 'missing' | 'stale' | 'unauthenticated' | 'forbidden' | 'unavailable';

/** Why a metalake cannot have a name. The API has an exception of its own for it. */
export const NAME_TAKEN = 'there is one of that name already';

export function formatFault({ message, file, line }: Fault): string {
  const place = [file, line].filter((part) => part !== undefined).join(':');
  return place ? `${place}: ${message}` : message;
}

/** A privilege in one place. */
export interface Need {
  readonly privilege: Privilege | 'OWNER';
  readonly on: { readonly type: GrantType | 'COLLECTION'; readonly name: string };
}

export interface Missing extends Need {
  /** What it is needed for, as it reads after "to". */
  readonly toDo: string;
}

/** What a refusal for want of authority adds. */
export interface MissingAuthority {
  readonly missing?: readonly Need[];
  /** Only an approval is wanting: the write can be sent as a proposal. */
  readonly proposable?: boolean;
}

/** An expected error, fit to show to the caller. Any other error is a bug. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly faults: readonly Fault[];
  readonly missing?: readonly Need[];
  readonly proposable?: boolean;

  constructor(
    readonly kind: RefusalKind,
    faults: string | readonly Fault[],
    { missing, proposable }: MissingAuthority = {},
  ) {
    const list = typeof faults === 'string' ? [{ message: faults, path: [] }] : faults;
    super(list.map(formatFault).join('\n'));
    this.faults = list;
    this.missing = missing;
    this.proposable = proposable;
  }
}

/** Refuses one field of an input. */
export const refusalAt = (field: string, message: string): Refusal =>
  new Refusal('invalid', [{ message, path: [field] }]);

export const faultIn = (file: string | undefined, message: string): Refusal =>
  new Refusal('invalid', [{ message, path: [], file }]);

/** `code` is the operating system's error code. */
export const unwritable = (file: string, { code }: { readonly code?: string }): Refusal =>
  faultIn(file, `Cannot write this file: ${code === 'ENOENT' ? 'its folder does not exist' : code}.`);

/** By name, not `instanceof`: the server holds one copy of this module for each of its bundles. */
export const isRefusal = (error: unknown): error is Refusal => error instanceof Error && error.name === 'Refusal';

/** A refusal, or a fault of ours, as plain data for the browser. */
export interface Failure extends MissingAuthority {
  readonly kind: RefusalKind | 'internal';
  readonly faults: readonly Fault[];
}

export type Result<T> = { readonly value: T; readonly failure?: undefined } | { readonly failure: Failure };
