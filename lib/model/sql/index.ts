import type * as PgQuery from 'libpg-query';
import { LIMITS } from '../limits';
import { remember } from '../maps';
import { abridged, distinct, quote } from '../values';
import { Converter } from './convert';
import { isValue } from './expression';
import { textLiteral } from './print';
import { NotAllowed, refuseForeign } from './refusals';
import { type CheckedSql, type ColumnRef, childrenOf, mayBeBoolean, resultsOf, type Sql } from './tree';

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

/** The columns and tags other than `value` that a mask could show, because they are not in a condition. */
function shownBy(node: Sql): string[] {
  if (node.kind === 'column') return isValue(node) ? [] : [node.name];
  if (node.kind === 'taggedColumn') return [node.tag];
  return (node.kind === 'case' ? (resultsOf(node) ?? []) : childrenOf(node)).flatMap(shownBy);
}

/** The checked mask expression, or a sentence that says why it is refused. */
export const checkMask = checking('mask expression', (sql) => {
  const [other] = shownBy(sql.tree);
  if (other !== undefined)
    throw new NotAllowed(
      `it names ${quote(other)}, but a mask shows only its own column, as "value". Other columns may stand in the condition of a WHEN or an IF`,
    );
  return { ...sql, columns: sql.columns.filter((column) => !isValue(column)) };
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

/** The text with other words for some of its tokens, which are given by their byte offsets. */
function withTokens(text: string, { tokens }: Parsed, wordAt: (start: number) => string | undefined): string {
  const [bytes, decoder] = [new TextEncoder().encode(PREFIX + text), new TextDecoder()];
  let [written, at] = ['', PREFIX.length];
  for (const { start, end } of tokens) {
    const word = wordAt(start);
    if (word === undefined) continue;
    written += decoder.decode(bytes.subarray(at, start)) + word;
    at = end;
  }
  return written + decoder.decode(bytes.subarray(at));
}

/** A valid expression as it was typed, but for the tags in `column_tagged`, whose new names are given by their old. */
export function withTagsRenamed(text: string, names: ReadonlyMap<string, string>): string {
  const parsed = parse(text);
  return withTokens(text, parsed, (start) => {
    const to = names.get(parsed.tags.get(start) ?? '');
    return to === undefined ? undefined : textLiteral(to);
  });
}

/** Likewise for the columns for which `spell` gives SQL. A word such as the `DAY` of an interval is no column, and stays. */
export function withColumnsRenamed(text: string, spell: (column: ColumnRef) => string | undefined): string {
  const parsed = parse(text, true);
  return withTokens(text, parsed, (start) => {
    const column = parsed.columnsAt.get(start);
    return column && spell(column);
  });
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

const CALLED_WORDS = /^(current_(user|role|date|timestamp)|session_user)$/i;

/** Other products' spellings that PostgreSQL's grammar lacks, as it has them. Every token keeps its offset. */
function respelt(query: string): string {
  if (!/(_user|_role|_date|_timestamp|try_cast)\s*\(/i.test(query)) return query;
  const { tokens } = scanned(query);
  const bytes = new TextEncoder().encode(query);
  for (const [i, { text, start }] of tokens.entries()) {
    const [open, close] = [tokens[i + 1], tokens[i + 2]];
    if (open?.text !== '(') continue;
    if (/^try_cast$/i.test(text)) bytes.fill(SPACE, start, start + 'try_'.length);
    if (CALLED_WORDS.test(text) && close?.text === ')') bytes[open.start] = bytes[close.start] = SPACE;
  }
  return new TextDecoder().decode(bytes);
}

function scanned(query: string): PgQuery.ScanResult {
  try {
    return loaded().scanSync(query);
  } catch (error) {
    // The scanner's own error does not say what is wrong, and the parser's does.
    loaded().parseSync(query);
    throw error;
  }
}

const SPACE = 0x20;

const PREFIX = 'SELECT WHERE ';

interface Parsed extends Pick<Converter, 'columns' | 'columnsAt' | 'attributes' | 'tags'>, Pick<CheckedSql, 'tree'> {
  readonly tokens: readonly PgQuery.ScanToken[];
}

function statementOf(query: string): PgQuery.Node | undefined {
  try {
    return loaded().parseSync(query).stmts?.[0]?.stmt;
  } catch (error) {
    refuseForeign(query.replace(/'[^']*'|"[^"]*"/g, "''"));
    throw error;
  }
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
  const query = respelt(PREFIX + text);
  const statement = statementOf(query);
  const { tokens } = scanSync(query);
  if (tokens.some(({ tokenName }) => tokenName.endsWith('_COMMENT'))) throw new NotAllowed('a comment is not allowed');
  if (tokens.some((token) => token.text === ';')) throw new NotAllowed('";" is not allowed');
  try {
    // Only a lone expression parses both bare and in brackets. Some clauses leave no trace in the tree.
    parseSync(`${PREFIX}(${query.slice(PREFIX.length)})`);
  } catch {
    throw new NotAllowed('it must be one expression, with no clause after it');
  }
  const converter = new Converter(new Map(tokens.map((token) => [token.start, token.text])));
  const tree = converter.convert(statement && 'SelectStmt' in statement ? statement.SelectStmt.whereClause : undefined);
  const { columns, columnsAt, attributes, tags } = converter;
  return { tree, tokens, columns, columnsAt, attributes, tags };
}
