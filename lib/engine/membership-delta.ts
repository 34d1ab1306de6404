import { Memo } from '../model/maps';
import type { State, Subjects, SystemPolicy } from '../model/state';
import { comparedTags, sqlOf } from '../model/subjects';
import { columnClassesIn, columnClassesOf } from './resource-class';
import type { Resource } from './engine';
import type { Grants } from './grants';
import { type Match, type Matches, NO_MATCHES, partsOf } from './match';
import { valueChanges } from './moved-users';
import { wideningReachOf } from './policy-result';
import type { Principals } from './principals';
import { NO_SUBJECTS, type ResolvedSubjects, subjectsEverywhere, varyByObject } from './subjects';
import type { ContextNode, ResourceClass } from './resource-context';

/** `access`: who is allowed may differ, but not the filters, masks and hidden columns of those who stay so. */
export type MembershipEffect = 'nothing' | 'access' | 'anything';

interface Sides {
  readonly before: State;
  readonly after: State;
  /** Whether someone may be enabled on only one side. */
  readonly enablesOthers: boolean;
}

/** Tells where a change of memberships or attributes matters: where a rule applies to other users, or reads other values. */
export class MembershipDelta {
  private readonly inSubjects = new Memo<ResolvedSubjects, boolean>(
    (subjects) => this.old.members(subjects, 'held') !== this.now.members(subjects, 'held'),
  );
  private readonly inMatch = new Memo<Match, boolean>(
    (match) =>
      this.readsOtherValues(match.policy) ||
      // A re-tag's warning also depends on whom such a restriction would take in without the ancestor's values.
      (this.isPerPolicy && match.reading === 'restriction' && comparedTags(match.policy).length > 0) ||
      wideningReachOf(match, this.old) !== wideningReachOf(match, this.now) ||
      (this.isPerPolicy ? partsOf(match) : [match]).some((part) => this.old.reach(part) !== this.now.reach(part)),
  );
  private readonly inAny = new Memo<Matches, boolean>(({ all }) => all.some((match) => this.inMatch.of(match)));
  private readonly inGrants = new Memo<Grants, boolean>((grants) =>
    grants.changed().some(({ allow, deny }) => this.inSubjects.of(allow) || this.inSubjects.of(deny)),
  );
  /** Whether the members of the owners or the grants differ, on a node or above it. */
  private readonly inPlace: Memo<ContextNode, boolean> = new Memo(
    (node) => this.at(node) || (!!node.parent && this.inPlace.of(node.parent)),
  );
  private readonly isEverywhere: boolean;

  /** Both principals must use the same user index, and have every held role active. */
  constructor(
    private readonly old: Principals,
    private readonly now: Principals,
    private readonly states: Sides,
    /** Decisions need only a policy group's members, but findings need each policy's. */
    private readonly isPerPolicy = false,
  ) {
    this.isEverywhere = states.enablesOthers;
  }

  /** What may differ on objects whose rules are the same in both states. It may overestimate. */
  effectOn(resourceClass: ResourceClass): MembershipEffect {
    const { context } = resourceClass;
    for (const { policyGroups } of columnClassesOf(resourceClass)) if (this.isAmong(policyGroups)) return 'anything';
    let isMoved = this.isEverywhere;
    for (const match of context.policyGroups.all) {
      if (!this.inMatch.of(match)) continue;
      if (match.type !== 'system_access_control' || match.supersedesAny) return 'anything';
      isMoved = true;
    }
    return isMoved || this.inPlace.of(context.parent) || this.at(context) ? 'access' : 'nothing';
  }

  /** Whether a policy may take in other enabled people, on any object. */
  bearsOn({ subjects, except }: SystemPolicy): boolean {
    const mayDiffer = (side: Subjects): boolean => varyByObject(side) || this.inSubjects.of(subjectsEverywhere(side));
    return this.isEverywhere || mayDiffer(subjects) || mayDiffer(except);
  }

  /** Whether a policy takes in other people on this leaf, or on any column that a view could name. */
  bearsOnViewsOver({ context, object }: Resource): boolean {
    return [context, context.columnClass(), ...columnClassesIn(context, [object])].some(({ policyGroups }) =>
      this.isAmong(policyGroups),
    );
  }

  private readsOtherValues(policy: SystemPolicy): boolean {
    const { before, after } = this.states;
    return !!sqlOf(policy)?.attributes.some((name) => valueChanges(before, after, name).size > 0);
  }

  private isAmong(policyGroups: Matches): boolean {
    return policyGroups !== NO_MATCHES && this.inAny.of(policyGroups);
  }

  private at({ owners, grants, parent }: ContextNode): boolean {
    return (
      (owners !== NO_SUBJECTS && this.inSubjects.of(owners)) || (grants !== parent?.grants && this.inGrants.of(grants))
    );
  }
}
