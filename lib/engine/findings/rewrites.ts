/** Tells whether most filters and masks are needed without deciding anew, which for each of them would visit all the others. */
import { append, remember } from '../../model/maps';
import { kindsIn } from '../cohort';
import type { Side } from '../difference';
import type { Judge } from '../judge';
import type { Rewrite } from '../match';
import type { Rule } from '../rulebook';
import { both, inAtLeast, minus, NOBODY, type UserSet } from '../user-set';
import { byRewrite, type Vote } from '../votes';

/** Whether a rule is a filter or mask that supersedes none, so that removing it leaves the other votes as they are. */
export const isPlainRewrite = (rule: Rule): rule is Rewrite =>
  !('privilege' in rule) && rule.type !== 'system_access_control' && rule.supersedes.length === 0;

const decisive = new WeakMap<readonly Vote<Rewrite>[], Map<Rewrite, UserSet>>();

/** For each policy, its users who have neither another policy that says the same, nor two others that disagree. */
function decisiveAmong(judge: Judge, votes: readonly Vote<Rewrite>[]): Map<Rewrite, UserSet> {
  return remember(decisive, votes, () => {
    const stillAmbiguous = inAtLeast(3, byRewrite(votes).values());
    const byText = new Map<string, Vote<Rewrite>[]>();
    for (const vote of judge.apart(votes)) append(byText, vote.match.text, vote);
    const users = new Map<Rewrite, UserSet>();
    for (const same of byText.values()) {
      const repeated = inAtLeast(
        2,
        same.map(({ stands }) => stands),
      );
      for (const { policy, stands } of same) users.set(policy, minus(minus(stands, repeated), stillAmbiguous));
    }
    return users;
  });
}

/**
 * For one read of a table or view: whether removing a plain rewrite would change its filter, its masks or who may read
 * it, a view's sources aside. `undefined` means that only a decision without the policy can tell.
 */
export function neededRewrites({ judge, site, columns, verdict }: Side): (policy: Rewrite) => boolean | undefined {
  const { allowed, action } = verdict;
  const reaching = judge.access(site, action).allowed;
  const settled = kindsIn(site, [{ columns }]).map((kind) => judge.column(kind, verdict));
  const parts = [
    { users: decisiveAmong(judge, judge.filtersOn(site)), rewritten: allowed },
    ...settled.map(({ masks, masked }) => ({ users: decisiveAmong(judge, masks), rewritten: both(allowed, masked) })),
  ];
  return (policy) => {
    const isAmong = (part: (typeof parts)[number], among: UserSet): boolean =>
      both(part.users.get(policy) ?? NOBODY, among) !== NOBODY;
    if (parts.some((part) => isAmong(part, part.rewritten))) return true;
    return parts.some((part) => isAmong(part, reaching)) ? undefined : false;
  };
}
