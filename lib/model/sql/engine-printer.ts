import { remember } from '../maps';
import { quote } from '../values';
import { searchOf, unitOf } from './calls';
import { countOf } from './counts';
import { type Dialect, type EngineColumn, Inexpressible, type Querier, type Typed } from './dialect';
import { between, LARGEST_POSITION, PLACES, rangeOf, truthOf } from './forms';
import { commonKind, type Family, familyOf, literalAs, numberLiteral, numberTypeOf } from './kinds';
import {
  type ColumnRef,
  type Arithmetic,
  type Call,
  type Case,
  type Cast,
  type CastType,
  isFromClock,
  resultsOf,
  type Shift,
  type Sql,
} from './tree';

const MOST_DIGITS = 38;
/** Of SQL that is written twice. */
const LONGEST_TWICE = 10_000;

const NULL_TYPES = { text: 'varchar', 'a number': 'integer', 'a truth value': 'boolean', 'a time': 'date' };
const NULL: Typed = { sql: 'NULL', kind: 'null' };

const truth = (sql: string): Typed => ({ sql: `(${sql})`, kind: 'boolean' });
const text = (sql: string): Typed => ({ sql, kind: 'text' });

/**
 * Prints a tree, and checks its types on the way. What could fail on some row gives NULL or is refused, because an engine's
 * error may quote the value that it failed on.
 */
export class Printer {
  usesUser = false;
  /** A decimal's text prints its parts a second time, which would double the work at each level. */
  private readonly printed = new Map<Sql, Typed>();

  constructor(
    private readonly dialect: Dialect,
    private readonly resolve: (column: ColumnRef) => EngineColumn,
    private readonly querier: Querier,
    private readonly tagged?: (tag: string) => EngineColumn,
  ) {}

  print(node: Sql): Typed {
    return remember(this.printed, node, () => this.dispatch(node));
  }

  private dispatch(node: Sql): Typed {
    const { dialect } = this;
    switch (node.kind) {
      case 'null':
        return NULL;
      case 'boolean':
        return { sql: node.value ? 'TRUE' : 'FALSE', kind: 'boolean' };
      case 'text':
        return text(dialect.text(node.value));
      case 'number':
        return { ...numberLiteral(node.value), ...(dialect.number && { sql: dialect.number(node.value) }) };
      case 'date':
      case 'timestamp': {
        const value = dialect.text(node.value.replace(/t/i, ' ').trim());
        return { sql: `${node.kind.toUpperCase()} ${value}`, kind: node.kind };
      }
      case 'column':
        return this.read(this.resolve(node));
      case 'taggedColumn':
        if (this.tagged) return this.read(this.tagged(node.tag));
        throw new Inexpressible(`no column is known to be tagged ${quote(node.tag)}`);
      case 'hasAttribute': {
        const { attribute, operand } = node;
        const { hasAttribute } = this.querier;
        if (!hasAttribute) throw new Inexpressible("the engine does not know the user's attributes here");
        const column = operand.kind === 'column' ? this.resolve(operand) : undefined;
        return { sql: hasAttribute(attribute, this.asText(operand), column), kind: 'boolean' };
      }
      case 'current_user':
        if (this.querier.user === undefined) throw new Inexpressible("the engine does not know the user's name here");
        this.usesUser = true;
        return text(this.querier.user);
      case 'current_date':
        return { sql: dialect.currentDate, kind: 'date' };
      case 'now':
        return { sql: dialect.now, kind: 'timestamp' };
      case 'and':
      case 'or':
        return truth(node.operands.map((part) => this.condition(part)).join(` ${node.kind.toUpperCase()} `));
      case 'not':
        return truth(`NOT ${this.condition(node.operand)}`);
      case 'isNull':
        return truth(`${this.print(node.operand).sql} IS NULL`);
      case 'is':
        return truth(`COALESCE(${node.value ? '' : 'NOT '}${this.condition(node.operand)}, FALSE)`);
      case 'distinct':
        return truth(this.compared([node.left, node.right], false).join(' IS DISTINCT FROM '));
      case 'compare': {
        const isOrder = node.operator !== '=' && node.operator !== '<>';
        return truth(this.compared([node.left, node.right], isOrder).join(` ${node.operator} `));
      }
      case 'between': {
        const [operand, low, high] = this.compared([node.operand, node.low, node.high], true);
        return truth(`${operand} BETWEEN ${low} AND ${high}`);
      }
      case 'in': {
        const [operand, ...list] = this.compared([node.operand, ...node.list], false);
        return truth(`${operand} IN (${list.join(', ')})`);
      }
      case 'like': {
        checkEscapes(node);
        const side = (one: Sql): string => {
          const { sql } = this.of('text', one);
          return node.ignoresCase ? dialect.call('lower', [sql]) : sql;
        };
        return truth(dialect.like(side(node.operand), side(node.pattern), node.escape));
      }
      case 'append':
        return text(`(${this.asText(node.left)} || ${this.asText(node.right)})`);
      case 'arithmetic':
        return this.arithmetic(node);
      case 'shift':
        return this.shift(node);
      case 'cast':
        return this.cast(node);
      case 'case':
        return this.choice(node, this.alike(resultsOf(node) ?? []));
      case 'call':
        return this.call(node);
    }
  }

  condition(node: Sql): string {
    return this.of('a truth value', node).sql;
  }

  /** A mask's result, as a value of its column's kind. */
  inPlaceOf(tree: Sql, column: EngineColumn): Typed {
    const family = familyOf(column);
    const value = this.print(literalAs(tree, family));
    if (value.kind === 'null') return value;
    if (column.kind === 'text') return text(this.asText(tree, value));
    if (familyOf(value) !== family || column.kind === 'label') {
      throw new Inexpressible(`it gives ${familyOf(value)}, but the column's type is ${column.type}`);
    }
    // Trino must fit a number to its column's type, so every engine does.
    const type = value.kind === 'float' ? undefined : numberTypeOf(column);
    if (type) return this.fitted(value.sql, type);
    if (column.kind === 'instant') return { sql: this.widened(value, column.kind), kind: 'instant' };
    return value.kind === 'instant' ? { sql: this.dialect.utc(value.sql), kind: 'timestamp' } : value;
  }

  private read(column: EngineColumn): Typed {
    return { sql: this.dialect.read(column), kind: column.kind === 'label' ? 'text' : column.kind };
  }

  /** Only for the kinds that every engine spells alike. */
  private asText(node: Sql, { sql, kind } = this.print(node)): string {
    if (kind === 'text') return sql;
    if (kind === 'date') return this.dialect.dateText(sql);
    if (kind === 'decimal') return this.decimalText(node, sql);
    if (['null', 'integer', 'boolean'].includes(kind)) return `CAST(${sql} AS varchar)`;
    throw new Inexpressible('it makes text of a value that engines spell in different ways');
  }

  /** A decimal keeps the places of its column, literal or cast. Engines give other places to one that is worked out. */
  private decimalText(node: Sql, sql: string): string {
    const results = resultsOf(node)?.map((one) => this.asText(literalAs(one, 'a number')));
    if (results && node.kind === 'case') return this.choice(node, { kind: 'text', parts: results }).sql;
    if (results && node.kind === 'call' && node.name === 'coalesce') return `COALESCE(${results.join(', ')}, NULL)`;
    if (results && sql.length > LONGEST_TWICE)
      throw new Inexpressible('it makes text of too long a nullif of decimals');
    if (results) return `CASE WHEN ${sql} IS NOT NULL THEN ${results.join()} END`;
    const hasPlaces = node.kind === 'cast' ? node.type.digits : node.kind !== 'arithmetic' && node.kind !== 'call';
    return hasPlaces ? `CAST(${sql} AS varchar)` : this.dialect.shortest(sql);
  }

  /** A date or timestamp as an instant, if that is what it stands beside. */
  private widened(value: Typed, kind: Typed['kind']): string {
    const isLocal = value.kind === 'date' || value.kind === 'timestamp';
    return kind === 'instant' && isLocal ? this.dialect.instant(value.sql) : value.sql;
  }

  private of(family: keyof typeof NULL_TYPES, node: Sql, value = this.print(literalAs(node, family))): Typed {
    const found = familyOf(value);
    if (found && found !== family) throw new Inexpressible(`it has ${found} where ${family} is needed`);
    if (found) return value;
    return { sql: `CAST(NULL AS ${NULL_TYPES[family]})`, kind: 'null' };
  }

  /** Values that stand side by side, brought to one kind. */
  private alike(nodes: readonly Sql[]): { kind: Typed['kind']; parts: string[] } {
    const fixed = nodes.map((node) => (node.kind === 'text' ? undefined : this.print(node)));
    const family: Family | undefined = familyOf({ kind: commonKind(fixed.flatMap((value) => value ?? [])) });
    if (family === 'a value of another type')
      throw new Inexpressible('it compares a column whose type can only be tested for NULL');
    const values = nodes.map((node, i) => fixed[i] ?? this.print(literalAs(node, family)));
    const kind = commonKind(values);
    return { kind, parts: values.map((value) => this.widened(value, kind)) };
  }

  private compared(nodes: readonly Sql[], isOrder: boolean): string[] {
    const { kind, parts } = this.alike(nodes);
    return isOrder && kind === 'text' ? parts.map((part) => this.dialect.ordered(part)) : parts;
  }

  private choice({ operand, branches }: Case, { kind, parts }: { kind: Typed['kind']; parts: string[] }): Typed {
    const whens = branches.map(({ when }) => when);
    const [subject, ...tests] = operand
      ? this.compared([operand, ...whens], false)
      : [undefined, ...whens.map((when) => this.condition(when))];
    if (kind === 'null') return NULL;
    const arms = tests.map((test, i) => `WHEN ${test} THEN ${parts[i]}`).join(' ');
    return { sql: `(CASE ${subject === undefined ? '' : `${subject} `}${arms} ELSE ${parts.at(-1)} END)`, kind };
  }

  /** Engines keep different numbers of a float's digits. */
  private exact(node: Sql, value?: Typed): Typed {
    const number = this.of('a number', node, value);
    if (number.kind !== 'float') return number;
    throw new Inexpressible('it calculates with a floating-point column, which engines round in different ways');
  }

  private arithmetic({ operator, left, right }: Arithmetic): Typed {
    const { dialect } = this;
    const sides = [left, right].map((side) => {
      const value = this.print(literalAs(side, 'a number'));
      if (familyOf(value) !== 'a time') return this.exact(side, value);
      throw new Inexpressible("it calculates with a time, which only takes an interval, as in day + INTERVAL '1' DAY");
    });
    const isWhole = commonKind(sides) !== 'decimal';
    const places = isWhole ? 0 : PLACES;
    const [one = '', other = ''] = sides.map(({ sql }) => dialect.rounded(sql, places));
    const sql = dialect.rounded(dialect.calculated(operator, one, other, isWhole), places);
    return { sql, kind: isWhole ? 'integer' : 'decimal' };
  }

  /** A date, or a timestamp in UTC, that no engine fails on. */
  private time(node: Sql, value?: Typed): Typed & { kind: 'date' | 'timestamp' } {
    const { sql, kind: given } = this.of('a time', node, value);
    const kind = given === 'timestamp' || given === 'instant' ? 'timestamp' : 'date';
    const local = given === 'instant' ? this.dialect.utc(sql) : sql;
    return { sql: isFromClock(node) ? local : this.dialect.inCalendar(local, kind), kind };
  }

  /** Works on a time as a timestamp. A date stays one if `keepsDates`. */
  private changed(
    time: Typed,
    keepsDates: boolean,
    change: (timestamp: string) => string,
  ): Typed & { kind: 'date' | 'timestamp' } {
    if (time.kind !== 'date') return { sql: change(time.sql), kind: 'timestamp' };
    const sql = change(this.dialect.midnight(time.sql));
    return keepsDates ? { sql: `CAST(${sql} AS date)`, kind: 'date' } : { sql, kind: 'timestamp' };
  }

  private shift(node: Shift): Typed {
    const { dialect } = this;
    const { sql, kind } = this.changed(this.time(node.operand), node.unit !== 'second', (time) =>
      dialect.moved(time, node),
    );
    return { sql: isFromClock(node) ? sql : dialect.inCalendar(sql, kind), kind };
  }

  private fitted(number: string, type: CastType): Typed {
    const { places, outside } = rangeOf(type);
    const rounded = this.dialect.rounded(number, places);
    const [low = '', high = ''] = (outside ?? []).map((value) => this.print({ kind: 'number', value }).sql);
    return {
      sql: outside ? between(rounded, low, high) : rounded,
      kind: type.name === 'decimal' ? 'decimal' : 'integer',
    };
  }

  private cast({ operand, type }: Cast): Typed {
    const { dialect } = this;
    const value = this.print(operand);
    const isText = value.kind === 'text';
    switch (type.name) {
      case 'text':
        return text(this.asText(operand, value));
      case 'boolean':
        if (isText) return truth(truthOf(dialect.call('lower', [dialect.call('trim', [value.sql])])));
        return truth(this.of('a truth value', operand, value).sql);
      case 'date':
      case 'timestamp': {
        const time = isText ? { sql: dialect.parsed(value.sql, 'time'), kind: 'timestamp' } : this.time(operand, value);
        if (time.kind === type.name) return { sql: time.sql, kind: type.name };
        return {
          sql: type.name === 'date' ? `CAST(${time.sql} AS date)` : dialect.midnight(time.sql),
          kind: type.name,
        };
      }
      default:
        return this.fitted(isText ? dialect.parsed(value.sql, 'number') : this.exact(operand, value).sql, type);
    }
  }

  private call(node: Call): Typed {
    const { dialect } = this;
    const { name, args } = node;
    const [first = { kind: 'null' }, second] = args;
    switch (name) {
      case 'coalesce':
      case 'nullif': {
        const { kind, parts } = this.alike(args);
        if (kind === 'null') return NULL;
        return { sql: parts.length === 1 ? parts.join() : `${name.toUpperCase()}(${parts.join(', ')})`, kind };
      }
      case 'concat':
        return text(
          dialect.call(
            name,
            args.map((arg) => this.asText(arg)),
          ),
        );
      case 'abs':
      case 'round':
      case 'floor':
      case 'ceil': {
        const { sql, kind } = this.of('a number', first);
        const isWhole = kind === 'null' || kind === 'integer';
        const places = second ? [wholeNumber(name, second, -MOST_DIGITS, MOST_DIGITS)] : [];
        const digits = places.map((count) => String(isWhole ? Math.min(count, 0) : count));
        return {
          sql: dialect.call(name, [isWhole ? dialect.roomy(sql) : sql, ...digits]),
          kind: isWhole ? 'integer' : kind,
        };
      }
      case 'date_trunc': {
        const unit = unitOf(node);
        return this.changed(this.time(second ?? first), true, (time) => `date_trunc('${unit}', ${time})`);
      }
      case 'regexp_replace':
      case 'regexp_extract':
      case 'regexp_like': {
        const sql = dialect.searched(name, this.of('text', first).sql, searchOf(node));
        return { sql, kind: name === 'regexp_like' ? 'boolean' : 'text' };
      }
      default: {
        // From a start below 1, one engine counts from the end and another gives the whole text, so its writer may mean either.
        if (name === 'substr' && second?.kind === 'number') wholeNumber(name, second, 1, LARGEST_POSITION);
        const whole = (count: Sql): string => dialect.rounded(this.exact(count).sql, 0);
        const parts = args.map((arg, i) => countOf(node, i, whole) ?? this.of('text', arg).sql);
        return { sql: dialect.call(name, parts), kind: name === 'length' ? 'integer' : 'text' };
      }
    }
  }
}

function wholeNumber(name: string, node: Sql, least: number, most: number): number {
  const value = node.kind === 'number' ? Number(node.value) : NaN;
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Inexpressible(`${name} needs a whole number from ${least} to ${most} there`);
}

/** An engine fails on a stray escape character, so the pattern must be there to check. */
function checkEscapes({ pattern, escape }: Sql & { kind: 'like' }): void {
  if (escape === undefined) return;
  if (pattern.kind !== 'text') throw new Inexpressible('LIKE with ESCAPE needs a literal pattern');
  const characters = [...pattern.value];
  for (let i = 0; i < characters.length; i++) {
    if (characters[i] === escape && !['%', '_', escape].includes(characters[++i] ?? '')) {
      throw new Inexpressible(`in ${quote(pattern.value)}, ${quote(escape)} is not followed by "%", "_" or itself`);
    }
  }
}
