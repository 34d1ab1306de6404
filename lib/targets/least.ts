/** The least of two accesses of one login to one table: the one that was given, and the latest. */
import { LIMITS } from '../model/limits';
import { maskKey } from '../model/masks';
import { normalize } from '../model/names';
import { checkJoinedFilter, checkMask, withColumnsRenamed } from '../model/sql';
import { isValue } from '../model/sql/expression';
import type { ColumnRef } from '../model/sql/tree';
import { distinct, isEqual } from '../model/values';
import type { Mask } from '../model/vocabulary';
import { allOf, conjunctsOf, implies } from './filter-logic';
import { type Access, NO_ACCESS } from './outcomes';

const SHOWS_WHAT_IS_NULL: readonly Mask[] = ['REDACT', 'HASH', 'LAST_4'];

/** A mask that shows nothing that either mask hides. The column stays readable, so that no query breaks. */
export function leastMask(one: Mask, other: Mask): Mask {
  if (maskKey(one) === maskKey(other)) return other;
  return SHOWS_WHAT_IS_NULL.includes(one) && SHOWS_WHAT_IS_NULL.includes(other) ? 'REDACT' : 'NULLIFY';
}

/** The filters of both, without those that others imply. Where the two show the same rows, it is the latest's. */
function leastFilters(given: readonly string[], latest: readonly string[]): readonly string[] {
  const kept = given.filter((filter) => !implies(latest, filter));
  if (kept.length === 0) return latest;
  if (latest.every((filter) => implies(given, filter))) return given;
  return [...kept, ...latest.filter((filter) => !implies(kept, filter))];
}

/** `columns` are the table's, in order. Too many versions of a filter refuse the read. */
export function leastAccess(given: Access, latest: Access, columns: readonly { readonly name: string }[]): Access {
  const write = given.write && latest.write;
  if (!given.read || !latest.read) return { ...NO_ACCESS, write };
  const rows = allOf(leastFilters(conjunctsOf(given), conjunctsOf(latest)));
  if ((rows.conjuncts?.length ?? 0) > LIMITS.filterVersions) return { ...NO_ACCESS, write };

  const isHidden = new Set([...given.hidden, ...latest.hidden]);
  const hidden: string[] = [];
  const masks = new Map<string, Mask>();
  for (const { name } of isHidden.size + given.masks.size + latest.masks.size > 0 ? columns : []) {
    const [old, now] = [given.masks.get(name), latest.masks.get(name)];
    const mask = old && now ? leastMask(old, now) : (old ?? now);
    if (isHidden.has(name)) hidden.push(name);
    else if (mask) masks.set(name, mask);
  }
  const restrictsNewColumns = given.restrictsNewColumns || latest.restrictsNewColumns;
  return { read: true, write, ...rows, masks, hidden, restrictsNewColumns };
}

/** The same expression on renamed columns, if it can be rewritten for certain. */
function renamedIn(text: string, renamed: ReadonlyMap<string, string>, isMask: boolean): string | undefined {
  const isColumn = (ref: ColumnRef): boolean => !(isMask && isValue(ref));
  const newName = (ref: ColumnRef): string | undefined => {
    const fold = (name: string): string => (ref.quoted ? normalize(name) : normalize(name).toLowerCase());
    return isColumn(ref) ? [...renamed].find(([old]) => fold(old) === fold(ref.name))?.[1] : undefined;
  };
  const columnsIn = (expression: string): readonly ColumnRef[] => {
    const checked = (isMask ? checkMask : checkJoinedFilter)(expression);
    return typeof checked === 'string' ? [] : checked.columns.filter(isColumn);
  };
  const columns = columnsIn(text);
  if (!columns.some(newName)) return text;

  const folded = (names: readonly string[]): string[] => distinct(names.map((name) => name.toLowerCase())).sort();
  const wanted = folded(columns.map((column) => newName(column) ?? column.name));
  const rewritten = [true, false].map((mayBeBare) =>
    withColumnsRenamed(text, (column) => {
      const to = newName(column);
      if (to === undefined) return undefined;
      return mayBeBare && !column.quoted && /^[a-z_][a-z\d_]*$/.test(to) ? to : `"${to.replaceAll('"', '""')}"`;
    }),
  );
  return rewritten.find((one) => isEqual(folded(columnsIn(one).map(({ name }) => name)), wanted));
}

function renamedMask(mask: Mask, renamed: ReadonlyMap<string, string>): Mask {
  if (typeof mask === 'string') return mask;
  const expression = renamedIn(mask.expression, renamed, true);
  return expression === undefined ? 'NULLIFY' : { expression };
}

/** `renamed` holds the columns' new names by their old ones. What cannot follow them shows no row, or NULL. */
export function renamedAccess(access: Access, renamed: ReadonlyMap<string, string>): Access {
  if (renamed.size === 0) return access;
  const follow = (name: string): string => renamed.get(name) ?? name;
  return {
    ...access,
    ...allOf(conjunctsOf(access).map((filter) => renamedIn(filter, renamed, false) ?? 'false')),
    masks: new Map(Array.from(access.masks, ([name, mask]) => [follow(name), renamedMask(mask, renamed)])),
    hidden: access.hidden.map(follow),
  };
}
