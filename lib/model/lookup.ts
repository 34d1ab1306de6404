import { columnName, lineage, parseName } from './names';
import { nearest, notFound } from './nearest';
import type { DataObject, State } from './state';
import { quote } from './values';

export const notAName = (fullName: string, why: string): string => `${quote(fullName)} is not a full name: ${why}.`;

/** Says that there is no such object, and offers the names that mending its wrong parts gives. */
export function objectNotFound(state: Pick<State, 'catalogs'>, fullName: string): string {
  const parts = parseName(fullName);
  if (typeof parts === 'string') return notAName(fullName, parts);
  let parent: DataObject | undefined;
  let offers: string[] = [];
  let above = '';
  for (const name of lineage(parts)) {
    const level: ReadonlyMap<string, DataObject> = parent?.children ?? state.catalogs;
    const prefix = parent?.fullName ?? '';
    const known = [...level.keys(), ...(parent?.columns ?? []).map((column) => columnName(prefix, column.name))];
    const endings = known.map((candidate) => candidate.slice(prefix.length));
    const wanted = name.slice(above.length);
    offers = (endings.includes(wanted) ? [wanted] : nearest(wanted, endings)).map((ending) => prefix + ending);
    if (offers[0] === undefined) break;
    parent = level.get(offers[0]);
    above = name;
    if (!parent) break;
  }
  const hint = offers.length > 0 ? ` Did you mean ${offers.map(quote).join(' or ')}?` : '';
  return notFound('object', fullName, []) + hint;
}
