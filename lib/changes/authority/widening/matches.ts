/** What widens on one object or column, given what matches it before and after. */
import {
  datesAfter,
  dimensionOf,
  Evaluator,
  lists,
  type Match,
  Matches,
  reachOf,
  readingOf,
  textOf,
  type UserSet,
  wideningReachOf,
} from '../../../engine';
import { privilegeLabel } from '../../../model/labels';
import { groupBy, IdentityCache, Memo } from '../../../model/maps';
import type { FilterPolicy, SystemPolicy } from '../../../model/state';
import { quote } from '../../../model/values';
import { type Action, actionsOf } from '../../../model/vocabulary';
import type { Contexts, ObjectPair } from './pairs';
import type { PrincipalDiff } from './principal-diff';
import { essential, type Gain } from './gains';

/** Whether a policy can give access: it is an allow, or a filter or mask that supersedes another. */
export const opens = (policy: SystemPolicy): boolean =>
  readingOf(policy) === 'allow' || (policy.type !== 'system_access_control' && policy.supersedes.length > 0);

const perPolicy = (matches: readonly Match[]): Matches => new Matches(matches).perPolicy();

const byPolicyId = ({ all }: Matches): Map<number, Match> => new Map(all.map((match) => [match.policy.id, match]));

/** Whether `outer` is in force whenever `inner` is, from this moment on. */
export function outlasts(outer: SystemPolicy, inner: SystemPolicy, at: number): boolean {
  const [from, until] = [Math.max(inner.validFrom ?? at, at), inner.validUntil ?? Infinity];
  return from >= until || ((outer.validFrom ?? at) <= from && (outer.validUntil ?? Infinity) >= until);
}

const takesInMore = (was: Match, is: Match, principalDiff: PrincipalDiff): boolean =>
  [reachOf, wideningReachOf].some((of) =>
    principalDiff.anyEnter(of(was, principalDiff.old), of(is, principalDiff.now)),
  );

/** The allows, and the filters and masks that supersede another, that start to match or take in someone new. */
function policiesGained(old: Matches, now: Matches, principalDiff: PrincipalDiff, at: number): Gain[] {
  const counterparts = byPolicyId(old);
  return now.all.flatMap((match): Gain[] => {
    const { policy } = match;
    if (!opens(policy)) return [];
    const counterpart = counterparts.get(policy.id);
    const was = counterpart?.policy;
    const isKept =
      counterpart &&
      was?.type === policy.type &&
      opens(was) &&
      outlasts(was, policy, at) &&
      policy.supersedes.every((id) => was.supersedes.includes(id)) &&
      (counterpart.asAllow || !match.asAllow);
    const takesIn = isKept && takesInMore(counterpart, match, principalDiff);
    const name = quote(policy.name);
    const toDo = takesIn ? `bring someone under the policy ${name}` : `give access through the policy ${name}`;
    if (policy.type !== 'system_access_control') return !isKept || takesIn ? [{ toDo }] : [];
    return policy.actions
      .filter((action) => !isKept || takesIn || (was.type === policy.type && !lists(was, action)))
      .map((privilege) => ({ toDo, privilege }));
  });
}

function restrictsAsMuch(was: SystemPolicy, is: SystemPolicy): boolean {
  if (was.type !== 'system_access_control')
    return was.type === is.type && textOf(was) === textOf(is) && dimensionOf(was) === dimensionOf(is);
  return was.type === is.type && is.effect === 'DENY' && was.actions.every((action) => lists(is, action));
}

/** The restrictions that stop matching, let someone out, end sooner, or filter or mask in another way. */
export function restrictionsLifted(
  old: Matches,
  now: Matches,
  principalDiff: PrincipalDiff,
  at: number,
): SystemPolicy[] {
  const counterparts = byPolicyId(now);
  const isLifted = (match: Match): boolean => {
    const counterpart = counterparts.get(match.policy.id);
    return (
      !counterpart ||
      !restrictsAsMuch(match.policy, counterpart.policy) ||
      !outlasts(counterpart.policy, match.policy, at) ||
      principalDiff.anyLeave(reachOf(match, principalDiff.old), reachOf(counterpart, principalDiff.now))
    );
  };
  return old.all
    .filter((match) => readingOf(match.policy) === 'restriction' && isLifted(match))
    .map(({ policy }) => policy);
}

/** The filters that share a dimension with one of those that `adds` rows. Each is given once, whatever their number. */
export function othersOfDimension({ filters }: Matches, adds: (match: Match<FilterPolicy>) => boolean): FilterPolicy[] {
  const byDimension = groupBy(filters, ({ policy }) => policy.dimension);
  return [...byDimension].flatMap(([dimension, same]) => {
    const [first, second] = dimension === undefined || same.length < 2 ? [] : same.filter(adds);
    return first ? same.filter((match) => second || match !== first).map(({ policy }) => policy) : [];
  });
}

/** The filters to whose dimension another is added, starts to match, changes, lasts longer or takes in someone new. */
function filtersAddedTo(old: Matches, now: Matches, principalDiff: PrincipalDiff, at: number): FilterPolicy[] {
  const counterparts = byPolicyId(old);
  return othersOfDimension(now, (match) => {
    const counterpart = counterparts.get(match.policy.id);
    return (
      !counterpart ||
      !restrictsAsMuch(counterpart.policy, match.policy) ||
      !outlasts(counterpart.policy, match.policy, at) ||
      (!counterpart.asAllow && !!match.asAllow) ||
      takesInMore(counterpart, match, principalDiff)
    );
  });
}

/** What the policies on an object or column give, and which stop restricting. */
export interface PolicyChange {
  readonly gains: readonly Gain[];
  readonly lifted: readonly SystemPolicy[];
  /** The filters beside whose rows another filter of their dimension shows more. */
  readonly addedTo: readonly SystemPolicy[];
}

/** Compares lists of matches. Thousands of lists hold the same few matches, so each that both sides share is compared once. */
export class PolicyChanges {
  private readonly known = new IdentityCache<PolicyChange>();
  private readonly added = new IdentityCache<readonly SystemPolicy[]>();
  private readonly ofKept = new Memo<Match, Omit<PolicyChange, 'addedTo'>>((match) => this.compare([match], [match]));

  constructor(
    private readonly principalDiff: PrincipalDiff,
    private readonly at: number,
  ) {}

  between(was: Matches, is: Matches): PolicyChange {
    return this.known.get([was, is], () => {
      const kept = was === is ? was.all : was.all.filter((match) => is.all.includes(match));
      const others = ({ all }: Matches): Match[] => (was === is ? [] : all.filter((match) => !kept.includes(match)));
      const parts = [this.compare(others(was), others(is)), ...kept.map((match) => this.ofKept.of(match))];
      return {
        gains: essential(parts.flatMap(({ gains }) => gains)),
        lifted: parts.flatMap(({ lifted }) => lifted),
        addedTo: this.added.get([was.filters, is.filters], () =>
          filtersAddedTo(perPolicy(was.filters), perPolicy(is.filters), this.principalDiff, this.at),
        ),
      };
    });
  }

  private compare(was: readonly Match[], is: readonly Match[]): Omit<PolicyChange, 'addedTo'> {
    const [old, now] = [perPolicy(was), perPolicy(is)];
    return {
      gains: essential(policiesGained(old, now, this.principalDiff, this.at)),
      lifted: restrictionsLifted(old, now, this.principalDiff, this.at),
    };
  }
}

/** The actions that someone is newly allowed, now or at any later date on which a policy here starts or ends. */
export function outcomesGained(
  pair: Pick<ObjectPair, 'old' | 'now'>,
  contexts: Contexts,
  principalDiff: PrincipalDiff,
  at: number,
): Gain[] {
  const old = { context: contexts[0], columns: pair.old.columns, people: principalDiff.old };
  const now = { context: contexts[1], columns: pair.now.columns, people: principalDiff.now };
  const policies = [old, now]
    .flatMap(({ context, columns }) => (columns.length > 0 ? [context] : [context, context.columnClass()]))
    .flatMap(({ policyGroups }) => policyGroups.all);
  const moments = [at, ...datesAfter(policies, at)];
  const allowed = ({ context, columns, people }: typeof old, action: Action, moment: number): UserSet =>
    new Evaluator(people, moment).verdict(context, columns, action).allowed;
  // Someone whose end date is postponed counts as having had nothing, so their dates need not be among the moments.
  const had = (action: Action, moment: number): UserSet => allowed(old, action, moment) & ~principalDiff.newlyEnabled;
  return actionsOf(pair.now.type)
    .filter((action) =>
      moments.some((moment) => principalDiff.anyEnter(had(action, moment), allowed(now, action, moment))),
    )
    .map((privilege) => ({ toDo: `let someone gain permission to ${privilegeLabel(privilege)}`, privilege }));
}
