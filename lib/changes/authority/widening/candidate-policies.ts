import {
  ChangedPolicies,
  engineOf,
  readingOf,
  sameAttributes,
  tagsOfBinding,
  subjectsEverywhere,
  varyByObject,
} from '../../../engine';
import type { Id, State, Subjects, SystemPolicy } from '../../../model/state';
import { changedItems } from '../differences';
import type { PrincipalDiff } from './principal-diff';
import type { ObjectShape } from './pairs';
import { opens } from './matches';

/** The policies that could widen on an object whose chain a write leaves alone. Where none matches, nothing need be compared. */
export class CandidatePolicies {
  readonly all: ChangedPolicies;
  readonly restricting: ChangedPolicies;
  /** Every tag that any restriction is bound to or names. */
  private readonly watched: ReadonlySet<Id>;

  constructor(before: State, after: State, principalDiff: PrincipalDiff) {
    const peopleMove = principalDiff.old !== principalDiff.now;
    const ownersMove = peopleMove || before.collections !== after.collections;
    const takesInOthers = (subjects: Subjects): boolean => {
      if (varyByObject(subjects) && ownersMove) return true;
      if (!peopleMove) return false;
      const named = subjectsEverywhere(subjects);
      const [was, is] = [principalDiff.old.members(named), principalDiff.now.members(named)];
      return principalDiff.anyEnter(was, is) || principalDiff.anyLeave(was, is);
    };
    const mayDiffer = (policy: SystemPolicy, other: State): boolean =>
      other.policies.byId.get(policy.id) !== policy || [policy.subjects, policy.except].some(takesInOthers);
    const opening = engineOf(after).root.policyIndex.policies.filter(
      (policy) => opens(policy) && mayDiffer(policy, before),
    );
    const restrictions = engineOf(before).root.policyIndex.policies.filter(
      (policy) => readingOf(policy) === 'restriction',
    );
    const restricting = restrictions.filter((policy) => mayDiffer(policy, after));
    this.watched = new Set(restrictions.flatMap(({ bindings }) => bindings.flatMap(tagsOfBinding)));
    this.all = new ChangedPolicies([...opening, ...restricting]);
    this.restricting = new ChangedPolicies(restricting);
  }

  /** Whether two versions of an object differ only in tags that no restriction looks at. */
  restrictAlike(old: ObjectShape, now: ObjectShape): boolean {
    const tags = changedItems(old.tags, now.tags, ({ tag }) => tag);
    return sameAttributes(old, { ...now, tags: old.tags }) && !tags.some(({ tag }) => this.watched.has(tag));
  }
}
