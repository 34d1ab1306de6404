import { Records, type Transaction } from './database';

/** Rows that are given with the query, and are in no table. Each value is the text of its column's type. */
export interface GivenRows {
  /** The names and types must be safe to put in SQL as they are. */
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly rows: readonly (readonly (string | null)[])[];
}

/** An expression's value on each row, as text, or PostgreSQL's reason for refusing it. */
export type Evaluated = { readonly values: readonly (string | null)[] } | { readonly error: string };

/** The embedded database has no timer and ignores `statement_timeout`, so callers must also bound the work that they ask for. */
const SETTINGS = `SELECT set_config(name, value, true) FROM (VALUES ('statement_timeout', '1s'), ('search_path', 'pg_catalog'),
  ('standard_conforming_strings', 'on'), ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('jit', 'off')) AS settings (name, value)`;

/** The SQLSTATEs for which the expression is to blame: its types, its values, its size or its time. */
const OF_EXPRESSION = /^(0A|22|42|54|57014)/;

interface RawQueryError {
  readonly meta?: { driverAdapterError?: { cause?: { originalCode?: string; originalMessage?: string } } };
}

async function evaluateOne(tx: Transaction, { columns, rows }: GivenRows, sql: string): Promise<Evaluated> {
  const typed = columns.map(({ name, type }, at) => `, CAST(cells ->> ${at} AS ${type}) AS ${name}`).join('');
  const given = `SELECT place${typed} FROM jsonb_array_elements(CAST($1 AS jsonb)) WITH ORDINALITY AS given (cells, place)`;
  try {
    const found = await tx.$queryRawUnsafe<{ result: string | null }[]>(
      `SELECT CAST((${sql}) AS text) AS result FROM (${given}) AS given ORDER BY place`,
      JSON.stringify(rows),
    );
    return { values: found.map(({ result }) => result) };
  } catch (error) {
    const { originalCode = '', originalMessage = '' } = (error as RawQueryError).meta?.driverAdapterError?.cause ?? {};
    if (!OF_EXPRESSION.test(originalCode)) throw error;
    await tx.$executeRaw`ROLLBACK TO SAVEPOINT settled`;
    return { error: originalMessage };
  }
}

/** Uses the store's PostgreSQL as a calculator. It reads no table and can write nothing. */
export class Expressions extends Records {
  /** Each expression must come from a printer of checked SQL, never from a user's text. */
  async evaluate(given: GivenRows, expressions: readonly string[]): Promise<Evaluated[]> {
    if (expressions.length === 0) return [];
    return this.database.transaction(async (tx) => {
      await tx.$executeRaw`SET TRANSACTION READ ONLY`;
      await tx.$executeRawUnsafe(SETTINGS);
      await tx.$executeRaw`SAVEPOINT settled`;
      const results: Evaluated[] = [];
      for (const sql of expressions) results.push(await evaluateOne(tx, given, sql));
      return results;
    });
  }
}
