/** Which indexes could serve a filter. A wrong answer can make a query slower, but never changes its rows. */
import { isLiteral, operandsOf, type Sql } from '../../../model/sql/tree';
import { distinct } from '../../../model/values';
import { treeOf } from '../../../targets/filter-logic';
import type { PgColumn } from './installed';
import { type LocatedTable, ourName } from './locate';

/** What a condition looks up by value. */
function keyOf(node: Sql): Sql | undefined {
  if (node.kind === 'hasAttribute' || node.kind === 'in' || node.kind === 'isNull') return node.operand;
  if (node.kind !== 'compare' || node.operator !== '=') return undefined;
  return isLiteral(node.right) || node.right.kind === 'current_user' ? node.left : undefined;
}

/**
 * The columns that must all have an index for one to serve the filter's `has_attribute` on a column: that column, and
 * those of the conditions that `OR` joins it to. Empty if no index can, as under a `NOT`.
 */
export function indexesFor(filter: string, located: LocatedTable, attribute: string, column: PgColumn): PgColumn[] {
  const columnOf = (condition: Sql): PgColumn | undefined => {
    const key = keyOf(condition);
    if (key?.kind !== 'column') return undefined;
    return located.columns.find((one) => ourName(located, one).toLowerCase() === key.name.toLowerCase());
  };
  const isTest = (node: Sql): boolean =>
    node.kind === 'hasAttribute' && node.attribute === attribute && columnOf(node) === column;
  const alternatives = operandsOf(treeOf(filter), 'and').map((conjunct) => operandsOf(conjunct, 'or'));
  const columns = alternatives.find((some) => some.some(isTest))?.map(columnOf) ?? [];
  return columns.every((one) => one !== undefined) ? distinct(columns) : [];
}
