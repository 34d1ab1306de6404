import type * as PgQuery from 'libpg-query';
import { LIMITS } from '../limits';
import { remember } from '../maps';
import type { ColumnRef } from '../state';
import { abridged, distinct, quote } from '../values';
import { Converter, NotAllowed } from './convert';
import type { CheckedSql } from './expression';
import { textLiteral } from './print';
import { mayBeBoolean } from './tree';

let parser: typeof PgQuery | undefined;

/** Must have finished once before any expression is checked. */
export async function loadSqlParser(): Promise<void> {
  // It reads its WebAssembly from beside its own source, so it must not be bundled.
  const library = await import(/* turbopackIgnore: true */ 'libpg-query');
  await library.loadModule();
  parser = library;
}

/** The checked row filter, or a sentence that says why it is refused. */
export const checkFilter = checking('filter', (sql) => {
  if (!mayBeBoolean(sql.tree)) throw new NotAllowed('it is not a condition, true or false for each row');
  return sql;
});

/** For a target's row filter. It may join hundreds of checked filters, so its length has no limit. */
export const checkJoinedFilter = checking('filter', (sql) => sql, true);

export const isValue = ({ name, quoted }: ColumnRef): boolean => (quoted ? name : name.toLowerCase()) === 'value';

/** The checked mask expression, or a sentence that says why it is refused. */
export const checkMask = checking('mask expression', (sql) => {
  const columns = sql.columns.filter((column) => !isValue(column));
  const other = columns[0]?.name ?? sql.tagNames[0];
  if (other) throw new NotAllowed(`it names ${quote(other)}, but a mask sees only its own column, as "value"`);
  return { ...sql, columns };
});

/** Parsing is slow, and thousands of tables share a few expressions. */
const MOST_REMEMBERED = 10_000;

function checking(
  what: string,
  finish: (sql: CheckedSql) => CheckedSql,
  isJoined = false,
): (text: string) => CheckedSql | string {
  const known = new Map<string, CheckedSql | string>();
  const check = (text: string): CheckedSql | string => {
    const { SqlError } = loaded();
    try {
      const { tree, columns, attributes, tags } = parse(text.trim(), isJoined);
      return finish({
        tree,
        columns: [...columns.values()],
        attributes: [...attributes],
        tagNames: distinct([...tags.values()]),
      });
    } catch (error) {
      if (!(error instanceof NotAllowed || error instanceof SqlError)) throw error;
      return `The ${what} ${quote(text)} is refused: ${error instanceof NotAllowed ? error.message : causeOf(error)}.`;
    }
  };
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    return text.length > 1_000 ? check(text) : remember(known, text, () => check(text));
  };
}

/** A valid expression as it was typed, but for the tags in `column_tagged`, whose new names are given by their old. */
export function withTagsRenamed(text: string, names: ReadonlyMap<string, string>): string {
  const { tags, tokens } = parse(text);
  const [bytes, decoder] = [new TextEncoder().encode(PREFIX + text), new TextDecoder()];
  let [written, at] = ['', PREFIX.length];
  for (const { start, end } of tokens) {
    const to = names.get(tags.get(start) ?? '');
    if (to === undefined) continue;
    written += decoder.decode(bytes.subarray(at, start)) + textLiteral(to);
    at = end;
  }
  return written + decoder.decode(bytes.subarray(at));
}

function loaded(): typeof PgQuery {
  if (!parser) throw new Error('loadSqlParser() has not finished.');
  return parser;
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

const PREFIX = 'SELECT WHERE ';

interface Parsed extends Pick<Converter, 'columns' | 'attributes' | 'tags'>, Pick<CheckedSql, 'tree'> {
  readonly tokens: readonly PgQuery.ScanToken[];
}

function parse(text: string, isJoined = false): Parsed {
  const { parseSync, scanSync } = loaded();
  if (text === '') throw new NotAllowed('it is empty');
  if (!isJoined && text.length > LIMITS.sqlLength)
    throw new NotAllowed(`it is longer than ${LIMITS.sqlLength} characters`);
  // The parser would stop reading at a NUL.
  if (/(?![\t\n\r])\p{Cc}/u.test(text)) throw new NotAllowed('it holds a control character');
  // The parser rescans a run of operator characters from each one, which is quadratic.
  if (
    withoutQuoted(text)
      .match(/[-+*/<>=~!@#%^&|`?]+/g)
      ?.some((run) => run.length > LIMITS.sqlSigns)
  )
    throw new NotAllowed(`it has more than ${LIMITS.sqlSigns} signs in a row`);
  const query = PREFIX + text;
  const statement = parseSync(query).stmts?.[0]?.stmt;
  const { tokens } = scanSync(query);
  if (tokens.some(({ tokenName }) => tokenName.endsWith('_COMMENT'))) throw new NotAllowed('a comment is not allowed');
  if (tokens.some((token) => token.text === ';')) throw new NotAllowed('";" is not allowed');
  try {
    // Only a lone expression parses both bare and in brackets. Some clauses leave no trace in the tree.
    parseSync(`${PREFIX}(${text})`);
  } catch {
    throw new NotAllowed('it must be one expression, with no clause after it');
  }
  const converter = new Converter(new Map(tokens.map((token) => [token.start, token.text])));
  const tree = converter.convert(statement && 'SelectStmt' in statement ? statement.SelectStmt.whereClause : undefined);
  return { tree, tokens, columns: converter.columns, attributes: converter.attributes, tags: converter.tags };
}
