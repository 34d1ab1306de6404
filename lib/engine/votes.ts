import { append } from '../model/maps';
import type { Column, FilterPolicy, Id, SystemPolicy } from '../model/state';
import type { Match, Rewrite } from './match';
import type { Crowd } from './party';
import type { Reading } from './selector';
import { both, either, inAtLeast, minus, NOBODY, type UserSet } from './user-set';

/** What one matching policy says about a crowd. */
export interface Vote<P extends SystemPolicy = SystemPolicy> {
  readonly match: Match<P>;
  readonly policy: P;
  readonly applies: UserSet;
  /** Those for whom it sets aside the policies that it supersedes. */
  readonly supersedes: UserSet;
  /** Those to whom it applies and for whom it is not set aside. */
  readonly stands: UserSet;
}

export const isInForce = (
  { validFrom, validUntil }: Pick<SystemPolicy, 'validFrom' | 'validUntil'>,
  at: number,
): boolean => (validFrom === undefined || validFrom <= at) && (validUntil === undefined || at < validUntil);

/** Those in the subjects and not in the exceptions, whatever the date. */
export function reachOf(match: Match, crowd: Crowd, reading: Reading = match.reading): UserSet {
  if (match.parts) return reachOfAny(match.parts, crowd);
  const subjects = crowd.members(match.subjects, reading === 'allow' ? 'active' : 'held');
  if (!subjects) return NOBODY;
  return minus(subjects, crowd.members(match.except, reading === 'allow' ? 'held' : 'active'));
}

export function reachOfAny(matches: readonly Match[], crowd: Crowd): UserSet {
  let users = NOBODY;
  for (const match of matches) {
    users = either(users, crowd.reach(match));
    if (users && users === crowd.all) break;
  }
  return users;
}

/** The vote of a policy that applies to these users, before any is set aside. */
export function voteOf<P extends SystemPolicy>(match: Match<P>, applies: UserSet, crowd: Crowd): Vote<P> {
  const { policy } = match;
  let supersedes = match.supersedesAny ? applies : NOBODY;
  // Setting a filter or mask aside can give access, so the one that does it must pass as an allow too.
  if (supersedes && policy.type !== 'system_access_control') {
    supersedes = match.matchesAsAllow ? both(applies, reachOf(match, crowd, 'allow')) : NOBODY;
  }
  return { match, policy, applies, supersedes, stands: applies };
}

/** For each policy, the votes that supersede it for anyone. */
export function supersedersAmong(rivals: readonly Vote[]): Map<Id, Vote[]> {
  const superseders = new Map<Id, Vote[]>();
  for (const by of rivals) if (by.supersedes) for (const id of by.policy.supersedes) append(superseders, id, by);
  return superseders;
}

/** The votes without the users for whom one of `rivals` supersedes them, even a rival that is set aside itself. */
export function setAside<V extends Vote>(votes: readonly V[], rivals: readonly Vote[] = votes): readonly V[] {
  if (!rivals.some(({ supersedes }) => supersedes)) return votes;
  const superseders = supersedersAmong(rivals);
  return votes.map((vote) => {
    const stands = superseders.get(vote.policy.id)?.reduce((left, by) => minus(left, by.supersedes), vote.stands);
    return stands === undefined ? vote : { ...vote, stands };
  });
}

/** The users for whom any of these votes stands. */
export function standing(votes: readonly Vote[]): UserSet {
  let users = NOBODY;
  for (const { stands } of votes) users = either(users, stands);
  return users;
}

/** For each distinct filter or mask, the users for whom it stands. */
export function byRewrite(votes: readonly Vote<Rewrite>[]): Map<string, UserSet> {
  const users = new Map<string, UserSet>();
  for (const { match, stands } of votes) users.set(match.text, either(stands, users.get(match.text) ?? NOBODY));
  return users;
}

/** The users for whom the filters, or the masks, that stand are not all the same. */
export function disagreeing(votes: readonly Vote<Rewrite>[]): UserSet {
  if (votes.length < 2 || votes.every(({ match }) => match.text === votes[0]?.match.text)) return NOBODY;
  return inAtLeast(2, byRewrite(votes).values());
}

/** The filters that match a leaf, combined as far as that needs none of its columns. */
export interface CombinedFilters {
  readonly votes: readonly Vote<FilterPolicy>[];
  readonly ambiguous: UserSet;
  /** The votes, with one for all that name the same columns. */
  readonly byColumns: readonly Vote<FilterPolicy>[];
}

export function combineFilters(votes: readonly Vote<FilterPolicy>[]): CombinedFilters {
  if (votes.length < 2) return { votes, ambiguous: NOBODY, byColumns: votes };
  const byColumns = new Map<string, Vote<FilterPolicy>>();
  for (const vote of votes) {
    const key = JSON.stringify(vote.policy.columns);
    byColumns.set(key, { ...vote, stands: either(vote.stands, byColumns.get(key)?.stands ?? NOBODY) });
  }
  return { votes, ambiguous: disagreeing(votes), byColumns: [...byColumns.values()] };
}

/** The columns that a filter names and the leaf lacks. A leaf that lists no columns is not checked. */
export function missingColumns(policy: FilterPolicy, columns: readonly Column[]): string[] {
  if (columns.length === 0) return [];
  const fold = (name: string, quoted: boolean): string => (quoted ? name : name.toLowerCase());
  return policy.columns
    .filter(({ name, quoted }) => !columns.some((column) => fold(column.name, quoted) === fold(name, quoted)))
    .map(({ name }) => name);
}
