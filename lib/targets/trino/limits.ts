import { trinoName } from '../../connectors/trino';
import { quote } from '../../model/values';
import type { Mask } from '../../model/vocabulary';
import type { Access } from '../intended';
import { type EngineColumn, printFilter, printMask } from '../sql';
import { trinoDialect } from '../sql/trino';
import { fold } from './catalog';
import type { Pair } from './match';

/** A read, in Trino's names and SQL. */
export interface Limits {
  readonly filter?: string;
  /** Trino then checks the filter's columns as another user. */
  readonly filtersOnDenied: boolean;
  readonly masks: ReadonlyMap<string, string>;
  readonly denied: readonly string[];
  readonly usesUser: boolean;
  /** Sentences on where this is less than the simulator gives. */
  readonly losses: readonly string[];
}

const LONGEST: Readonly<Record<string, number>> = { HASH: 64, LAST_4: 8, REDACT: 4 };

/** A mask must have its column's exact type, and so its length. */
function cutTo(mask: Mask, { type }: EngineColumn): number | undefined {
  const length = Number(/^(?:var)?char\((\d+)\)$/.exec(type)?.[1]);
  return typeof mask === 'string' && length < (LONGEST[mask] ?? 0) ? length : undefined;
}

/** `user` is SQL for the Tagwarden user's name, if the login has just one. */
export function limitsOf({ ours, theirs, columns }: Pair, access: Access, user: string | undefined): Limits {
  const table = quote(ours.fullName);
  const losses: string[] = [];
  const readable = new Map(access.read ? columns : []);
  for (const name of access.hidden) readable.delete(fold(name));
  const denied = new Set(
    access.read ? theirs.columns.map(({ name }) => name).filter((name) => !readable.has(fold(name))) : [],
  );

  const printed =
    access.filter === null ? undefined : printFilter(trinoDialect, access.filter, [...columns.values()], user);
  if (printed?.problem)
    losses.push(
      `Trino cannot apply the filter ${quote(access.filter)} to ${table}, so it shows no rows: ${printed.problem}.`,
    );
  let usesUser = printed?.usesUser ?? false;

  const masks = new Map<string, string>();
  for (const [name, mask] of access.masks) {
    const column = readable.get(fold(name));
    if (!column) continue;
    const masked = printMask(trinoDialect, mask, column, user);
    masks.set(column.name, masked.sql);
    usesUser ||= masked.usesUser;
    const length = cutTo(mask, column);
    if (masked.problem)
      losses.push(`Trino cannot apply the mask of ${quote(name)} in ${table}, so it gives NULL: ${masked.problem}.`);
    if (length !== undefined)
      losses.push(`${quote(name)} in ${table} is a ${column.type}, so Trino cuts its ${mask} mask to that length.`);
  }
  const filtersOnDenied = [...denied].some((name) => printed?.sql.includes(trinoName(name)));
  // A column that Trino does not list now may be back before the next rollout.
  for (const name of [...access.hidden, ...access.masks.keys()]) if (!columns.has(fold(name))) denied.add(fold(name));
  return { filter: printed?.sql, filtersOnDenied, masks, denied: [...denied], usesUser, losses };
}
