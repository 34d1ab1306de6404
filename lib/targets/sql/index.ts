import { normalize } from '../../model/names';
import { checkJoinedFilter, checkMask } from '../../model/sql';
import { isValue } from '../../model/sql/expression';
import type { CheckedSql, ColumnRef } from '../../model/sql/tree';
import { quote } from '../../model/values';
import type { Mask } from '../../model/vocabulary';
import { type Dialect, type EngineColumn, Inexpressible, type Querier, type Typed } from '../../model/sql/dialect';
import { familyOf } from '../../model/sql/kinds';
import { Printer } from '../../model/sql/engine-printer';

export type { Dialect, EngineColumn, Querier, SqlKind } from '../../model/sql/dialect';

export interface Printed {
  /** Always safe to use: with a `problem`, a filter is false and a mask is NULL. */
  readonly sql: string;
  /** Whether it holds the `user` that it was given. */
  readonly usesUser: boolean;
  /** Why the engine cannot do what was asked, as a clause. To be reported. */
  readonly problem?: string;
}

const NULL: Typed = { sql: 'NULL', kind: 'null' };

function parsed(checked: CheckedSql | string): CheckedSql {
  if (typeof checked === 'string') throw new Inexpressible('it is not a valid expression');
  return checked;
}

function resolve(dialect: Dialect, columns: readonly EngineColumn[], { name, quoted }: ColumnRef): EngineColumn {
  const fold = (text: string): string => (quoted ? dialect.fold(normalize(text)) : normalize(text).toLowerCase());
  const [column, other] = columns.filter((column) => fold(column.name) === fold(name));
  if (!column) throw new Inexpressible(`the engine's table has no column ${quote(name)}`);
  if (other) throw new Inexpressible(`${quote(name)} could be ${quote(column.name)} or ${quote(other.name)}`);
  return column;
}

function attempt(printer: Printer, closed: string, print: () => string): Printed {
  try {
    return { sql: print(), usesUser: printer.usesUser };
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    return { sql: closed, usesUser: false, problem: error.message };
  }
}

/** A row filter over the engine's columns of one table. `loadSqlParser` must have finished. */
export function printFilter(
  dialect: Dialect,
  filter: string,
  columns: readonly EngineColumn[],
  querier: Querier = {},
): Printed {
  const printer = new Printer(dialect, (ref) => resolve(dialect, columns, ref), querier);
  return attempt(printer, 'FALSE', () => printer.condition(parsed(checkJoinedFilter(filter)).tree));
}

/** What stands in a masked column's place. `columns` are all those of its table, which a `WHEN` may name. */
export function printMask(
  dialect: Dialect,
  mask: Mask,
  column: EngineColumn,
  columns: readonly EngineColumn[] = [],
  querier: Querier = {},
): Printed {
  const printer = new Printer(dialect, (ref) => (isValue(ref) ? column : resolve(dialect, columns, ref)), querier);
  return attempt(printer, dialect.fit(NULL, column), () => {
    if (typeof mask !== 'string')
      return dialect.fit(printer.inPlaceOf(parsed(checkMask(mask.expression)).tree, column), column);
    const { kind } = column;
    const fits = mask === 'YEAR' ? familyOf(column) === 'a time' : kind === 'text';
    if (mask === 'NULLIFY' || !fits) return dialect.fit(NULL, column);
    return dialect.fit({ sql: dialect.mask(mask, { sql: dialect.read(column), kind }), kind }, column);
  });
}
