/** Finds our tables and columns in the database, where they may have been renamed or rebuilt since the last import. */
import { append } from '../../engine';
import { normalize } from '../../model/names';
import type { IntendedTable } from '../intended';
import type { Held, HeldColumn, Relation } from './held';

export interface Located {
  readonly table: IntendedTable;
  readonly relation: Relation;
  /** The relation's columns that our catalog knows. */
  readonly columns: readonly HeldColumn[];
  /** Our names for those of them that have been renamed. */
  readonly renamed: ReadonlyMap<HeldColumn, string>;
}

export const ourName = ({ renamed }: Pick<Located, 'renamed'>, column: HeldColumn): string =>
  renamed.get(column) ?? normalize(column.name);

/** Our names are in NFC, and the database's may not be. Of two that are then the same, neither is found. */
function byNormalName<T>(items: Iterable<T>, nameOf: (item: T) => string): (name: string) => T | undefined {
  const alike = new Map<string, T[]>();
  for (const item of items) append(alike, normalize(nameOf(item)), item);
  return (name) => {
    const found = alike.get(normalize(name));
    return found?.length === 1 ? found[0] : undefined;
  };
}

/**
 * Each of ours is what bears its name, so that a rebuilt table keeps its access and the backup gets none. Where nothing
 * does, or that thing is another of ours by its id, it is what has its own id.
 */
function pair<Ours, Theirs>(
  ours: readonly Ours[],
  byName: (one: Ours) => Theirs | undefined,
  byId: (one: Ours) => Theirs | undefined,
): Map<Ours, Theirs> {
  const claimed = new Set(ours.map(byId));
  const pairs = new Map<Ours, Theirs>();
  for (const one of ours) {
    const named = byName(one);
    const found = named && !claimed.has(named) ? named : byId(one);
    if (found) pairs.set(one, found);
  }
  return pairs;
}

const NONE_RENAMED: Located['renamed'] = new Map();

/** All of them, if our catalog lists none. Their ids count only in the very table that was imported. */
function columnsOf(table: IntendedTable, { columns }: Relation, hasIds: boolean): Pick<Located, 'columns' | 'renamed'> {
  const listed = table.columns;
  const isInPlace = ({ name, position }: HeldColumn, i: number): boolean =>
    name === listed[i]?.name && (!hasIds || listed[i].engineId === String(position));
  if (listed.length === 0 || columns.every(isInPlace)) return { columns, renamed: NONE_RENAMED };
  const named = byNormalName(columns, ({ name }) => name);
  const numbered = new Map(hasIds ? columns.map((column) => [String(column.position), column]) : []);
  const pairs = pair(
    listed,
    ({ name }) => named(name),
    ({ engineId = '' }) => numbered.get(engineId),
  );
  const names = new Map(Array.from(pairs, ([{ name }, column]) => [column, name]));
  return {
    columns: columns.filter((column) => names.has(column)),
    renamed: new Map([...names].filter(([column, name]) => normalize(column.name) !== name)),
  };
}

/** A table is followed only within the schemas that the target covers. */
export function locator(tables: readonly IntendedTable[], held: Held): (table: IntendedTable) => Located | undefined {
  const covered = new Set(tables.map(({ schema }) => normalize(schema)));
  const candidates = [...held.relations.values()].filter(
    ({ kind, schema }) => kind !== 'S' && covered.has(normalize(schema)),
  );
  const named = byNormalName(candidates, ({ schema, name }) => `${schema}\0${name}`);
  const identified = new Map(candidates.map((relation) => [held.idPrefix + relation.oid, relation]));
  const byId = ({ engineId = '' }: IntendedTable): Relation | undefined => identified.get(engineId);
  const pairs = pair(tables, ({ schema, name }) => named(`${schema}\0${name}`), byId);
  return (table) => {
    const relation = pairs.get(table);
    return relation && { table, relation, ...columnsOf(table, relation, byId(table) === relation) };
  };
}
