/** What each filter that stands does for one person, read from the same terms as their decision's filter. */
import type { PolicyStep } from '../../model/answers';
import { groupBy } from '../../model/maps';
import type { Sql } from '../../model/sql/tree';
import { distinct } from '../../model/values';
import type { Person } from '../person';
import { type FilterResults, termsOf } from '../row-filters';

/** Whether a condition cannot be `wanted` on any row, as `has_attribute` is NULL without values. In doubt it can. */
function isNever(wanted: boolean, node: Sql, isUnset: (attribute: string) => boolean): boolean {
  if (node.kind === 'hasAttribute') return isUnset(node.attribute);
  if (node.kind === 'not') return isNever(!wanted, node.operand, isUnset);
  if (node.kind !== 'and' && node.kind !== 'or') return false;
  const test = (operand: Sql): boolean => isNever(wanted, operand, isUnset);
  return (node.kind === 'and') === wanted ? node.operands.some(test) : node.operands.every(test);
}

type Part = Pick<PolicyStep, 'part' | 'noRowsWithout'>;

/** By the policy's name. The results must be this person's, with one for each policy. A filter that is set aside has no part. */
export function filterParts(results: FilterResults, person: Person): Map<string, Part> {
  const parts = new Map<string, Part>();
  const isUnset = (attribute: string): boolean => person.valuesOf(attribute).length === 0;
  for (const { policy, effectiveUsers } of results) if (effectiveUsers) parts.set(policy.name, { part: 'UNUSED' });
  for (const clause of groupBy(termsOf(results), (term) => term.addsTo ?? term).values()) {
    const isEmpty = clause.every(({ policy }) => isNever(true, policy.sql.tree, isUnset));
    const lack = isEmpty && distinct(clause.flatMap(({ policy }) => policy.sql.attributes)).filter(isUnset);
    for (const { policy, addsTo } of clause)
      parts.set(policy.name, {
        part: addsTo === undefined ? 'REQUIRED' : 'ADDS',
        ...(lack && { noRowsWithout: lack }),
      });
  }
  return parts;
}
