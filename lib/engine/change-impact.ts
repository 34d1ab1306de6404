import { editedIn } from '../model/edited';
import { disabledFrom, endingUsers, isEnabledAt } from '../model/enabled';
import { IdentityCache, NONE, remember } from '../model/maps';
import { isWithin, lineageOf } from '../model/names';
import { type DataObject, type Grant, NO_CHILDREN, type Objects, type State, type SystemPolicy } from '../model/state';
import { distinct } from '../model/values';
import { isLeafType } from '../model/vocabulary';
import { ChangedPolicies } from './changed-policies';
import { columnClassesOf } from './resource-class';
import { engineOf } from './engine';
import { Level, sameAttributes, type Siblings } from './level';
import { readersBySource, viewsIn, viewsOver } from './lineage/graph';
import { type Matches, partsOf } from './match';
import { MembershipDelta } from './membership-delta';
import { movedUsers, versionsIn } from './moved-users';
import { People } from './people';
import type { StateAt } from './review/state-at';
import { isEvaluated } from './policy-index';
import { readingOf } from './policy-types';
import type { ResourceClass } from './resource-context';
import { UserIndex } from './user-set';
import { isInForce } from './policy-result';

const SIDES = ['before', 'after'] as const;
type Side = (typeof SIDES)[number];

const placeOf = ({ on }: Grant): (string | undefined)[] =>
  'id' in on ? [] : ['fullName' in on ? on.fullName : undefined];

const impacts = new IdentityCache<ChangeImpact>();

/** The users and objects that the differences between two states and two times can affect. A plan skips the rest. */
export class ChangeImpact {
  /** The users whose memberships or attributes changed, or who end between the two times. Where no rule differs, only their outcomes can. */
  readonly users: ReadonlySet<string>;
  /** Whether the rules may differ on every object. */
  readonly everywhere: boolean;
  private readonly ended: readonly string[];
  private readonly policies: ChangedPolicies;
  /** The full names of the objects on which grants differ. */
  private readonly places: ReadonlySet<string | undefined>;
  /** The views whose sources, at any depth, may be restricted otherwise, and the catalogs and schemas that hold those. */
  private readonly affectedViews = new Set<string>();
  // Every part of a review selects the same children, so the selections are kept.
  private readonly edited = new Map<Objects, readonly DataObject[]>();
  private readonly moved = new Map<Objects, DataObject[]>();
  private onEditedObjects: Set<SystemPolicy> | undefined;
  private viewsDiffer: boolean | undefined;
  private delta: MembershipDelta | undefined;

  static between(before: StateAt, after: StateAt): ChangeImpact {
    const make = (): ChangeImpact => new ChangeImpact(before.state, after.state, before.at, after.at);
    return before.at === after.at ? impacts.get([before.state, after.state], make) : make();
  }

  private constructor(
    private readonly before: State,
    private readonly after: State,
    at: number,
    afterAt: number,
  ) {
    const ending = at === afterAt ? [] : endingUsers(after.users);
    this.ended = ending.filter((user) => isEnabledAt(user, at) !== isEnabledAt(user, afterAt)).map(({ name }) => name);
    this.users = new Set([...movedUsers(before, after), ...this.ended]);
    const grants = versionsIn(before.roles, after.roles).flatMap(([role, counterpart]) => {
      const kept = new Set(counterpart?.grants);
      return role.grants.filter((grant) => !kept.has(grant));
    });
    this.places = new Set(grants.flatMap(placeOf));
    this.everywhere =
      before.collections !== after.collections || before.owners !== after.owners || this.places.has(undefined);

    const edited = editedIn(before.policies, after.policies).flatMap(({ old, now }) => [old, now].filter(isEvaluated));
    const timed = at === afterAt ? [] : engineOf(after).root.policyIndex.policies;
    const dated = timed.filter((policy) => isInForce(policy, at) !== isInForce(policy, afterAt));
    this.policies = new ChangedPolicies([...edited, ...dated]);
    for (const view of this.viewsReached()) for (const name of lineageOf(view)) this.affectedViews.add(name);
  }

  /** The levels on which an outcome can differ, parents first. */
  *levels(): Generator<Level> {
    const pending = [Level.top(this.before, this.after)];
    for (const level of pending) {
      yield level;
      for (const [old, now] of containersOn(level)) {
        if (level.isSame && old === now && !this.reaches(old)) continue;
        pending.push(level.below(old, now, sameAttributes(old, now) && !this.places.has(old.fullName)));
      }
    }
  }

  /** The children on one side that differ on the other, or on which a rule differs, be it on a column or on a source. */
  touched(level: Level, side: Side): readonly DataObject[] {
    const { children } = level[side];
    if (!level.isSame || this.everywhere) return [...children.values()];
    const counterparts = level[side === 'before' ? 'after' : 'before'].children;
    const edited = remember(this.edited, children, () => this.editedAmong(level[side], counterparts));
    if (this.affectedViews.size === 0) return edited;
    const views = viewsIn(children).filter(
      ({ fullName }) => this.affectedViews.has(fullName) && children.has(fullName),
    );
    return views.length > 0 ? distinct([...edited, ...views]) : edited;
  }

  /** Whether a policy may match other objects, or take in other people, in one state than in the other. */
  bearsOn(policy: SystemPolicy): boolean {
    if (this.everywhere || this.policies.all.includes(policy)) return true;
    if (this.users.size > 0 && this.membership.bearsOn(policy)) return true;
    // A view anywhere can name a column that a source in the policy's scope does not list.
    if (this.hasOtherViews && readingOf(policy) === 'restriction') return true;
    return (this.onEditedObjects ??= this.policiesOnEditedObjects()).has(policy);
  }

  /** The objects of one of the two states that differ, or on which a rule does or takes in other people. */
  *classes(side: Side): Generator<ResourceClass> {
    for (const level of this.levels()) {
      const { node, children } = level[side];
      const objects = this.users.size > 0 ? this.touchedOrMoved(level, side) : this.touched(level, side);
      yield* objects.length === children.size ? node.classesOf(children) : node.classesAmong(objects);
    }
  }

  /** Whether any outcome can differ on this catalog or schema, or below it. */
  private reaches({ fullName }: DataObject): boolean {
    if (this.everywhere || this.users.size > 0 || this.affectedViews.has(fullName)) return true;
    const isOnPath = (place = ''): boolean => isWithin(fullName, place) || isWithin(place, fullName);
    return this.policies.reaches(fullName) || [...this.places].some(isOnPath);
  }

  /** It builds no contexts, so a change of rules needs new ones only on the objects that it selects. */
  private editedAmong({ node, children }: Siblings, counterparts: Objects): DataObject[] {
    const { places, policies } = this;
    const found: DataObject[] = [];
    if (counterparts === children && policies.all.length + places.size === 0) return found;
    for (const object of children.values()) {
      const isEdited = counterparts !== children && counterparts.get(object.fullName) !== object;
      if (
        isEdited ||
        (places.size > 0 && places.has(object.fullName)) ||
        policies.mayMatch(object.fullName, node.assignments, object)
      )
        found.push(object);
    }
    return found;
  }

  /** Adds the children on which a rule takes in other people. It asks the state before, whose contexts are mostly built. */
  private touchedOrMoved(level: Level, side: Side): readonly DataObject[] {
    const { node, children } = level.before;
    if (children !== level.after.children) return [...level[side].children.values()];
    const touched = this.touched(level, side);
    if (touched.length === children.size) return touched;
    const moved = remember(this.moved, children, () =>
      node.classesOf(children).flatMap((each) => (this.membership.effectOn(each) === 'nothing' ? NONE : each.objects)),
    );
    return distinct([...touched, ...moved]);
  }

  /** A policy that stayed the same can match other objects only where the objects differ. */
  private policiesOnEditedObjects(): Set<SystemPolicy> {
    const lists = new Set<Matches>();
    for (const side of this.before.catalogs === this.after.catalogs ? NONE : SIDES) {
      for (const resourceClass of this.classes(side)) {
        const { context } = resourceClass;
        for (const { policyGroups } of [context, context.columnClass(), ...columnClassesOf(resourceClass)])
          lists.add(policyGroups);
      }
    }
    const matches = distinct([...lists].flatMap(({ all }) => all));
    return new Set(matches.flatMap(partsOf).map(({ policy }) => policy));
  }

  /** Call this while `affectedViews` is empty, so that it starts only from the leaves that differ themselves. */
  private viewsReached(): Iterable<string> {
    const { before, after } = this;
    if (this.everywhere || viewsIn(before.catalogs).length + viewsIn(after.catalogs).length === 0) return NONE;
    const [old, now] = [readersBySource(before), readersBySource(after)];
    const sources = new Set<string>();
    for (const objects of [...this.levels()].flatMap((level) => SIDES.map((side) => this.touched(level, side))))
      for (const { fullName } of objects) if (old.has(fullName) || now.has(fullName)) sources.add(fullName);
    for (const name of this.users.size > 0 ? old.keys() : NONE) {
      const source = engineOf(before).locate(name);
      if (source && this.membership.bearsOnViewsOver(source)) sources.add(name);
    }
    return viewsOver([before, after], sources);
  }

  private get hasOtherViews(): boolean {
    const [old, now] = [viewsIn(this.before.catalogs), viewsIn(this.after.catalogs)];
    return (this.viewsDiffer ??= old.length !== now.length || old.some((view, at) => view !== now[at]));
  }

  private get membership(): MembershipDelta {
    if (this.delta) return this.delta;
    const userIndex = new UserIndex(this.users);
    const peopleOf = ({ users, groups }: State): People => new People(users, groups, userIndex);
    const { before, after } = this;
    // Two states share one impact at every moment, so any other end date counts.
    const endsOtherwise = (name: string): boolean =>
      disabledFrom(before.users.byName.get(name)) !== disabledFrom(after.users.byName.get(name));
    const sides = { before, after, enablesOthers: this.ended.length > 0 || [...this.users].some(endsOtherwise) };
    return (this.delta = new MembershipDelta(peopleOf(before), peopleOf(after), sides, true));
  }
}

const containers = new WeakMap<Objects, readonly DataObject[]>();

/** The catalogs or schemas among some siblings. States share most lists of siblings, so each is searched once. */
const containersAmong = (children: Objects): readonly DataObject[] =>
  remember(containers, children, () => [...children.values()].filter(({ type }) => !isLeafType(type)));

/** Each catalog or schema of a level in both states. In a state that lacks it, it is taken to be there and empty. */
function* containersOn({ before, after }: Level): Generator<[old: DataObject, now: DataObject]> {
  const emptied = (object: DataObject): DataObject => ({ ...object, children: NO_CHILDREN });
  for (const old of containersAmong(before.children)) yield [old, after.children.get(old.fullName) ?? emptied(old)];
  for (const now of containersAmong(after.children)) if (!before.children.has(now.fullName)) yield [emptied(now), now];
}
