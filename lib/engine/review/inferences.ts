/** A mask's `WHEN` sees other columns unmasked, so what the mask shows tells something of them. */
import { columnName } from '../../model/names';
import { fitsColumns, refersTo } from '../../model/sql/expression';
import type { Column, SystemPolicy } from '../../model/state';
import type { Action } from '../../model/vocabulary';
import type { Former } from '../counterparts';
import { type ObjectVerdict, objectVerdict } from '../difference';
import type { Resource } from '../engine';
import type { ObjectEvaluator } from '../object-evaluator';
import { both, either, minus, NOBODY, type UserSet } from '../user-set';
import type { ColumnVerdict } from '../verdict';

/** The users for whom each masked or hidden column of a leaf decides what the mask of another column shows. */
function inferable({ evaluator, context, columns, verdict }: ObjectVerdict): Map<Column, UserSet> {
  const found = new Map<Column, UserSet>();
  const verdictOn = ({ tags }: Column): ColumnVerdict => evaluator.column(context.columnClass(tags), verdict);
  for (const column of columns) {
    const { masks, masked } = verdictOn(column);
    for (const { policy, effectiveUsers } of masks) {
      const { sql } = policy;
      if (!sql || !readsColumns(policy) || !fitsColumns(sql, columns)) continue;
      const isRead = (other: Column): boolean =>
        sql.columns.some((ref) => refersTo(ref, other)) ||
        sql.tags.some(({ id }) => other.tags.some(({ tag }) => tag === id));
      for (const other of columns.filter((each) => each !== column && isRead(each))) {
        const users = both(both(verdict.allowed, verdictOn(other).obscured), both(masked, effectiveUsers));
        found.set(other, either(users, found.get(other) ?? NOBODY));
      }
    }
  }
  return found;
}

export function readsColumns(policy: SystemPolicy): boolean {
  const sql = policy.type === 'system_column_mask' ? policy.sql : undefined;
  return !!sql && sql.columns.length + sql.tags.length > 0;
}

/** The columns of which a mask's condition tells something, to users who could learn nothing of them in that way or in clear. */
export function* inferences(
  [before, after]: readonly [ObjectEvaluator, ObjectEvaluator],
  old: Former | undefined,
  now: Resource,
  action: Action,
): Generator<readonly ['INFERABLE', string, UserSet]> {
  const found = inferable(objectVerdict(after, now.context, now.object, action));
  if (found.size === 0) return;
  const same = old?.object.type === now.object.type ? old : undefined;
  const known = same && inferable(objectVerdict(before, same.context, same.object, action));
  for (const [column, users] of found) {
    const former = same?.columnBefore(column);
    const knowing =
      same && former
        ? either(known?.get(former) ?? NOBODY, before.read(same.context, same.object).inClear(former))
        : NOBODY;
    yield ['INFERABLE', columnName(now.object.fullName, column.name), minus(users, knowing)];
  }
}
