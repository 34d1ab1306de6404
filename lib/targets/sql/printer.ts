import type { Sql } from '../../model/sql/tree';
import type { ColumnRef } from '../../model/state';
import { quote } from '../../model/values';
import { type Dialect, type EngineColumn, Inexpressible, type Querier, type Typed } from './dialect';
import { commonKind, type Family, familyOf, literalAs, numberLiteral } from './kinds';

const LARGEST_POSITION = 2 ** 30;
const MOST_DIGITS = 38;

const truth = (sql: string): Typed => ({ sql: `(${sql})`, kind: 'boolean' });
const text = (sql: string): Typed => ({ sql, kind: 'text' });

/**
 * Prints a tree, and checks its types on the way. What could fail on some row is refused here, because an engine's
 * error may quote the value that it failed on.
 */
export class Printer {
  usesUser = false;

  constructor(
    private readonly dialect: Dialect,
    private readonly resolve: (column: ColumnRef) => EngineColumn,
    private readonly querier: Querier,
  ) {}

  print(node: Sql): Typed {
    const { dialect } = this;
    switch (node.kind) {
      case 'null':
        return { sql: 'NULL', kind: 'null' };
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
      case 'column': {
        const column = this.resolve(node);
        return { sql: dialect.read(column), kind: column.kind === 'label' ? 'text' : column.kind };
      }
      case 'taggedColumn':
        throw new Inexpressible(`no column is known to be tagged ${quote(node.tag)}`);
      case 'hasAttribute': {
        const { attribute, operand } = node;
        const { hasAttribute } = this.querier;
        if (!hasAttribute) throw new Inexpressible("the engine does not know the user's attributes here");
        const column = operand.kind === 'column' ? this.resolve(operand) : undefined;
        return { sql: hasAttribute(attribute, this.asText(this.print(operand)), column), kind: 'boolean' };
      }
      case 'current_user':
        if (this.querier.user === undefined) throw new Inexpressible("the engine does not know the user's name here");
        this.usesUser = true;
        return text(this.querier.user);
      case 'current_date':
        return { sql: dialect.currentDate, kind: 'date' };
      case 'and':
      case 'or':
        return truth(node.operands.map((part) => this.condition(part)).join(` ${node.kind.toUpperCase()} `));
      case 'not':
        return truth(`NOT ${this.condition(node.operand)}`);
      case 'isNull':
        return truth(`${this.print(node.operand).sql} IS NULL`);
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
      case 'like':
        checkEscapes(node);
        return truth(dialect.like(this.of('text', node.operand).sql, this.of('text', node.pattern).sql, node.escape));
      case 'append':
        return text(`(${this.asText(this.print(node.left))} || ${this.asText(this.print(node.right))})`);
      case 'call':
        return this.call(node);
    }
  }

  condition(node: Sql): string {
    return this.of('a truth value', node).sql;
  }

  /** Only for the kinds that every engine spells alike. */
  asText({ sql, kind }: Typed): string {
    if (kind === 'text') return sql;
    if (kind === 'date') return this.dialect.dateText(sql);
    if (['null', 'integer', 'decimal', 'boolean'].includes(kind)) return `CAST(${sql} AS varchar)`;
    throw new Inexpressible('it makes text of a value that engines spell in different ways');
  }

  /** A date or timestamp as an instant, if that is what it stands beside. */
  widened(value: Typed, kind: Typed['kind']): string {
    const isLocal = value.kind === 'date' || value.kind === 'timestamp';
    return kind === 'instant' && isLocal ? this.dialect.instant(value.sql) : value.sql;
  }

  private of(family: 'text' | 'a number' | 'a truth value', node: Sql): Typed {
    const value = this.print(literalAs(node, family));
    const found = familyOf(value);
    if (found && found !== family) throw new Inexpressible(`it has ${found} where ${family} is needed`);
    if (found) return value;
    const type = { text: 'varchar', 'a number': 'integer', 'a truth value': 'boolean' }[family];
    return { sql: `CAST(NULL AS ${type})`, kind: 'null' };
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

  private call({ name, args }: Sql & { kind: 'call' }): Typed {
    const { dialect } = this;
    const [first = { kind: 'null' }, ...rest] = args;
    switch (name) {
      case 'coalesce':
      case 'nullif': {
        const { kind, parts } = this.alike(args);
        if (kind === 'null') return { sql: 'NULL', kind };
        return { sql: parts.length === 1 ? parts.join() : `${name.toUpperCase()}(${parts.join(', ')})`, kind };
      }
      case 'concat': {
        const parts = args.map((arg) => this.asText(this.print(arg)));
        return text(dialect.call(name, parts));
      }
      case 'abs':
      case 'round':
      case 'floor':
      case 'ceil': {
        const { sql, kind } = this.of('a number', first);
        const digits = rest.map((arg) => wholeNumber(name, arg, -MOST_DIGITS, MOST_DIGITS));
        return { sql: dialect.call(name, [sql, ...digits]), kind: kind === 'null' ? 'integer' : kind };
      }
      case 'substr':
      case 'left':
      case 'right': {
        // From a start below 1, one engine counts from the end and another gives the whole text.
        const least = (i: number): number => (name !== 'substr' ? -LARGEST_POSITION : i === 0 ? 1 : 0);
        const positions = rest.map((arg, i) =>
          arg.kind === 'call' && arg.name === 'length'
            ? this.print(arg).sql
            : wholeNumber(name, arg, least(i), LARGEST_POSITION),
        );
        return text(dialect.call(name, [this.of('text', first).sql, ...positions]));
      }
      default: {
        const texts = args.map((arg) => this.of('text', arg).sql);
        return { sql: dialect.call(name, texts), kind: name === 'length' ? 'integer' : 'text' };
      }
    }
  }
}

function wholeNumber(name: string, node: Sql, least: number, most: number): string {
  const value = node.kind === 'number' ? Number(node.value) : NaN;
  if (Number.isInteger(value) && value >= least && value <= most) return numberLiteral(String(value)).sql;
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
