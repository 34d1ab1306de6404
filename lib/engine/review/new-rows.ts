/** For whom a row filter may let rows through that it kept back. No data is looked at, so this goes by its form. */
import { type Expression, nodesIn, type Sql } from '../../model/sql/tree';
import { effectiveUsersOf } from '../policy-result';
import { keyOn, type Leaf, perFilters, type ValueTest, withOtherRows, withValuesChanged } from '../rewrite-difference';
import { combinationsOf } from '../row-filters';
import { both, either, NOBODY, type UserSet } from '../user-set';

const readsAttribute = (node: Sql): boolean => nodesIn(node).some(({ kind }) => kind === 'hasAttribute');

/** Each attribute that a filter reads, with the change of its values that can show more rows. */
function widenedBy(sql: Expression, node = sql.tree, isNegated = false): (readonly [string, ValueTest])[] {
  if (node.kind === 'and' || node.kind === 'or') return node.operands.flatMap((one) => widenedBy(sql, one, isNegated));
  if (node.kind === 'not') return widenedBy(sql, node.operand, !isNegated);
  if (node.kind === 'hasAttribute' && !readsAttribute(node.operand))
    return [[node.attribute, isNegated ? 'falser' : 'truer']];
  return readsAttribute(node) ? sql.attributes.map((name) => [name, 'any']) : [];
}

const widened = (sql: Expression, before: Leaf, after: Leaf): UserSet =>
  (sql.attributes.length > 0 ? widenedBy(sql) : []).reduce(
    (all, [name, test]) => either(all, withValuesChanged(name, test, before, after)),
    NOBODY,
  );

/**
 * The users who have a row filter in both states, of which the later is not plainly the narrower. It is, if each part
 * that had to hold still must, with no filter added to it and no value changed so that more rows pass.
 */
export const newRows = perFilters(([was, old], [is, now], before, after) => {
  let users = NOBODY;
  const changed = both(effectiveUsersOf(was), withOtherRows([was, old], [is, now], before, after));
  for (const earlier of combinationsOf(was, both(changed, effectiveUsersOf(is)))) {
    const parts = earlier.clauses.map((clause) => new Set(clause.map(({ sql }) => keyOn(sql, old))));
    for (const later of combinationsOf(is, earlier.users)) {
      for (const part of parts) {
        const within = later.clauses.filter((clause) => clause.every(({ sql }) => part.has(keyOn(sql, now))));
        const loosened = within.map((clause) => clause.map(({ sql }) => widened(sql, before, after)).reduce(either));
        users = either(users, loosened.reduce(both, later.users));
      }
    }
  }
  return users;
});
