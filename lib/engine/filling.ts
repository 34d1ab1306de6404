/** A filter or mask as it stands on one leaf, for one user. */
import { maskKey } from '../model/masks';
import { byText } from '../model/names';
import { columnsTagged, fitsColumns, isTemplate } from '../model/sql/expression';
import { type Filling, printSql } from '../model/sql/print';
import type { Expression, Sql } from '../model/sql/tree';
import type { Column, MaskPolicy } from '../model/state';
import type { Mask } from '../model/vocabulary';
import type { Person } from './person';
import type { Clauses } from './row-filters';
import type { ColumnVerdict } from './verdict';

function fillingFor(expressions: readonly Expression[], columns: readonly Column[], person?: Person): Filling {
  const idOf = (tag: string): number =>
    expressions.flatMap(({ tags }) => tags).find(({ name }) => name === tag)?.id ?? -1;
  return {
    columnTagged: (tag) => columnsTagged(columns, idOf(tag))[0]?.name ?? tag,
    valuesOf: person && ((attribute) => person.valuesOf(attribute)),
  };
}

/** Without a person `has_attribute` stays, so only a tagged column needs filling in. */
const standsAsTyped = (sql: Expression, person?: Person): boolean =>
  person ? !isTemplate(sql) : sql.tags.length === 0;

const joined = (kind: 'and' | 'or', operands: readonly Sql[]): Sql =>
  operands.length === 1 && operands[0] ? operands[0] : { kind, operands };

/** One condition that holds where each clause has a filter that holds. */
export function treeOfClauses(clauses: Clauses): Sql {
  const anyOf = (clause: Clauses[number]): Sql =>
    joined(
      'or',
      clause.map(({ sql }) => sql.tree),
    );
  return joined('and', clauses.map(anyOf));
}

/**
 * The text of a row filter on a leaf where none of its filters is broken. For a person it is what a caller can run.
 * Without one it is what an engine enforces for everyone who has it, and `checkFilter` accepts it.
 */
export function filterOf(clauses: Clauses, columns: readonly Column[], person?: Person): string | null {
  const first = clauses[0]?.[0];
  if (!first) return null;
  if (clauses.length === 1 && clauses[0]?.length === 1 && standsAsTyped(first.sql, person)) return first.filter;
  const expressions = clauses.flat().map(({ sql }) => sql);
  return printSql(treeOfClauses(clauses), fillingFor(expressions, columns, person));
}

/** As `filterOf`, for a mask. On a leaf that lacks a column that it needs, it gives `NULL`. */
export function maskOf({ mask, sql }: MaskPolicy, columns: readonly Column[], person?: Person): Mask {
  if (!sql) return mask;
  if (!fitsColumns(sql, columns)) return 'NULLIFY';
  return standsAsTyped(sql, person) ? mask : { expression: printSql(sql.tree, fillingFor([sql], columns, person)) };
}

/** Masks that are the same can be spelt differently. A user gets the first in this order, whatever the policies' own. */
export const inSpellingOrder = (masks: ColumnVerdict['masks']): ColumnVerdict['masks'] =>
  masks.length < 2 ? masks : masks.toSorted((a, b) => byText(maskKey(a.policy.mask), maskKey(b.policy.mask)));
