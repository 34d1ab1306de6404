/** Has PostgreSQL run filters and masks on made-up rows. */
import { postgresqlDialect } from '../../../connectors/postgresql/dialect';
import type { Person } from '../../../engine';
import { fitsMask } from '../../../model/masks';
import { printSql } from '../../../model/sql/print';
import type { Sql } from '../../../model/sql/tree';
import type { NamedMask } from '../../../model/vocabulary';
import type { Evaluated, Store } from '../../../store';
import { LONGEST_VALUE, type SampleColumn } from './rows';
import type { SeenColumn } from './table';
import { workOf } from './trees';
import type { Value } from './values';

export type MadeColumn = SeenColumn & SampleColumn;

/** In characters that all the expressions of one query may handle for a row, and in characters of their SQL. */
const MOST_WORK = 200_000;
const LONGEST_SQL = 500_000;
const MOST_EXPRESSIONS = 50;

const TOO_LARGE = { error: 'it is too large, or could build very long texts' };

/** The key of `HASH` is all zeros here, and has nothing to do with the metalake's. */
const DIALECT = postgresqlDialect(undefined, {
  table: `(SELECT decode(repeat('36', 64), 'hex') AS inner_pad, decode(repeat('5c', 64), 'hex') AS outer_pad) AS pads`,
});

function namedMaskSql(mask: NamedMask, { alias, type, dataType = type }: MadeColumn): string {
  const kind = type === 'text' || type === 'date' || type === 'timestamp' ? type : undefined;
  return mask !== 'NULLIFY' && kind && fitsMask(mask, dataType) ? DIALECT.mask(mask, { sql: alias, kind }) : 'NULL';
}

export class SampleRunner {
  constructor(
    private readonly store: Store,
    private readonly person: Person,
  ) {}

  filters(trees: readonly Sql[], columns: readonly MadeColumn[], rows: readonly Value[][]): Promise<Evaluated[]> {
    const jobs = trees.map((tree) => ({ tree, sql: `(${this.print(tree)}) IS TRUE` }));
    return this.run(jobs, columns, rows);
  }

  masks(masked: readonly MadeColumn[], columns: readonly MadeColumn[], rows: readonly Value[][]): Promise<Evaluated[]> {
    const jobs = masked.map((column) => {
      const { mask = 'NULLIFY', type } = column;
      if (typeof mask === 'string') return { sql: namedMaskSql(mask, column) };
      // PostgreSQL makes a timestamp of a date that is moved or cut.
      return { tree: mask, sql: type === 'date' ? `CAST(${this.print(mask)} AS date)` : this.print(mask) };
    });
    return this.run(jobs, columns, rows);
  }

  private print(tree: Sql): string {
    return printSql(tree, { valuesOf: (attribute) => this.person.valuesOf(attribute) });
  }

  private async run(
    jobs: readonly { readonly tree?: Sql; readonly sql: string }[],
    columns: readonly MadeColumn[],
    rows: readonly Value[][],
  ): Promise<Evaluated[]> {
    let [work, length] = [0, 0];
    const affordable = jobs.slice(0, MOST_EXPRESSIONS).filter(({ tree, sql }) => {
      const own = tree ? workOf(tree, LONGEST_VALUE) : 0;
      if (work + own > MOST_WORK || length + sql.length > LONGEST_SQL) return false;
      [work, length] = [work + own, length + sql.length];
      return true;
    });
    const results = await this.store.expressions.evaluate(
      { columns: columns.map(({ alias, type }) => ({ name: alias, type })), rows },
      affordable.map(({ sql }) => sql),
    );
    return jobs.map((job) => results[affordable.indexOf(job)] ?? TOO_LARGE);
  }
}
