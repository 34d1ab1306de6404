/*
 * Trino tells of a view only the text of its query, and no parser of its SQL runs here. This file finds the names in
 * that text by its words and brackets. It errs in one direction: it may take a word for a table or a column that is neither.
 */

/** A name where a query can have a table. */
export interface TableReference {
  /** One to three parts, in lower case. */
  readonly parts: readonly string[];
  /** The query can use columns of this table that it does not name. */
  isWhole: boolean;
}

export interface Definition {
  readonly references: readonly TableReference[];
  /** Every word and quoted name in the query, in lower case. A column that the query names is among them. */
  readonly names: ReadonlySet<string>;
  /** The query calls a connector's table function, or is not Trino's SQL, so it can read tables that it does not name. */
  readonly isOpaque: boolean;
}

interface Token {
  /** An unquoted word in upper case, or a symbol. It is empty for a quoted name and for a literal. */
  readonly text: string;
  readonly name?: string;
}

/** One SELECT, whose `*` stands for the columns of its own tables. */
interface Select {
  hasStar: boolean;
  readonly references: TableReference[];
}

/** What is known inside one pair of brackets. */
interface Level {
  select: Select;
  /** `relation`: a table comes next. `alias`: one has just come. `condition`: anywhere else in a FROM clause. */
  place: 'relation' | 'alias' | 'condition' | 'with' | 'elsewhere';
  /** The tables that a list of column aliases would rename here. */
  renamable: TableReference[];
  /** The WITH queries that are in scope from here on, and the one that is being defined. */
  readonly queries: Set<string>;
  defining?: string;
  isRecursive?: boolean;
  /** The token before the opening bracket. */
  readonly opener: string;
}

const TOKEN = /\s+|--[^\r\n]*|\/\*[^]*?\*\/|('(?:[^']|'')*')|"((?:[^"]|"")*)"|([\p{L}\p{N}_]+)|([^])/gu;

/** Trino reserves these words, so an unquoted one is never a name. */
const AFTER_FROM = new Set(['WHERE', 'GROUP', 'HAVING', 'ORDER', 'UNION', 'EXCEPT', 'INTERSECT', 'VALUES']);
const BEFORE_STAR = new Set(['SELECT', 'DISTINCT', 'ALL', ',']);

/** These use columns by no name. */
const NAMELESS = new Set(['NATURAL', 'MATCH_RECOGNIZE']);
const BUILT_IN_FUNCTIONS = new Set(['sequence', 'exclude_columns']);

function tokensOf(sql: string): Token[] {
  return [...sql.matchAll(TOKEN)].flatMap(([, literal, quoted, word, symbol]): Token | [] => {
    if (quoted !== undefined) return { text: '', name: quoted.replaceAll('""', '"').toLowerCase() };
    if (word !== undefined) return { text: word.toUpperCase(), name: word.toLowerCase() };
    return (literal ?? symbol) === undefined ? [] : { text: symbol ?? '' };
  });
}

const levelIn = (select: Select, place: Level['place'], opener: string): Level => ({
  select,
  place,
  renamable: [],
  queries: new Set(),
  opener,
});

class Scanner {
  readonly references: TableReference[] = [];
  isOpaque = false;
  private level = levelIn({ hasStar: false, references: [] }, 'elsewhere', '');
  private readonly outer: Level[] = [];
  private isAllWhole = false;
  private at = 0;

  constructor(private readonly tokens: readonly Token[]) {
    for (; this.at < tokens.length; this.at++) this.step();
    this.isOpaque ||= this.outer.length > 0 || tokens.length === 0;
    for (const reference of this.references) reference.isWhole ||= this.isAllWhole;
  }

  private text(offset = 0): string {
    return this.tokens[this.at + offset]?.text ?? '';
  }

  private step(): void {
    const { level } = this;
    const [before, text] = [this.text(-1), this.text()];
    const name = this.tokens[this.at]?.name;
    this.isAllWhole ||= NAMELESS.has(text) || (text === '*' && before === '.');
    this.isOpaque ||= ['`', '"', "'"].includes(text);
    if (text === '(' || text === '[') this.open(before);
    else if (text === ')' || text === ']') this.close();
    else if (text === 'SELECT') {
      Object.assign(level, { select: { hasStar: false, references: [] }, place: 'elsewhere', renamable: [] });
    } else if (text === '*') level.select.hasStar ||= BEFORE_STAR.has(before);
    else if (text === 'FROM' && !this.isInExpression()) level.place = 'relation';
    else if (text === 'JOIN') level.place = 'relation';
    else if (text === 'TABLE') this.table();
    else if (AFTER_FROM.has(text)) level.place = 'elsewhere';
    else if (text === 'WITH' && (this.at === 0 || before === '(')) level.place = 'with';
    else if (level.place === 'with') this.withClause(name);
    else if (level.place === 'elsewhere') return;
    else if (text === ',') level.place = 'relation';
    else if (text === 'ON' || text === 'USING') level.place = 'condition';
    else if (level.place === 'relation' && name !== undefined) this.relation();
  }

  /** A FROM that belongs to an operator or a function. */
  private isInExpression(): boolean {
    const isCall = ['EXTRACT', 'SUBSTRING', 'TRIM'].includes(this.level.opener);
    return this.text(-1) === 'DISTINCT' || (isCall && this.level.select === this.outer.at(-1)?.select);
  }

  private open(before: string): void {
    const { level } = this;
    if (level.place === 'alias') for (const reference of level.renamable) reference.isWhole = true;
    this.outer.push(level);
    this.level = levelIn(level.select, level.place === 'relation' ? 'relation' : 'elsewhere', before);
  }

  private close(): void {
    const [inner, level] = [this.level, this.outer.pop()];
    if (!level) return void (this.isOpaque = true);
    this.level = level;
    if (level.place === 'with' && inner.opener === 'AS' && level.defining) level.queries.add(level.defining);
    if (level.place !== 'relation') return;
    level.place = 'alias';
    // A subquery has named its own columns, and a join in brackets has not.
    level.renamable = inner.select === level.select ? [...level.select.references] : [];
  }

  private withClause(name: string | undefined): void {
    const { level } = this;
    if (this.text() === 'RECURSIVE') level.isRecursive = true;
    else if (name !== undefined && ['WITH', 'RECURSIVE', ','].includes(this.text(-1))) {
      level.defining = name;
      if (level.isRecursive) level.queries.add(name);
    }
  }

  /** Reads a dotted name, and stops on its last part. */
  private dotted(): string[] {
    const parts = [this.tokens[this.at]?.name ?? ''];
    while (this.text(1) === '.') parts.push(this.tokens[(this.at += 2)]?.name ?? '');
    return parts;
  }

  /** `TABLE orders`, an argument `TABLE(orders)`, or a call `TABLE(name(…))`. */
  private table(): void {
    if (this.text(1) === '(') {
      this.at++;
      this.open('TABLE');
    }
    this.at++;
    const parts = this.dotted();
    this.level.place = 'elsewhere';
    if (this.text(1) === '(') this.isOpaque ||= !BUILT_IN_FUNCTIONS.has(parts.join('.'));
    else for (const reference of this.refer(parts)) reference.isWhole = true;
  }

  private relation(): void {
    const { level } = this;
    const parts = this.dotted();
    // A name with arguments, such as UNNEST or LATERAL, is no table.
    level.renamable = this.text(1) === '(' ? [] : this.refer(parts);
    level.place = 'alias';
  }

  private refer(parts: readonly string[]): TableReference[] {
    const [name = '', more] = parts;
    if (more === undefined && [this.level, ...this.outer].some(({ queries }) => queries.has(name))) return [];
    this.isOpaque ||= parts.length > 3;
    const reference = { parts: parts.slice(-3), isWhole: this.level.select.hasStar };
    this.references.push(reference);
    this.level.select.references.push(reference);
    return [reference];
  }
}

export function readDefinition(sql: string): Definition {
  const tokens = tokensOf(sql);
  const { references, isOpaque } = new Scanner(tokens);
  return { references, names: new Set(tokens.flatMap(({ name }) => name ?? [])), isOpaque };
}
