import { NONE } from '../../../model/maps';
import { distinct } from '../../../model/values';
import type { Mask } from '../../../model/vocabulary';
import type { AudienceAccess } from '../../../targets/intended';
import {
  type Dialect,
  type EngineColumn,
  type Printed,
  printFilter,
  printMask,
  type Querier,
} from '../../../targets/sql';
import type { PgPrivilege } from './grants';
import type { TestedColumn } from './has-attribute';
import { indexesFor } from './indexes';
import { type PgColumn, takesRowSecurity, WRITES } from './installed';
import { type LocatedTable, ourName } from './locate';
import type { PgQuerier } from './queriers';

/** A filter or a mask, with the columns and the attributes that it names. */
export interface PrintedRule extends Printed {
  readonly columns: readonly PgColumn[];
  readonly attributes: readonly string[];
}

/** One outcome, in the terms of the real table. */
export interface Case {
  readonly outcome: AudienceAccess;
  readonly filter: PrintedRule | undefined;
  readonly masks: ReadonlyMap<PgColumn, PrintedRule>;
  /** The columns that the audience reads through the masking view, and those that it reads from the table itself. */
  readonly visible: readonly PgColumn[];
  readonly direct: readonly PgColumn[];
  readonly writes: boolean;
  /** The columns that decide another's mask. A writer cannot update them, as that could take the mask off a row. */
  readonly fixed: readonly PgColumn[];
  /** The attributes that its filter and masks name. */
  readonly attributes: readonly string[];
}

export type RoleOf = (one: Case) => string;

export const usesUser = ({ filter, masks }: Case): boolean => [filter, ...masks.values()].some((sql) => sql?.usesUser);

/** One of our tables, with the relation that it stands for. */
export interface BoundTable extends LocatedTable {
  readonly cases: readonly Case[];
  readonly needsView: boolean;
}

/** Rules name columns as our catalog does, and are printed with the names that they have now. */
function printRule(
  dialect: Dialect,
  located: LocatedTable,
  querier: PgQuerier,
  print: (dialect: Dialect, columns: readonly EngineColumn[], querier: Querier) => Printed,
  testOf?: (attribute: string, column: PgColumn) => TestedColumn,
): PrintedRule & { readonly conditions: readonly string[] } {
  const real = new Map<EngineColumn, PgColumn>(
    located.columns.map((column) => [
      located.renamed.has(column) ? { ...column, name: ourName(located, column) } : column,
      column,
    ]),
  );
  const [named, used] = [new Set<PgColumn>(), new Set<string>()];
  const read = (column: EngineColumn): string => {
    const installed = real.get(column);
    if (installed) named.add(installed);
    return dialect.read(installed ?? column);
  };
  const printed = print({ ...dialect, read }, [...real.keys()], {
    user: querier.user,
    hasAttribute(attribute, text, column) {
      used.add(attribute);
      const installed = column && real.get(column);
      return querier.hasAttribute(attribute, text, installed && testOf?.(attribute, installed));
    },
  });
  const attributes = printed.problem ? [] : [...used];
  const conditions = [...(printed.usesUser ? [`${querier.user} IS NOT NULL`] : []), ...attributes.map(querier.isKnown)];
  return { ...printed, columns: [...named], attributes, conditions };
}

function filterOf(dialect: Dialect, located: LocatedTable, text: string, querier: PgQuerier): PrintedRule {
  const { conditions, ...printed } = printRule(
    dialect,
    located,
    querier,
    (renaming, columns, asked) => printFilter(renaming, text, columns, asked),
    (attribute, column) => ({
      relation: located.relation,
      column,
      indexed: indexesFor(text, located, attribute, column),
    }),
  );
  return conditions.length > 0 ? { ...printed, sql: `(${[...conditions, printed.sql].join(' AND ')})` } : printed;
}

function maskOf(
  dialect: Dialect,
  located: LocatedTable,
  column: PgColumn,
  mask: Mask,
  querier: PgQuerier,
): PrintedRule {
  if (typeof mask === 'string') return { ...printMask(dialect, mask, column), columns: NONE, attributes: NONE };
  const { conditions, ...printed } = printRule(dialect, located, querier, (renaming, columns, asked) =>
    printMask(renaming, mask, column, columns, asked),
  );
  if (conditions.length === 0) return printed;
  return { ...printed, sql: `CASE WHEN ${conditions.join(' AND ')} THEN ${printed.sql} END` };
}

/** A filter or mask gives nothing to a role whose name or values it needs, and the `querier` does not know. */
export function caseOf(dialect: Dialect, located: LocatedTable, outcome: AudienceAccess, querier: PgQuerier): Case {
  const { relation, columns } = located;
  const filter = outcome.filter === null ? undefined : filterOf(dialect, located, outcome.filter, querier);
  const hidden = new Set(outcome.hidden);
  const isVisible = (column: PgColumn): boolean => !hidden.has(ourName(located, column));
  const visible = !outcome.read ? [] : hidden.size === 0 ? columns : columns.filter(isVisible);
  const masks = new Map<PgColumn, PrintedRule>();
  for (const column of outcome.masks.size > 0 ? visible : []) {
    const mask = outcome.masks.get(ourName(located, column));
    if (mask) masks.set(column, maskOf(dialect, located, column, mask, querier));
  }
  // Without row security, only our view can hold the filter.
  const isClosed = filter !== undefined && !takesRowSecurity(relation);
  const direct = isClosed ? [] : masks.size === 0 ? visible : visible.filter((column) => !masks.has(column));
  const attributes = distinct([filter, ...masks.values()].flatMap((rule) => rule?.attributes ?? NONE));
  const fixed = distinct([...masks].flatMap(([masked, mask]) => mask.columns.filter((column) => column !== masked)));
  return { outcome, filter, masks, visible, direct, writes: outcome.write && !isClosed, fixed, attributes };
}

const WRITING: readonly PgPrivilege[] = WRITES.map((privilege) => ({ privilege }));

const onColumns = (privilege: string, columns: readonly PgColumn[]): PgPrivilege[] =>
  columns.length > 0 ? [{ privilege, columns: columns.map(({ name }) => name) }] : [];

/** The privileges on the table itself. Reading is always by column, so that nobody can read a column that is added later. */
export function privilegesOf({ columns }: LocatedTable, { direct, writes, fixed }: Case): PgPrivilege[] {
  const reads = onColumns('SELECT', direct);
  if (!writes || fixed.length === 0) return [...reads, ...(writes ? WRITING : [])];
  const updates = onColumns(
    'UPDATE',
    columns.filter((column) => !fixed.includes(column)),
  );
  return [...reads, ...WRITING.flatMap((one) => (one.privilege === 'UPDATE' ? updates : one))];
}
