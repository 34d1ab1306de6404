import {
  ChangedPolicies,
  dimensionOf,
  engineOf,
  readingOf,
  sameAttributes,
  tagsOfPolicy,
  subjectsEverywhere,
} from '../../../engine';
import type { Id, State, Subjects, SystemPolicy } from '../../../model/state';
import { distinct } from '../../../model/values';
import { changedItems } from '../differences';
import type { AttributeDiff } from './attributes';
import type { PrincipalDiff } from './principal-diff';
import type { ObjectShape } from './pairs';
import { opens } from './matches';

/** The policies that could widen on an object whose chain a write leaves alone. Where none matches, nothing need be compared. */
export class CandidatePolicies {
  readonly all: ChangedPolicies;
  readonly restricting: ChangedPolicies;
  /** Every tag that any restriction is bound to or names. */
  private readonly watched: ReadonlySet<Id>;

  constructor(before: State, after: State, principalDiff: PrincipalDiff, attributeDiff: AttributeDiff) {
    const peopleMove = principalDiff.old !== principalDiff.now;
    const ownersMove = peopleMove || before.collections !== after.collections;
    const takesInOthers = (subjects: Subjects): boolean => {
      if (subjects.owners.length > 0 && ownersMove) return true;
      if (!peopleMove) return false;
      if (attributeDiff.crossing(subjects, 'gaining') || attributeDiff.crossing(subjects, 'losing')) return true;
      const named = subjectsEverywhere(subjects);
      const [was, is] = [principalDiff.old.members(named), principalDiff.now.members(named)];
      return principalDiff.anyEnter(was, is) || principalDiff.anyLeave(was, is);
    };
    const mayDiffer = (policy: SystemPolicy, other: State): boolean =>
      other.policies.byId.get(policy.id) !== policy || [policy.subjects, policy.except].some(takesInOthers);
    const [old, now] = [engineOf(before).root.policyIndex.policies, engineOf(after).root.policyIndex.policies];
    const opening = now.filter((policy) => opens(policy) && mayDiffer(policy, before));
    const restrictions = old.filter((policy) => readingOf(policy) === 'restriction');
    // A filter that adds rows to a dimension lifts the others of it.
    const adding = now.filter((policy) => dimensionOf(policy) !== undefined && mayDiffer(policy, before));
    const restricting = distinct([...restrictions.filter((policy) => mayDiffer(policy, after)), ...adding]);
    this.watched = new Set(restrictions.flatMap(tagsOfPolicy));
    this.all = new ChangedPolicies([...opening, ...restricting]);
    this.restricting = new ChangedPolicies(restricting);
  }

  /** Whether two versions of an object differ only in tags that no restriction looks at. */
  restrictAlike(old: ObjectShape, now: ObjectShape): boolean {
    const tags = changedItems(old.tags, now.tags, ({ tag }) => tag);
    return sameAttributes(old, { ...now, tags: old.tags }) && !tags.some(({ tag }) => this.watched.has(tag));
  }
}
