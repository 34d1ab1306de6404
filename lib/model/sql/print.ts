/** Prints a checked expression for people and for callers. What an engine runs is printed by its dialect instead. */
import { plainForm, plainText } from './plain';
import { moved } from './postgres-forms';
import { identifier, textLiteral } from './quoting';
import type { Sql } from './tree';

export { textLiteral };

export interface Filling {
  /** The name of the column that `column_tagged` finds. Without it, the call stays. */
  readonly columnTagged?: (tag: string) => string;
  /**
   * The user's values of an attribute. With them the result is plain PostgreSQL. Without them `has_attribute` stays, and
   * the result is an expression that `checkFilter` or `checkMask` accepts.
   */
  readonly valuesOf?: (attribute: string) => readonly string[];
}

const NEEDS_BRACKETS = new Set<Sql['kind']>([
  'and',
  'or',
  'not',
  'isNull',
  'compare',
  'append',
  'in',
  'like',
  'between',
  'hasAttribute',
  'is',
  'distinct',
  'arithmetic',
  'shift',
]);

export function printSql(node: Sql, filling: Filling): string {
  const whole = (inner: Sql): string => printSql(inner, filling);
  const part = (inner: Sql): string => (NEEDS_BRACKETS.has(inner.kind) ? `(${whole(inner)})` : whole(inner));
  const plain = filling.valuesOf && plainForm(node, part);
  if (plain) return plain;
  switch (node.kind) {
    case 'null':
      return 'NULL';
    case 'boolean':
      return node.value ? 'TRUE' : 'FALSE';
    case 'text':
      return textLiteral(node.value);
    case 'number':
      return node.value;
    case 'date':
    case 'timestamp':
      return `${node.kind.toUpperCase()} ${textLiteral(node.value)}`;
    case 'column':
      return identifier(node);
    case 'taggedColumn':
      if (!filling.columnTagged) return `column_tagged(${textLiteral(node.tag)})`;
      return identifier({ name: filling.columnTagged(node.tag), quoted: true });
    case 'hasAttribute': {
      const values = filling.valuesOf?.(node.attribute);
      if (!values) return `has_attribute(${textLiteral(node.attribute)}, ${whole(node.operand)})`;
      if (values.length === 0) return 'CAST(NULL AS boolean)';
      return `${plainText(node.operand, whole)} IN (${values.map(textLiteral).join(', ')})`;
    }
    case 'current_user':
    case 'current_date':
      return node.kind;
    case 'now':
      return 'now()';
    case 'and':
    case 'or':
      return node.operands.map(part).join(` ${node.kind.toUpperCase()} `);
    case 'not':
      return `NOT ${part(node.operand)}`;
    case 'isNull':
      return `${part(node.operand)} IS NULL`;
    case 'is':
      return `${part(node.operand)} IS ${node.value ? 'TRUE' : 'FALSE'}`;
    case 'distinct':
      return `${part(node.left)} IS DISTINCT FROM ${part(node.right)}`;
    case 'shift':
      return moved(part(node.operand), node);
    case 'cast': {
      const { name, digits } = node.type;
      return `CAST(${whole(node.operand)} AS ${name}${digits ? `(${digits.join(', ')})` : ''})`;
    }
    case 'case': {
      const branches = node.branches.map(({ when, result }) => `WHEN ${whole(when)} THEN ${whole(result)}`);
      const otherwise = node.otherwise.kind === 'null' ? [] : [`ELSE ${whole(node.otherwise)}`];
      return ['CASE', ...(node.operand ? [part(node.operand)] : []), ...branches, ...otherwise, 'END'].join(' ');
    }
    case 'arithmetic':
    case 'compare':
      return `${part(node.left)} ${node.operator} ${part(node.right)}`;
    case 'append':
      return `${part(node.left)} || ${part(node.right)}`;
    case 'in':
      return `${part(node.operand)} IN (${node.list.map(whole).join(', ')})`;
    case 'like': {
      const escape = node.escape ?? (filling.valuesOf && '');
      return `${part(node.operand)} ${node.ignoresCase ? 'ILIKE' : 'LIKE'} ${part(node.pattern)}${escape === undefined ? '' : ` ESCAPE ${textLiteral(escape)}`}`;
    }
    case 'between':
      return `${part(node.operand)} BETWEEN ${part(node.low)} AND ${part(node.high)}`;
    case 'call':
      return `${node.name}(${node.args.map(whole).join(', ')})`;
  }
}
