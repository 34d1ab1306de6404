import type { Task } from '../../../engine';
import { groupBy } from '../../../model/maps';
import { listed, quote } from '../../../model/values';
import type { IntendedTable } from '../../../targets/intended';
import type { EngineColumn } from '../../../targets/sql';
import { AMBIGUOUS_NAMES, REFUSED_PART, STALE_CATALOG, type FoundDrift } from '../../../targets/causes';
import { type EngineTable, fold, tableKey } from './catalog';

/** One of our tables, and Trino's. */
export interface Pair {
  readonly ours: IntendedTable;
  readonly theirs: EngineTable;
  /** By folded name, Trino's columns that are surely one of ours. Nobody may read the others. */
  readonly columns: ReadonlyMap<string, EngineColumn>;
  /** By folded name, how a view spells its columns: see spelling.ts. */
  readonly spellings?: ReadonlyMap<string, readonly string[]>;
}

export interface Matching {
  readonly pairs: readonly Pair[];
  /** The tables that someone may use, and that Trino does not list. */
  readonly missing: readonly IntendedTable[];
  /** The tables that someone may use, and that Trino lists but cannot load. */
  readonly unloadable: readonly IntendedTable[];
  readonly reports: readonly FoundDrift[];
}

const names = (items: readonly string[]): string => listed(items.map(quote));

function pairOf(ours: IntendedTable, theirs: EngineTable, reports: FoundDrift[]): Pair {
  const report = (severity: FoundDrift['severity'], message: string, cause = STALE_CATALOG): void => {
    if (ours.outcomes.some(({ read }) => read)) reports.push({ severity, message, object: ours.fullName, cause });
  };
  const byName = ({ name }: { name: string }): string => fold(name);
  const found = groupBy(theirs.columns, byName);
  // The simulator allows a read of a table that lists no columns only where no column could be hidden or masked.
  const listedByUs = ours.columns.length > 0 ? groupBy(ours.columns, byName) : found;
  const columns = new Map<string, EngineColumn>();
  const [unknown, table] = [[] as string[], quote(ours.fullName)];
  for (const [key, [column, twin]] of found) {
    const known = listedByUs.get(key) ?? [];
    if (column && !twin && known.length === 1) columns.set(key, column);
    else if (known.length === 0) unknown.push(key);
    else
      report(
        'error',
        `Trino cannot tell apart the columns of ${table} named ${names(known.map(({ name }) => name))}, so nobody may read them.`,
        AMBIGUOUS_NAMES,
      );
  }
  const gone = ours.columns.map(({ name }) => name).filter((name) => !found.has(fold(name)));
  if (unknown.length > 0)
    report(
      'warning',
      `In Trino ${table} has columns that the catalog does not list, which the rules hide: ${names(unknown)}. Import them.`,
    );
  if (gone.length > 0) report('warning', `In Trino ${table} lacks columns that the catalog lists: ${names(gone)}.`);
  return { ours, theirs, columns };
}

/** Trino lowers the case of names, so two of ours can be one of its. Those get no access. */
export function* match(tables: readonly IntendedTable[], engineTables: readonly EngineTable[]): Task<Matching> {
  const found = groupBy(engineTables, tableKey);
  const [pairs, missing, unloadable, reports]: [Pair[], IntendedTable[], IntendedTable[], FoundDrift[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const [key, alike] of groupBy(tables, tableKey)) {
    const [theirs, twin] = found.get(key) ?? [];
    const used = alike.find(({ outcomes }) => outcomes.length > 0);
    const [ours] = alike;
    const former = used?.formerNames?.find((name) => tableKey(name) !== key && found.has(tableKey(name)));
    if (used && former) {
      // Trino has no ids, so nothing shows that its table of the new name is the one that was renamed.
      const message = `${quote(used.fullName)} was renamed in the catalog, but Trino still has ${quote(`${former.schema}.${former.name}`)}, so nobody gets access to it. Rename it in Trino too, or import that table.`;
      reports.push({ severity: 'error', object: used.fullName, message, cause: STALE_CATALOG });
    } else if (ours && theirs?.columns.length && !twin && alike.length === 1) pairs.push(pairOf(ours, theirs, reports));
    else if (used && theirs?.columns.length === 0) {
      unloadable.push(used);
      const message = `Trino cannot load the columns of ${quote(used.fullName)}, so nobody gets access to it.`;
      reports.push({ severity: 'warning', object: used.fullName, message, isFault: true, cause: REFUSED_PART });
    } else if (used && !theirs) {
      missing.push(used);
      reports.push({
        severity: 'error',
        object: used.fullName,
        message: `Trino does not list ${quote(used.fullName)}, so nobody gets access to it.`,
        cause: STALE_CATALOG,
      });
    } else if (used) {
      const message = `Trino cannot tell apart the tables named ${names(alike.map(({ fullName }) => fullName))}, so nobody gets access to them.`;
      reports.push({ severity: 'error', object: used.fullName, message, cause: AMBIGUOUS_NAMES });
    }
    yield;
  }
  return { pairs, missing, unloadable, reports };
}
