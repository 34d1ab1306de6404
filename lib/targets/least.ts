/** The least of two accesses of one login to one table: the one that was given, and the latest. */
import { maskKey } from '../model/masks';
import { normalize } from '../model/names';
import { checkFilter } from '../model/sql';
import type { ColumnRef } from '../model/state';
import { distinct, isEqual } from '../model/values';
import type { Mask } from '../model/vocabulary';
import { allOf, conjunctsOf } from './filter-logic';
import { type Access, NO_ACCESS } from './outcomes';

const SHOWS_WHAT_IS_NULL: readonly Mask[] = ['REDACT', 'HASH', 'LAST_4'];

/** A mask that shows nothing that either mask hides. The column stays readable, so that no query breaks. */
export function leastMask(one: Mask, other: Mask): Mask {
  if (maskKey(one) === maskKey(other)) return other;
  return SHOWS_WHAT_IS_NULL.includes(one) && SHOWS_WHAT_IS_NULL.includes(other) ? 'REDACT' : 'NULLIFY';
}

/** `columns` are the table's, in order. Filters that together pass the limits on an expression refuse the read. */
export function leastAccess(given: Access, latest: Access, columns: readonly { readonly name: string }[]): Access {
  const write = given.write && latest.write;
  if (!given.read || !latest.read) return { ...NO_ACCESS, write };
  const rows = allOf([...conjunctsOf(given), ...conjunctsOf(latest)]);
  if (rows.conjuncts && typeof checkFilter(rows.filter ?? '') === 'string') return { ...NO_ACCESS, write };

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

/** A string, a quoted name, or a word that is not a function's name. */
const TOKEN = /'[^']*'|"((?:[^"]|"")*)"|([\p{L}_][\p{L}\p{M}\p{N}_$]*)(?![\p{L}\p{M}\p{N}_$]|\s*\()/gu;

/** The same condition on renamed columns. If it cannot be rewritten for certain, it shows no row. */
function renamedFilter(filter: string, renamed: ReadonlyMap<string, string>): string {
  const newName = ({ name, quoted }: ColumnRef): string | undefined => {
    const fold = (text: string): string => (quoted ? normalize(text) : normalize(text).toLowerCase());
    return [...renamed].find(([old]) => fold(old) === fold(name))?.[1];
  };
  const columnsIn = (text: string): readonly ColumnRef[] | undefined => {
    const checked = checkFilter(text);
    return typeof checked === 'string' ? undefined : checked.columns;
  };
  const columns = columnsIn(filter) ?? [];
  if (!columns.some(newName)) return filter;

  const folded = (names: readonly string[]): string[] => distinct(names.map((name) => name.toLowerCase())).sort();
  const wanted = folded(columns.map((column) => newName(column) ?? column.name));
  const inQuotes = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  const asTyped = (name: string): string => (/^[a-z_][a-z\d_]*$/.test(name) ? name : inQuotes(name));
  const rewritten = [asTyped, inQuotes].map((spell) =>
    filter.replace(TOKEN, (token, quoted?: string, word?: string) => {
      const name = quoted?.replaceAll('""', '"') ?? word;
      const to = name === undefined ? undefined : newName({ name, quoted: word === undefined });
      return to === undefined ? token : spell(to);
    }),
  );
  return rewritten.find((text) => isEqual(folded(columnsIn(text)?.map(({ name }) => name) ?? []), wanted)) ?? 'false';
}

/** `renamed` holds the columns' new names by their old ones. */
export function renamedAccess(access: Access, renamed: ReadonlyMap<string, string>): Access {
  if (renamed.size === 0) return access;
  const follow = (name: string): string => renamed.get(name) ?? name;
  return {
    ...access,
    ...allOf(conjunctsOf(access).map((filter) => renamedFilter(filter, renamed))),
    masks: new Map(Array.from(access.masks, ([name, mask]) => [follow(name), mask])),
    hidden: access.hidden.map(follow),
  };
}
