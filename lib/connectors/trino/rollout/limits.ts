import { byText } from '../../../model/names';
import { distinct, quote } from '../../../model/values';
import type { Mask } from '../../../model/vocabulary';
import type { Access } from '../../../targets/intended';
import { type EngineColumn, printFilter, printMask, type Querier } from '../../../targets/sql';
import { keyedDialect, trinoDialect } from '../dialect';
import { RAW_COLUMNS } from '../listing';
import { trinoName } from '../session';
import { afterFilter, needsMasks, testedFirst } from './barrier';
import { fold } from './catalog';
import { countGuard, namesGuard, NO_PROCEDURES, NO_STATISTICS, orderGuard } from './guards';
import type { HasAttribute } from './has-attribute';
import { KEY_CATALOG } from './key';
import type { Pair } from './match';
import type { TrinoRule } from './rules';

/** A read, in Trino's names and SQL. */
export interface Limits {
  readonly filter?: string;
  /** Conditions that close the table once its columns are not those that these limits were made for. */
  readonly guards: readonly string[];
  readonly masks: ReadonlyMap<string, string>;
  readonly denied: readonly string[];
  readonly usesUser: boolean;
  /** The attributes that the filter and the masks read. */
  readonly attributes: readonly string[];
  /** A `HASH` mask gives NULL, as Trino does not have the key. */
  readonly lacksKey: boolean;
  /** Sentences on where this is less than the simulator gives. */
  readonly losses: readonly string[];
}

/** SQL for what a filter or a mask may need. */
export interface Given {
  /** The Tagwarden user's name, if the login has just one. */
  readonly user?: string;
  readonly hasAttribute: HasAttribute;
  /** The key of the `HASH` mask, if Trino has it. */
  readonly key?: string;
}

const LONGEST: Readonly<Record<string, number>> = { HASH: 64, LAST_4: 8, REDACT: 4 };

/** A mask must have its column's exact type, and so its length. */
function cutTo(mask: Mask, { type }: EngineColumn): number | undefined {
  const length = Number(/^(?:var)?char\((\d+)\)$/.exec(type)?.[1]);
  return typeof mask === 'string' && length < (LONGEST[mask] ?? 0) ? length : undefined;
}

export const restrictsColumns = ({ masks, hidden, restrictsNewColumns = false }: Access): boolean =>
  masks.size + hidden.length > 0 || restrictsNewColumns;

/** `restricted` holds the columns that Trino has and that are masked or denied. */
function guardsOf(pair: Pair, access: Access, restricted: readonly string[]): string[] {
  const { ours, theirs, columns } = pair;
  const guarded = restrictsColumns(access) ? restricted : [];
  // In an old snapshot such a name is another column's. Any guard would take UPDATE from a writer.
  const mayGuard = access.read && !theirs.isView && (!access.write || restrictsColumns(access));
  const reused = mayGuard ? (ours.formerColumns ?? []).flatMap((name) => columns.get(fold(name))?.name ?? []) : [];
  const named = access.restrictsNewColumns ? theirs.columns.map(({ name }) => name) : guarded;
  return [
    ...(named.length > 0 ? [namesGuard(named)] : []),
    ...(access.restrictsNewColumns ? [countGuard(pair)] : []),
    ...(guarded.length + reused.length > 0 ? [orderGuard(pair, new Set([...guarded, ...reused]))] : []),
  ];
}

export function limitsOf(pair: Pair, access: Access, { user, key, hasAttribute }: Given): Limits {
  const { ours, theirs, columns } = pair;
  const dialect = key === undefined ? trinoDialect : keyedDialect(key);
  const table = quote(ours.fullName);
  const losses: string[] = [];
  const readable = new Map(access.read ? columns : []);
  for (const name of access.hidden) readable.delete(fold(name));
  const denied = new Set(
    access.read ? theirs.columns.map(({ name }) => name).filter((name) => !readable.has(fold(name))) : [],
  );

  const attributes = new Set<string>();
  const querier: Querier = {
    user,
    hasAttribute(attribute, text) {
      attributes.add(attribute);
      return hasAttribute(attribute, text);
    },
  };
  const printed =
    access.filter === null ? undefined : printFilter(dialect, access.filter, [...columns.values()], querier);
  if (printed?.problem)
    losses.push(
      `Trino cannot apply the filter ${quote(access.filter)} to ${table}, so it shows no rows: ${printed.problem}.`,
    );
  let usesUser = printed?.usesUser ?? false;

  const masks = new Map<string, string>();
  let lacksKey = false;
  for (const [name, meant] of access.masks) {
    const column = readable.get(fold(name));
    if (!column) continue;
    const isHash = meant === 'HASH' && column.kind === 'text';
    const mask = isHash && (access.write || key === undefined) ? 'NULLIFY' : meant;
    if (isHash && access.write)
      losses.push(`A writer of ${table} could hash a guess, so for them the mask of ${quote(name)} gives NULL.`);
    else if (isHash && key === undefined) lacksKey = true;
    const masked = printMask(dialect, mask, column, [...columns.values()], querier);
    masks.set(column.name, masked.sql);
    usesUser ||= masked.usesUser;
    const length = cutTo(mask, column);
    if (masked.problem)
      losses.push(`Trino cannot apply the mask of ${quote(name)} in ${table}, so it gives NULL: ${masked.problem}.`);
    if (length !== undefined)
      losses.push(`${quote(name)} in ${table} is a ${column.type}, so Trino cuts its ${mask} mask to that length.`);
  }
  const restricted = theirs.columns.map(({ name }) => name).filter((name) => masks.has(name) || denied.has(name));
  const guards = guardsOf(pair, access, restricted);
  // A column that Trino does not list now may be back before the next rollout.
  for (const name of [...access.hidden, ...access.masks.keys()]) if (!columns.has(fold(name))) denied.add(fold(name));
  return {
    filter: printed?.sql,
    guards,
    masks,
    denied: [...denied],
    usesUser,
    attributes: [...attributes],
    lacksKey,
    losses,
  };
}

/** Each column's name as a rule must spell it. */
const spelledNames = ({ theirs, spellings }: Pair): string[] =>
  theirs.columns.flatMap(({ name }) => spellings?.get(fold(name)) ?? name);

/**
 * A rule's privileges, filter and columns. Trino checks what a filter or mask may not show as `filterUser`. `covered`
 * holds all the rule's tables. They can share it whatever their columns, as Trino ignores a mask of a missing column.
 */
export function bodyOf(
  pair: Pair,
  access: Access,
  limits: Limits,
  filterUser: string,
  covered: readonly Pair[] = [],
): TrinoRule {
  const { ours, theirs, columns, spellings } = pair;
  const { read, write } = access;
  const { filter, guards, masks, denied } = limits;
  const environment = { user: filterUser };
  const unreadable = [KEY_CATALOG, ...denied].map((name) => trinoName(name));
  const readsMore = (sql = ''): boolean => unreadable.some((name) => sql.includes(name));
  const masksAll = needsMasks(theirs, filter);
  const raw = restrictsColumns(access) || denied.length > 0 ? RAW_COLUMNS : [];
  // An old snapshot has the columns of its time.
  const former = read && !theirs.isView ? (ours.formerColumns ?? []).map(fold) : [];
  const unlisted = [...raw, ...former].filter((name) => !columns.has(name));
  const rules = [
    ...[...masks].map(([name, mask]) => ({
      name,
      mask: masksAll ? afterFilter(mask) : mask,
      ...(readsMore(mask) && { mask_environment: environment }),
    })),
    ...distinct([...denied, ...unlisted]).map((name) => ({ name, allow: false })),
  ].flatMap((rule) =>
    distinct([rule.name, ...(spellings?.get(fold(rule.name)) ?? [])]).map((name) => ({ ...rule, name })),
  );
  if (masksAll) {
    const ruled = new Set(rules.map(({ name }) => name));
    for (const name of distinct([...covered.flatMap(spelledNames), ...RAW_COLUMNS]))
      if (!ruled.has(name)) rules.push({ name, mask: afterFilter(trinoName(name)) });
  }
  const filtering = filter ? [...(masksAll ? [filter] : testedFirst(filter)), NO_STATISTICS] : [];
  const conditions = filter === 'FALSE' ? [filter] : [...filtering, ...guards];
  if (conditions.length === 0 && !write) conditions.push(NO_PROCEDURES);
  return {
    privileges: [...(read ? ['SELECT'] : []), ...(write ? ['INSERT', 'UPDATE', 'DELETE'] : [])],
    ...(conditions.length > 0 && { filter: conditions.join(' AND ') }),
    ...((guards.length > 0 || readsMore(filter)) && { filter_environment: environment }),
    ...(rules.length > 0 && { columns: rules.sort((a, b) => byText(a.name, b.name)) }),
  };
}
