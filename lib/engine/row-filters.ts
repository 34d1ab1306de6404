/** How the filters that stand on a leaf combine: those of one dimension add up, and all others must hold together. */
import { groupBy, remember } from '../model/maps';
import { byText } from '../model/names';
import type { FilterPolicy } from '../model/state';
import { disagreeing, type PolicyResult } from './policy-result';
import { both, either, minus, NOBODY, type UserSet } from './user-set';

export type FilterResults = readonly PolicyResult<FilterPolicy>[];

/** The filters that match a leaf, combined as far as that needs none of its columns. */
export interface CombinedFilters {
  readonly results: FilterResults;
  readonly ambiguous: UserSet;
  /** The results, merged where the filters need the same columns. */
  readonly byColumns: FilterResults;
}

export const hasDimension = ({ policy }: PolicyResult<FilterPolicy>): boolean => policy.dimension !== undefined;

const undimensioned = new WeakMap<FilterResults, FilterResults>();

/** The filters that must all be the same. The same list gives the same list. */
export const withoutDimensions = (results: FilterResults): FilterResults =>
  results.some(hasDimension)
    ? remember(undimensioned, results, () => results.filter((result) => !hasDimension(result)))
    : results;

export function combineFilters(results: FilterResults): CombinedFilters {
  if (results.length < 2) return { results, ambiguous: NOBODY, byColumns: results };
  const byColumns = new Map<string, PolicyResult<FilterPolicy>>();
  for (const result of results) {
    const key = needsOf(result.policy);
    byColumns.set(key, {
      ...result,
      effectiveUsers: either(result.effectiveUsers, byColumns.get(key)?.effectiveUsers ?? NOBODY),
    });
  }
  return { results, ambiguous: disagreeing(withoutDimensions(results)), byColumns: [...byColumns.values()] };
}

const needs = new WeakMap<FilterPolicy, string>();
const needsOf = (policy: FilterPolicy): string =>
  remember(needs, policy, () => JSON.stringify([policy.sql.columns, policy.sql.tags]));

/** One filter's part in the row filter of some users. */
export interface FilterTerm {
  readonly policy: FilterPolicy;
  readonly users: UserSet;
  /** The dimension to which it adds rows. Absent: it must hold by itself. */
  readonly addsTo: string | undefined;
}

/** A filter that stands has no term for a user if others add rows to its dimension, and it may not. */
export function termsOf(results: FilterResults): FilterTerm[] {
  const terms: FilterTerm[] = [];
  const adding = new Map<string | undefined, UserSet>();
  for (const { policy, effectiveUsers, asAllow } of results) {
    const users = policy.dimension === undefined ? NOBODY : both(effectiveUsers, asAllow);
    if (!users) continue;
    terms.push({ policy, users, addsTo: policy.dimension });
    adding.set(policy.dimension, either(users, adding.get(policy.dimension) ?? NOBODY));
  }
  for (const { policy, effectiveUsers } of results) {
    const users = minus(effectiveUsers, adding.get(policy.dimension) ?? NOBODY);
    if (users) terms.push({ policy, users, addsTo: undefined });
  }
  return terms;
}

/** A row filter: the `AND` of lists, each the `OR` of its filters. Equal combinations come in one order. */
export type Clauses = readonly (readonly FilterPolicy[])[];

const keyOfClause = (clause: Clauses[number]): string => clause.map(({ sql }) => sql.key).join('|');

/** Of the items that have one key, the first. In the order of their keys. */
function oncePerKey<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf)].sort(([a], [b]) => byText(a, b)).map(([, same]) => same[0] as T);
}

/** The row filter of a user who has these terms. Of filters that are the same, the one that is spelt first is kept. */
export function clausesOf(terms: readonly FilterTerm[]): Clauses {
  if (terms.length < 2) return terms.map(({ policy }) => [policy]);
  const sorted = terms.toSorted((a, b) => byText(a.policy.filter, b.policy.filter));
  const clauses = [...groupBy(sorted, (term) => term.addsTo ?? term).values()].map((some) =>
    oncePerKey(
      some.map(({ policy }) => policy),
      ({ sql }) => sql.key,
    ),
  );
  return oncePerKey(clauses, keyOfClause);
}

/** Splits some users by their row filter. Those who have none get no clauses, and two parts may have equal ones. */
export function combinationsOf(results: FilterResults, among: UserSet): { clauses: Clauses; users: UserSet }[] {
  const parts = among ? [{ terms: [] as FilterTerm[], users: among }] : [];
  for (const term of termsOf(results)) {
    let left = both(term.users, among);
    // The parts that this adds are at the end, and by then nobody is left.
    for (const part of parts) {
      if (!left) break;
      const inside = both(part.users, left);
      if (!inside) continue;
      left = minus(left, inside);
      if (inside === part.users) part.terms.push(term);
      else {
        part.users = minus(part.users, inside);
        parts.push({ terms: [...part.terms, term], users: inside });
      }
    }
  }
  return parts.map(({ terms, users }) => ({ clauses: clausesOf(terms), users }));
}
