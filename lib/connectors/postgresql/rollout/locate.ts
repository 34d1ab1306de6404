/** Finds our tables and columns in the database, where they may have been renamed or rebuilt since the last import. */
import { groupBy } from '../../../model/maps';
import { normalize } from '../../../model/names';
import type { EngineName, IntendedTable } from '../../../targets/intended';
import type { Installed, PgColumn, PgRelation } from './installed';
import { qualified } from './names';

export interface LocatedTable {
  readonly table: IntendedTable;
  readonly relation: PgRelation;
  /** The relation's columns that our catalog knows. */
  readonly columns: readonly PgColumn[];
  /** Our names for those of them that have been renamed. */
  readonly renamed: ReadonlyMap<PgColumn, string>;
  /** Another of our tables, whose name the relation has taken. */
  readonly formerHolder?: IntendedTable;
}

export const ourName = ({ renamed }: Pick<LocatedTable, 'renamed'>, column: PgColumn): string =>
  renamed.get(column) ?? normalize(column.name);

/** Our names are in NFC, and the database's may not be. Of two that are then the same, neither is found. */
function byNormalName<T>(items: Iterable<T>, nameOf: (item: T) => string): (name: string) => T | undefined {
  const alike = groupBy(items, (item) => normalize(nameOf(item)));
  return (name) => {
    const found = alike.get(normalize(name));
    return found?.length === 1 ? found[0] : undefined;
  };
}

/**
 * Pairs by name, so that a rebuilt table keeps its access and its backup gets none. Where nothing has the name, or the
 * thing that has it is another of ours by its id, it pairs by id.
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

const NONE_RENAMED: LocatedTable['renamed'] = new Map();

/** Gives all the relation's columns if our catalog lists none. Column ids count only in the very table that was imported. */
function columnsOf(
  table: IntendedTable,
  { columns }: PgRelation,
  hasIds: boolean,
): Pick<LocatedTable, 'columns' | 'renamed'> {
  const listed = table.columns;
  const isInPlace = ({ name, position }: PgColumn, i: number): boolean =>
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

/** The schemas of the target's tables, now or before they were renamed. A table is followed only within these schemas. */
export const coveredSchemas = (tables: readonly IntendedTable[]): Set<string> =>
  new Set(tables.flatMap((table) => [table, ...(table.formerNames ?? [])]).map(({ schema }) => normalize(schema)));

/**
 * Gives each table's relation, or why it has none. While the database has a table's former name, its new name may be
 * that of some other table, so only its id counts.
 */
export function locator(
  tables: readonly IntendedTable[],
  installed: Installed,
): (table: IntendedTable) => LocatedTable | string {
  const covered = coveredSchemas(tables);
  const candidates = [...installed.relations.values()].filter(
    ({ kind, schema }) => kind !== 'S' && covered.has(normalize(schema)),
  );
  const keyOf = ({ schema, name }: EngineName): string => `${schema}\0${name}`;
  const named = byNormalName(candidates, keyOf);
  const identified = new Map(candidates.map((relation) => [installed.idPrefix + relation.oid, relation]));
  const byId = ({ engineId = '' }: IntendedTable): PgRelation | undefined => identified.get(engineId);
  const formerOf = ({ formerNames }: IntendedTable): EngineName | undefined =>
    formerNames?.find((one) => named(keyOf(one)));
  const pairs = pair(tables, (table) => (formerOf(table) ? undefined : named(keyOf(table))), byId);
  const byOurName = new Map(tables.map((table) => [named(keyOf(table)), table]));
  return (table) => {
    const relation = pairs.get(table);
    if (relation) {
      const formerHolder = byOurName.get(relation);
      const columns = columnsOf(table, relation, byId(table) === relation);
      return { table, relation, ...columns, ...(formerHolder !== table && { formerHolder }) };
    }
    const former = formerOf(table);
    if (!former && named(keyOf(table)))
      return `Another table of the catalog has taken its name in the database, and gives only what both give. Import the catalog again.`;
    return former
      ? `It has been renamed in the catalog, but the database still has ${qualified(former)}, so nobody gets access to it. Rename that too, or import the catalog again.`
      : `The database has no table or view ${qualified(table)}. Import the catalog again, drop it there, or create it.`;
  };
}
