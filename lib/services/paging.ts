import { z } from 'zod';
import { LIMITS } from '../model/limits';
import { byText, matcher } from '../model/names';
import { nearest } from '../model/nearest';

export interface Page<T> {
  readonly items: readonly T[];
  readonly total: number;
  /** From 1. A page past the end is answered with the last. */
  readonly page: number;
  readonly size: number;
  /** When a search finds nothing: the names that it may be a slip for. */
  readonly nearest?: readonly string[];
}

export const pageNumber = z.int().min(1).default(1);
export const pageSize = (usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(LIMITS.consolePageRows).default(usual);
export const searchText = z.string().max(LIMITS.searchLength).default('');
export const listParams = { q: searchText, page: pageNumber };
export type Search = z.output<z.ZodObject<typeof listParams>>;

export const pageWithin = (wanted: number, total: number, size: number): number =>
  Math.min(wanted, Math.max(1, Math.ceil(total / size)));

export function paged<T>(all: readonly T[], wanted: number, size: number): Page<T> {
  const page = pageWithin(wanted, all.length, size);
  return { items: all.slice((page - 1) * size, page * size), total: all.length, page, size };
}

/** A page of the items whose text matches the search. */
export function filtered<T>(
  all: readonly T[],
  textOf: (item: T) => string,
  { q, page }: Search,
  size: number,
): Page<T> {
  const matches = matcher(q);
  return paged(q ? all.filter((item) => matches(textOf(item))) : all, page, size);
}

/** As `filtered`, for names: a search that finds none is offered the nearest. `textOf` is all that a row shows. */
export function searched<T>(
  all: readonly T[],
  nameOf: (item: T) => string,
  search: Search,
  size: number,
  textOf = nameOf,
): Page<T> {
  const found = filtered(all, textOf, search, size);
  return search.q && found.total === 0 ? { ...found, nearest: nearest(search.q, all.map(nameOf)) } : found;
}

export const mapPage = <T, U>(page: Page<T>, map: (item: T) => U): Page<U> => ({ ...page, items: page.items.map(map) });

export const byName = (a: { name: string }, b: { name: string }): number => byText(a.name, b.name);
export const itsName = ({ name }: { name: string }): string => name;
