import { engineOf, inScope, readingOf, sameAttributes, tagsOfBinding } from '../../../engine';
import { isWithin } from '../../../model/names';
import { type Assignment, type Id, type State, SYSTEM_ALL, type SystemPolicy } from '../../../model/state';
import { changedItems } from '../differences';
import type { PrincipalDiff } from './principal-diff';
import type { ObjectShape } from './pairs';
import { opens } from './matches';

const tagsOf = (policies: readonly SystemPolicy[]): Set<Id> =>
  new Set(policies.flatMap(({ bindings }) => bindings.map(({ tag }) => tag)));

/** The policies that could widen on an object whose chain a write leaves alone. Where none matches, nothing need be compared. */
export class CandidatePolicies {
  private readonly scopes: readonly (string | undefined)[];
  private readonly opening: ReadonlySet<Id>;
  private readonly restricting: ReadonlySet<Id>;
  /** Every tag that any restriction is bound to or names. */
  private readonly watched: ReadonlySet<Id>;

  constructor(before: State, after: State, principalDiff: PrincipalDiff) {
    const peopleMove = principalDiff.old !== principalDiff.now;
    const ownersMove = peopleMove || before.collections !== after.collections;
    const mayDiffer = (policy: SystemPolicy, other: State): boolean =>
      other.policies.byId.get(policy.id) !== policy ||
      [policy.subjects, policy.except].some(
        (subjects) =>
          (subjects.owners.length > 0 && ownersMove) ||
          (peopleMove &&
            principalDiff.differ(principalDiff.old.members(subjects), principalDiff.now.members(subjects))),
      );
    const opening = engineOf(after).root.policyIndex.policies.filter(
      (policy) => opens(policy) && mayDiffer(policy, before),
    );
    const restrictions = engineOf(before).root.policyIndex.policies.filter(
      (policy) => readingOf(policy) === 'restriction',
    );
    const restricting = restrictions.filter((policy) => mayDiffer(policy, after));
    this.watched = new Set(restrictions.flatMap(({ bindings }) => bindings.flatMap(tagsOfBinding)));
    this.scopes = [...new Set([...opening, ...restricting].map(({ scope }) => scope))];
    this.opening = tagsOf(opening);
    this.restricting = tagsOf(restricting);
  }

  get hasRestrictions(): boolean {
    return this.restricting.size > 0;
  }

  /** Whether two versions of an object differ only in tags that no restriction looks at. */
  restrictAlike(old: ObjectShape, now: ObjectShape): boolean {
    const tags = changedItems(old.tags, now.tags, ({ tag }) => tag);
    return sameAttributes(old, { ...now, tags: old.tags }) && !tags.some(({ tag }) => this.watched.has(tag));
  }

  /** Whether any candidate has this object in its scope, or has a scope below it. */
  reach(fullName: string): boolean {
    return this.scopes.some((scope) => inScope(scope, fullName) || isWithin(scope ?? '', fullName));
  }

  /** Whether any candidate is bound to a tag on the object, above it or on its columns. */
  mayMatch({ tags, columns }: ObjectShape, above: readonly Assignment[], restrictionsOnly: boolean): boolean {
    const isBound = (tag: Id): boolean => this.restricting.has(tag) || (!restrictionsOnly && this.opening.has(tag));
    const anyBound = (assignments: readonly Assignment[]): boolean => assignments.some(({ tag }) => isBound(tag));
    return (
      isBound(SYSTEM_ALL.id) || anyBound(tags) || anyBound(above) || columns.some((column) => anyBound(column.tags))
    );
  }
}
