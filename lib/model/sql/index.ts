import type * as PgQuery from 'libpg-query';
import { LIMITS } from '../limits';
import type { ColumnRef } from '../state';
import { abridged, quote } from '../values';
import { Converter, NotAllowed } from './convert';
import { mayBeBoolean, type Sql } from './tree';

export interface CheckedSql {
  readonly tree: Sql;
  readonly columns: readonly ColumnRef[];
}

let parser: typeof PgQuery | undefined;

/** Must have finished once before any expression is checked. */
export async function loadSqlParser(): Promise<void> {
  // It reads its WebAssembly from beside its own source, so it must not be bundled.
  const loaded = await import(/* turbopackIgnore: true */ 'libpg-query');
  await loaded.loadModule();
  parser = loaded;
}

/** The checked row filter, or a sentence that says why it is refused. */
export const checkFilter = (text: string): CheckedSql | string =>
  check('filter', text, ({ tree }) =>
    mayBeBoolean(tree) ? undefined : 'it is not a condition, true or false for each row',
  );

/** The checked mask expression, or a sentence that says why it is refused. */
export const checkMask = (text: string): CheckedSql | string =>
  check('mask expression', text, ({ columns }) => {
    const other = columns.find(({ name, quoted }) => (quoted ? name : name.toLowerCase()) !== 'value');
    return other && `it names ${quote(other.name)}, but a mask sees only its own column, as "value"`;
  });

function check(what: string, text: string, problem: (sql: CheckedSql) => string | undefined): CheckedSql | string {
  if (!parser) throw new Error('loadSqlParser() has not finished.');
  try {
    const sql = parse(parser, text.trim());
    const why = problem(sql);
    if (why) throw new NotAllowed(why);
    return sql;
  } catch (error) {
    if (!(error instanceof NotAllowed || error instanceof parser.SqlError)) throw error;
    return `The ${what} ${quote(text)} is refused: ${error instanceof NotAllowed ? error.message : causeOf(error)}.`;
  }
}

/** The parser's own message quotes a token whole, and gives up on nesting in words of its own. */
const causeOf = ({ message }: Error): string =>
  /^(stack depth limit exceeded|memory exhausted)/.test(message)
    ? `it nests more than ${LIMITS.sqlDepth} levels deep`
    : abridged(message);

/** All of the text, if a comment or another kind of quoting could make a quote mean something else. */
function withoutQuoted(text: string): string {
  const bare = text.replace(/'[^']*'|"[^"]*"/g, "''");
  return /--|\/\*|\$|\be'/i.test(bare) ? text : bare;
}

function parse({ parseSync, scanSync }: typeof PgQuery, text: string): CheckedSql {
  if (text === '') throw new NotAllowed('it is empty');
  if (text.length > LIMITS.sqlLength) throw new NotAllowed(`it is longer than ${LIMITS.sqlLength} characters`);
  // The parser would stop reading at a NUL.
  if (/(?![\t\n\r])\p{Cc}/u.test(text)) throw new NotAllowed('it holds a control character');
  // The parser rescans a run of operator characters from each one, which is quadratic.
  if (
    withoutQuoted(text)
      .match(/[-+*/<>=~!@#%^&|`?]+/g)
      ?.some((run) => run.length > LIMITS.sqlSigns)
  )
    throw new NotAllowed(`it has more than ${LIMITS.sqlSigns} signs in a row`);
  const query = `SELECT WHERE ${text}`;
  const statement = parseSync(query).stmts?.[0]?.stmt;
  const { tokens } = scanSync(query);
  if (tokens.some(({ tokenName }) => tokenName.endsWith('_COMMENT'))) throw new NotAllowed('a comment is not allowed');
  if (tokens.some((token) => token.text === ';')) throw new NotAllowed('";" is not allowed');
  try {
    // Only a lone expression parses both bare and in brackets. Some clauses leave no trace in the tree.
    parseSync(`SELECT WHERE (${text})`);
  } catch {
    throw new NotAllowed('it must be one expression, with no clause after it');
  }
  const converter = new Converter(new Map(tokens.map((token) => [token.start, token.text])));
  const tree = converter.convert(statement && 'SelectStmt' in statement ? statement.SelectStmt.whereClause : undefined);
  return { tree, columns: [...converter.columns.values()] };
}
