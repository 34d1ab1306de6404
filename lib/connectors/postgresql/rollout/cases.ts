import type { AudienceAccess } from '../../../targets/intended';
import { type Dialect, type EngineColumn, type Printed, printFilter, printMask } from '../../../targets/sql';
import type { PgPrivilege } from './grants';
import { type PgColumn, takesRowSecurity, WRITES } from './installed';
import { type LocatedTable, ourName } from './locate';

export interface PrintedFilter extends Printed {
  /** The columns that the filter names. */
  readonly columns: readonly PgColumn[];
}

/** One outcome, in the terms of the real table. */
export interface Case {
  readonly outcome: AudienceAccess;
  readonly filter: PrintedFilter | undefined;
  readonly masks: ReadonlyMap<PgColumn, Printed>;
  /** The columns that the audience reads through the masking view, and those that it reads from the table itself. */
  readonly visible: readonly PgColumn[];
  readonly direct: readonly PgColumn[];
  readonly writes: boolean;
}

export type RoleOf = (one: Case) => string;

export const usesUser = ({ filter, masks }: Case): boolean => [filter, ...masks.values()].some((sql) => sql?.usesUser);

/** One of our tables, with the relation that it stands for. */
export interface BoundTable extends LocatedTable {
  readonly cases: readonly Case[];
  readonly needsView: boolean;
}

/** A filter names columns as our catalog does, and is printed with the names that they have now. */
function filterOf(dialect: Dialect, located: LocatedTable, text: string, user: string): PrintedFilter {
  const real = new Map<EngineColumn, PgColumn>(
    located.columns.map((column) => [
      located.renamed.has(column) ? { ...column, name: ourName(located, column) } : column,
      column,
    ]),
  );
  const named = new Set<PgColumn>();
  const read = (column: EngineColumn): string => {
    const installed = real.get(column);
    if (installed) named.add(installed);
    return dialect.read(installed ?? column);
  };
  const printed = printFilter({ ...dialect, read }, text, [...real.keys()], { user });
  const sql = printed.usesUser ? `(${user} IS NOT NULL AND ${printed.sql})` : printed.sql;
  return { ...printed, sql, columns: [...named] };
}

/** `user` is SQL for the user's name. Where that is NULL, what depends on it gives nothing. */
export function caseOf(dialect: Dialect, located: LocatedTable, outcome: AudienceAccess, user: string): Case {
  const { relation, columns } = located;
  const filter = outcome.filter === null ? undefined : filterOf(dialect, located, outcome.filter, user);
  const hidden = new Set(outcome.hidden);
  const isVisible = (column: PgColumn): boolean => !hidden.has(ourName(located, column));
  const visible = !outcome.read ? [] : hidden.size === 0 ? columns : columns.filter(isVisible);
  const masks = new Map<PgColumn, Printed>();
  for (const column of outcome.masks.size > 0 ? visible : []) {
    const mask = outcome.masks.get(ourName(located, column));
    if (!mask) continue;
    const printed = printMask(dialect, mask, column, [], { user });
    masks.set(
      column,
      printed.usesUser ? { ...printed, sql: `CASE WHEN ${user} IS NOT NULL THEN ${printed.sql} END` } : printed,
    );
  }
  // Without row security, only our view can hold the filter.
  const isClosed = filter !== undefined && !takesRowSecurity(relation);
  const direct = isClosed ? [] : masks.size === 0 ? visible : visible.filter((column) => !masks.has(column));
  return { outcome, filter, masks, visible, direct, writes: outcome.write && !isClosed };
}

const WRITING: readonly PgPrivilege[] = WRITES.map((privilege) => ({ privilege }));

/** The privileges on the table itself. They are always by column, so that nobody can read a column that is added later. */
export function privilegesOf({ direct, writes }: Case): PgPrivilege[] {
  const reads = direct.length > 0 ? [{ privilege: 'SELECT', columns: direct.map(({ name }) => name) }] : [];
  return [...reads, ...(writes ? WRITING : [])];
}
