/** Tells whether most filters and masks are needed without deciding anew, which for each of them would visit all the others. */
import { groupBy, remember } from '../../model/maps';
import { columnClassesIn } from '../resource-class';
import type { ObjectVerdict } from '../difference';
import type { Evaluator } from '../evaluator';
import type { Rewrite } from '../policy-types';
import type { Rule } from '../policy-index';
import { hasDimension } from '../row-filters';
import { both, inAtLeast, minus, NOBODY, type UserSet } from '../user-set';
import { byRewrite, type PolicyResult } from '../policy-result';

/** Whether a rule is a filter or mask that supersedes none, so that removing it leaves the other results as they are. */
export const isPlainRewrite = (rule: Rule): rule is Rewrite =>
  !('privilege' in rule) &&
  (rule.type === 'system_row_filter' || rule.type === 'system_column_mask') &&
  rule.supersedes.length === 0;

const decisive = new WeakMap<readonly PolicyResult<Rewrite>[], Map<Rewrite, UserSet>>();

/** For each policy, its users who have neither another policy that says the same, nor two others that disagree. */
function decisiveAmong(evaluator: Evaluator, results: readonly PolicyResult<Rewrite>[]): Map<Rewrite, UserSet> {
  return remember(decisive, results, () => {
    const stillAmbiguous = inAtLeast(3, byRewrite(results).values());
    const byText = groupBy(evaluator.perPolicy(results), ({ match }) => match.text);
    const users = new Map<Rewrite, UserSet>();
    for (const same of byText.values()) {
      const repeated = inAtLeast(
        2,
        same.map(({ effectiveUsers }) => effectiveUsers),
      );
      for (const { policy, effectiveUsers } of same)
        users.set(policy, minus(minus(effectiveUsers, repeated), stillAmbiguous));
    }
    return users;
  });
}

/**
 * For one read of a table or view: whether removing a plain rewrite would change its filter, its masks or who may read
 * it, a view's sources aside. `undefined` means that only a decision without the policy can tell.
 */
export function neededRewrites({
  evaluator,
  context,
  columns,
  verdict,
}: ObjectVerdict): (policy: Rewrite) => boolean | undefined {
  const { allowed, action } = verdict;
  const reaching = evaluator.access(context, action).allowed;
  const onColumn = columnClassesIn(context, [{ columns }]).map((columnClass) => evaluator.column(columnClass, verdict));
  const parts = [
    { users: decisiveAmong(evaluator, evaluator.filtersOn(context)), rewritten: allowed },
    ...onColumn.map(({ masks, masked }) => ({
      users: decisiveAmong(evaluator, masks),
      rewritten: both(allowed, masked),
    })),
  ];
  const isCombined = evaluator.filtersOn(context).some(hasDimension);
  return (policy) => {
    if (isCombined && policy.type === 'system_row_filter') return undefined;
    const isAmong = (part: (typeof parts)[number], among: UserSet): boolean =>
      both(part.users.get(policy) ?? NOBODY, among) !== NOBODY;
    if (parts.some((part) => isAmong(part, part.rewritten))) return true;
    return parts.some((part) => isAmong(part, reaching)) ? undefined : false;
  };
}
