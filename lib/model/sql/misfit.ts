/** Why an expression cannot fit a leaf's columns, from the types that the catalog gives them and before any rollout. */
import type { Column } from '../state';
import { type Dialect, type EngineColumn, Inexpressible, type SqlKind } from './dialect';
import { Printer } from './engine-printer';
import { columnsTagged, isValue, refersTo } from './expression';
import { printSql } from './print';
import type { Expression, ColumnRef, Sql } from './tree';

/** Only names that every engine reads as one kind. Any other type could fit anything. */
const KINDS: readonly (readonly [RegExp, SqlKind])[] = [
  [/^(text|string|citext|bpchar|n?(var)?char|character( varying)?)$/, 'text'],
  [/^uuid$/, 'label'],
  [/^(smallint|int|integer|bigint|long|int[248])$/, 'integer'],
  [/^(decimal|numeric)$/, 'decimal'],
  [/^(real|float[48]?|double( precision)?)$/, 'float'],
  [/^bool(ean)?$/, 'boolean'],
  [/^date$/, 'date'],
  [/^timestamp( without time zone)?$/, 'timestamp'],
  [/^timestamp(tz| with time zone)$/, 'instant'],
];

class UnknownType extends Error {}
const UNKNOWN_TYPE = new UnknownType();

function typed(column: Column | undefined): EngineColumn {
  const { name = '', dataType: type = '' } = column ?? {};
  const bare = type.toLowerCase().replace(/ ?\([\d, ]*\)/, '');
  const kind = KINDS.find(([pattern]) => pattern.test(bare.trim()))?.[1];
  if (!kind) throw UNKNOWN_TYPE;
  return { name, type, kind };
}

const none = (): string => '';

/** The printer checks the types, and does so alike for every engine. This one can say anything. */
const ANY_ENGINE = new Proxy({} as Dialect, { get: () => none });

/** The conditions that `AND`, `OR` and `NOT` join, so that one on an unknown type leaves the others to be checked. */
function conditionsIn(node: Sql): readonly Sql[] {
  if (node.kind === 'and' || node.kind === 'or') return node.operands.flatMap(conditionsIn);
  return node.kind === 'not' ? conditionsIn(node.operand) : [node];
}

/**
 * A clause such as `in region > 5, it mixes text with a number (region is varchar)`, or nothing if the expression may fit.
 * `masked` is the column that a mask stands on. Columns that are missing, or of an unknown type, are not its concern.
 */
export function misfitOf(
  { tree, tags }: Pick<Expression, 'tree' | 'tags'>,
  columns: readonly Column[],
  masked?: Column,
): string | undefined {
  const only = (found: readonly Column[]): Column | undefined => (found.length === 1 ? found[0] : undefined);
  const tagged = (tag: string): Column | undefined =>
    only(columnsTagged(columns, tags.find(({ name }) => name === tag)?.id ?? -1));
  for (const part of masked ? [tree] : conditionsIn(tree)) {
    const named = new Set<string>();
    const noted = (column: Column | undefined): EngineColumn => {
      const known = typed(column);
      named.add(`${known.name} is ${known.type}`);
      return known;
    };
    const resolve = (ref: ColumnRef): EngineColumn =>
      noted(masked && isValue(ref) ? masked : only(columns.filter((column) => refersTo(ref, column))));
    const printer = new Printer(ANY_ENGINE, resolve, { user: '', hasAttribute: none }, (tag) => noted(tagged(tag)));
    try {
      if (masked) printer.inPlaceOf(part, noted(masked));
      else printer.condition(part);
    } catch (error) {
      if (error === UNKNOWN_TYPE) continue;
      if (!(error instanceof Inexpressible)) throw error;
      const text = printSql(part, { columnTagged: (tag) => tagged(tag)?.name ?? tag });
      const place = part === tree || text.length > 100 ? '' : `in ${text}, `;
      return `${place}${error.message}${named.size > 0 ? ` (${[...named].join(', ')})` : ''}`;
    }
  }
  return undefined;
}
