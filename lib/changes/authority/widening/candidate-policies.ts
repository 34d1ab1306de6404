import {
  ChangedPolicies,
  dimensionOf,
  engineOf,
  readingOf,
  sameAttributes,
  tagsOfPolicy,
  subjectsEverywhere,
} from '../../../engine';
import type { Assignment, Id, State, Subjects, SystemPolicy } from '../../../model/state';
import { conditionsOf } from '../../../model/subjects';
import { distinct } from '../../../model/values';
import { changedItems } from '../differences';
import type { AttributeDiff } from './attributes';
import type { PrincipalDiff } from './principal-diff';
import type { ObjectShape } from './pairs';
import { opens } from './matches';

/** The policies that could widen on an object whose chain a write leaves alone. Where none matches, nothing need be compared. */
export class CandidatePolicies {
  private readonly all: ChangedPolicies;
  private readonly restricting: ChangedPolicies;
  /** Those that compare a tag with an attribute. They take in other people only where a tag holds one of the `values`. */
  private readonly crossed: ChangedPolicies;
  private readonly values: ReadonlySet<string>;
  /** Every tag that any restriction is bound to or names. */
  private readonly watched: ReadonlySet<Id>;

  constructor(before: State, after: State, principalDiff: PrincipalDiff, attributeDiff: AttributeDiff) {
    const peopleMove = principalDiff.old !== principalDiff.now;
    const ownersMove = peopleMove || before.collections !== after.collections;
    const takesInOthers = (subjects: Subjects): boolean => {
      if (subjects.owners.length > 0 && ownersMove) return true;
      if (!peopleMove) return false;
      const named = subjectsEverywhere(subjects);
      const [was, is] = [principalDiff.old.members(named), principalDiff.now.members(named)];
      return principalDiff.anyEnter(was, is) || principalDiff.anyLeave(was, is);
    };
    const mayDiffer = (policy: SystemPolicy, other: State): boolean =>
      other.policies.byId.get(policy.id) !== policy || [policy.subjects, policy.except].some(takesInOthers);
    const isCrossed = (subjects: Subjects): boolean =>
      peopleMove && !!(attributeDiff.crossing(subjects, 'gaining') || attributeDiff.crossing(subjects, 'losing'));
    const [old, now] = [engineOf(before).root.policyIndex.policies, engineOf(after).root.policyIndex.policies];
    const opening = now.filter((policy) => opens(policy) && mayDiffer(policy, before));
    const restrictions = old.filter((policy) => readingOf(policy) === 'restriction');
    // A filter that adds rows to a dimension lifts the others of it.
    const adding = now.filter((policy) => dimensionOf(policy) !== undefined && mayDiffer(policy, before));
    const restricting = distinct([...restrictions.filter((policy) => mayDiffer(policy, after)), ...adding]);
    const crossed = now.filter(({ subjects, except }) => isCrossed(subjects) || isCrossed(except));
    const conditions = crossed.flatMap(({ subjects, except }) => [subjects, except].flatMap(conditionsOf));
    this.watched = new Set(restrictions.flatMap(tagsOfPolicy));
    this.all = new ChangedPolicies([...opening, ...restricting]);
    this.restricting = new ChangedPolicies(restricting);
    this.crossed = new ChangedPolicies(crossed);
    this.values = attributeDiff.valuesAffected(
      distinct(conditions.flatMap((condition) => ('tag' in condition ? condition.name : []))),
    );
  }

  /** Whether any could lift a restriction. */
  get anyRestrict(): boolean {
    return this.restricting.all.length > 0 || this.crossed.all.some((policy) => readingOf(policy) === 'restriction');
  }

  /** Whether the scope of one holds this object, or lies below it. */
  reaches(fullName: string): boolean {
    return this.all.reaches(fullName) || this.crossed.reaches(fullName);
  }

  /** Whether one matches the object or a column of it. With `isFull`, those that can only give access need not count. */
  mayMatch(fullName: string, above: readonly Assignment[], object: ObjectShape, isFull: boolean): boolean {
    if ((isFull ? this.restricting : this.all).mayMatch(fullName, above, object)) return true;
    if (this.values.size === 0) return false;
    const hasValue = (tags: readonly Assignment[]): boolean =>
      tags.some(({ values }) => values.some((value) => this.values.has(value)));
    const isCompared = hasValue(above) || hasValue(object.tags) || object.columns.some(({ tags }) => hasValue(tags));
    return isCompared && this.crossed.mayMatch(fullName, above, object);
  }

  /** Whether two versions of an object differ only in tags that no restriction looks at. */
  restrictAlike(old: ObjectShape, now: ObjectShape): boolean {
    const tags = changedItems(old.tags, now.tags, ({ tag }) => tag);
    return sameAttributes(old, { ...now, tags: old.tags }) && !tags.some(({ tag }) => this.watched.has(tag));
  }
}
