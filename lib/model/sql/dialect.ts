import type { NamedMask } from '../vocabulary';
import type { Search } from './calls';
import type { FunctionName } from './functions';
import type { Arithmetic, Shift } from './tree';

/**
 * What an expression can do with a type. A `label` (an enum, a UUID) compares as its text, but takes no text mask.
 * An `instant` is a timestamp with a time zone. An `other` can only be tested for NULL.
 */
export type SqlKind =
  'text' | 'label' | 'integer' | 'decimal' | 'float' | 'boolean' | 'date' | 'timestamp' | 'instant' | 'other';

/** A column as the engine has it. */
export interface EngineColumn {
  readonly name: string;
  /** In the engine's own words, fit to follow `CAST(… AS`. */
  readonly type: string;
  readonly kind: SqlKind;
}

/** SQL that needs no brackets around it. */
export interface Typed {
  readonly sql: string;
  readonly kind: SqlKind | 'null';
}

/** The engine cannot do this as it is meant. The message is a clause, such as `it compares text with a number`. */
export class Inexpressible extends Error {}

/**
 * Where the engines differ. Each method is given SQL of the right kinds, and returns SQL that needs no brackets and
 * whose value depends on no setting of the session: a user can change those.
 */
export interface Dialect {
  /** One of our names as the engine would hold it. */
  fold(name: string): string;
  identifier(name: string): string;
  text(value: string): string;
  /** A number, kept exact, where the engine would not read its digits so. */
  number?(digits: string): string;
  /** A column's value. That of a `label` is text. */
  read(column: EngineColumn): string;
  /** Today, in UTC. */
  readonly currentDate: string;
  /** The present, as a timestamp in UTC. */
  readonly now: string;
  /** An instant as a timestamp in UTC. */
  utc(instant: string): string;
  /** A date or timestamp, or NULL outside the years 1 to 9999. */
  inCalendar(time: string, kind: 'date' | 'timestamp'): string;
  /** A date as a timestamp. */
  midnight(date: string): string;
  /** A date or timestamp, moved. A date may come back as a timestamp. */
  moved(time: string, by: Pick<Shift, 'amount' | 'unit'>): string;
  /** A number as a decimal with so many places, or NULL if it has more than `WHOLE_DIGITS` before the point. */
  rounded(number: string, places: number): string;
  /** Of two `rounded` numbers, to be rounded again. NULL for a division by zero. */
  calculated(operator: Arithmetic['operator'], left: string, right: string, isWhole: boolean): string;
  /** A whole number in a type that `abs` and `round` cannot overflow. */
  roomy(integer: string): string;
  /** A decimal as text, with no zeros at the end of its places. */
  shortest(decimal: string): string;
  /** A decimal or a timestamp, or NULL if the text is not `READABLE` as one. */
  parsed(text: string, as: 'number' | 'time'): string;
  /** One of the `regexp_` functions. NULL for a text that is longer than the limit. */
  searched(name: FunctionName, text: string, search: Search): string;
  /** Text that `<` and `>` order by code point. */
  ordered(text: string): string;
  /** A date as `2027-01-31`. */
  dateText(date: string): string;
  /** A date or timestamp, taken to be in UTC. */
  instant(time: string): string;
  /** Without `escape`, no character escapes another. */
  like(text: string, pattern: string, escape: string | undefined): string;
  /**
   * As PostgreSQL means it: `concat` skips NULLs, `trim` takes off spaces only, `round` takes halves away from zero.
   * `sha256` takes text, and gives the hash of its UTF-8 in lower-case hex. Counts are integers within their range.
   */
  call(name: FunctionName, args: readonly string[]): string;
  /** A built-in mask of a value that it fits. NULL stays NULL. `HASH` is `Inexpressible` without a key. */
  mask(name: Exclude<NamedMask, 'NULLIFY'>, value: Typed): string;
  /** A mask's result, which is NULL or of the column's family, as the engine needs it in the column's place. */
  fit(value: Typed, column: EngineColumn): string;
}

/** How an engine learns who is querying. What is absent here is `Inexpressible`. */
export interface Querier {
  /** SQL for the Tagwarden user's name, which need not be the login's. */
  readonly user?: string;
  /**
   * SQL, in brackets, for whether `text` is one of the user's values of an attribute. It is NULL if they have none, or if
   * `text` is. `column` is set if `text` is a column's value as text, so that an engine can use an index on it.
   */
  readonly hasAttribute?: (attribute: string, text: string, column?: EngineColumn) => string;
}
