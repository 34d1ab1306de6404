import { append } from '../model/maps';
import type { Id, SystemPolicy } from '../model/state';
import type { Match } from './match';
import type { Principals } from './principals';
import type { Reading, Rewrite } from './policy-types';
import type { ResolvedSides } from './subjects';
import { both, either, inAtLeast, minus, NOBODY, type UserSet } from './user-set';

/** The result of one matching policy for some principals. */
export interface PolicyResult<P extends SystemPolicy = SystemPolicy> {
  readonly match: Match<P>;
  readonly policy: P;
  readonly applicableUsers: UserSet;
  /** For a policy that `canWiden`: the applicable users to whom it also applies when read as an allow is. */
  readonly asAllow: UserSet;
  /** The users for whom it sets aside the policies that it supersedes. */
  readonly supersedes: UserSet;
  /** The applicable users for whom it is not set aside. */
  readonly effectiveUsers: UserSet;
}

type Dated = Pick<SystemPolicy, 'validFrom' | 'validUntil'>;

export const isInForce = ({ validFrom, validUntil }: Dated, at: number): boolean =>
  (validFrom === undefined || validFrom <= at) && (validUntil === undefined || at < validUntil);

/** The moments after `at`, in order, at which one of these policies starts or ends. */
export function datesAfter(policies: readonly Dated[], at: number): number[] {
  const dates = policies.flatMap(({ validFrom = at, validUntil = at }) => [validFrom, validUntil]);
  return [...new Set(dates.filter((date) => date > at))].sort((a, b) => a - b);
}

function takenIn({ subjects, except }: ResolvedSides, principals: Principals, reading: Reading): UserSet {
  const users = principals.members(subjects, reading === 'allow' ? 'active' : 'held');
  return users && minus(users, principals.members(except, reading === 'allow' ? 'held' : 'active'));
}

/** The users in the subjects and not in the exceptions, whatever the date. */
export const reachOf = (match: Match, principals: Principals): UserSet =>
  match.parts ? reachOfAny(match.parts, principals) : takenIn(match, principals, match.reading);

/** Those in a match's reach for whom it can show more, whatever the date. Nobody, unless its policy `canWiden`. */
export const wideningReachOf = (match: Match, principals: Principals): UserSet =>
  match.asAllow ? both(principals.reach(match), takenIn(match.asAllow, principals, 'allow')) : NOBODY;

export function reachOfAny(matches: readonly Match[], principals: Principals): UserSet {
  let users = NOBODY;
  for (const match of matches) {
    users = either(users, principals.reach(match));
    if (users && users === principals.all) break;
  }
  return users;
}

/** The result of a policy that applies to these users, before any is set aside. */
export function initialResult<P extends SystemPolicy>(
  match: Match<P>,
  applicableUsers: UserSet,
  principals: Principals,
): PolicyResult<P> {
  const { policy } = match;
  const asAllow = match.asAllow ? both(applicableUsers, wideningReachOf(match, principals)) : NOBODY;
  // Setting a filter or mask aside can give access, so the one that does it must pass as an allow too.
  const supersedes = !match.supersedesAny ? NOBODY : match.type === 'system_access_control' ? applicableUsers : asAllow;
  return { match, policy, applicableUsers, asAllow, supersedes, effectiveUsers: applicableUsers };
}

/** For each policy, the results that supersede it for anyone. */
export function supersedersAmong(competing: readonly PolicyResult[]): Map<Id, PolicyResult[]> {
  const superseders = new Map<Id, PolicyResult[]>();
  for (const by of competing) if (by.supersedes) for (const id of by.policy.supersedes) append(superseders, id, by);
  return superseders;
}

/** Removes from each result the users for whom one of `competing` supersedes it, even one that is set aside itself. */
export function setAside<V extends PolicyResult>(
  results: readonly V[],
  competing: readonly PolicyResult[] = results,
): readonly V[] {
  if (!competing.some(({ supersedes }) => supersedes)) return results;
  const superseders = supersedersAmong(competing);
  return results.map((result) => {
    const effectiveUsers = superseders
      .get(result.policy.id)
      ?.reduce((left, by) => minus(left, by.supersedes), result.effectiveUsers);
    return effectiveUsers === undefined ? result : { ...result, effectiveUsers };
  });
}

/** An evaluator gives the same list of filters for many leaves, and there can be hundreds in it. */
const ofLongLists = new WeakMap<readonly PolicyResult[], UserSet>();
const LONG = 8;

/** The users for whom any of these results is effective. */
export function effectiveUsersOf(results: readonly PolicyResult[]): UserSet {
  let users = results.length > LONG ? ofLongLists.get(results) : undefined;
  if (users !== undefined) return users;
  users = NOBODY;
  for (const { effectiveUsers } of results) users = either(users, effectiveUsers);
  if (results.length > LONG) ofLongLists.set(results, users);
  return users;
}

/** For each distinct filter or mask, the users for whom it is effective. */
export function byRewrite(results: readonly PolicyResult<Rewrite>[]): Map<string, UserSet> {
  const users = new Map<string, UserSet>();
  for (const { match, effectiveUsers } of results)
    users.set(match.text, either(effectiveUsers, users.get(match.text) ?? NOBODY));
  return users;
}

/** The users whose effective filters, or masks, are not all the same. */
export function disagreeing(results: readonly PolicyResult<Rewrite>[]): UserSet {
  if (results.length < 2 || results.every(({ match }) => match.text === results[0]?.match.text)) return NOBODY;
  return inAtLeast(2, byRewrite(results).values());
}
