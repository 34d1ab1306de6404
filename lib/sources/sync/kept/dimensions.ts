import { outlasts } from '../../../changes/authority/widening/matches';
import { dimensionOf, type Matches, NOBODY, type People, type UserSet, wideningReachOf } from '../../../engine';
import type { SystemPolicy } from '../../../model/state';

/**
 * The users to whom another filter of this one's dimension adds rows, for as long as this one would. Taking this one
 * from them shows them fewer rows, and so lifts nothing.
 */
export function underOthersOfDimension(policy: SystemPolicy, matches: Matches, people: People, at: number): UserSet {
  const dimension = dimensionOf(policy);
  if (dimension === undefined) return NOBODY;
  const { filters } = matches.perPolicy();
  const superseded = new Set(filters.flatMap((match) => match.policy.supersedes));
  return filters
    .filter(({ policy: other }) => other.id !== policy.id && other.dimension === dimension)
    .filter(({ policy: other }) => !superseded.has(other.id) && outlasts(other, policy, at))
    .reduce((users, match) => users | wideningReachOf(match, people), NOBODY);
}
