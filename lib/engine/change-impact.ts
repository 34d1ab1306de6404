import { editedIn } from '../model/edited';
import { IdentityCache, NONE, remember } from '../model/maps';
import { isWithin, lineageOf } from '../model/names';
import type { Assignment, DataObject, Grant, Group, Registry, State, SystemPolicy, Entity } from '../model/state';
import { distinct } from '../model/values';
import { isLeafType } from '../model/vocabulary';
import { ChangedPolicies } from './changed-policies';
import { columnClassesOf } from './resource-class';
import { engineOf } from './engine';
import { readersBySource, viewsIn, viewsOver } from './lineage/graph';
import { type Matches, partsOf } from './match';
import { MembershipDelta } from './membership-delta';
import { People } from './people';
import type { StateAt } from './review/state-at';
import { isEvaluated } from './policy-index';
import { readingOf } from './policy-types';
import type { ContextNode, ResourceAttributes, ResourceClass } from './resource-context';
import { UserIndex } from './user-set';
import { isInForce } from './policy-result';

type Objects = ReadonlyMap<string, DataObject>;

/** Some of the children of one node. */
interface Level {
  readonly node: ContextNode;
  readonly children: Objects;
  readonly objects: readonly DataObject[];
}

const sameList = (a: readonly unknown[], b: readonly unknown[]): boolean => a === b || a.length + b.length === 0;

/** Whether the children of two versions of an object inherit the same. It may give a false negative. */
export const sameAttributes = (a: ResourceAttributes, b: ResourceAttributes): boolean =>
  a.type === b.type && sameList(a.tags, b.tags) && sameList(a.owners, b.owners) && sameList(a.in, b.in);

/** Each version of each edited entity, paired with its other version. */
const changed = <T extends Entity>(before: Registry<T>, after: Registry<T>): [T, T | undefined][] =>
  editedIn(before, after).flatMap(({ old, now }) =>
    [old, now].flatMap((version): [T, T | undefined][] => (version ? [[version, version === old ? now : old]] : [])),
  );

const placeOf = ({ on }: Grant): (string | undefined)[] =>
  'id' in on ? [] : ['fullName' in on ? on.fullName : undefined];

/** The users who may be in other groups, hold other roles, or be enabled or named otherwise. */
function movedUsers(before: State, after: State): Set<string> {
  const names = new Set(changed(before.users, after.users).map(([user]) => user.name));
  const moved = (state: State, group: Group, counterpart: Group | undefined): string[] => {
    const { people } = engineOf(state);
    const isKept =
      counterpart && sameList(group.groups, counterpart.groups) && sameList(group.roles, counterpart.roles);
    if (!isKept) return people.list(people.inGroup(group.id)).names();
    const staying = new Set(counterpart.users);
    return group.users.flatMap((id) => (staying.has(id) ? [] : (state.users.byId.get(id)?.name ?? [])));
  };
  for (const [group, counterpart] of changed(before.groups, after.groups)) {
    const home = before.groups.byId.get(group.id) === group ? before : after;
    for (const name of moved(home, group, counterpart)) names.add(name);
  }
  return names;
}

const impacts = new IdentityCache<ChangeImpact>();

/** The users and objects that the differences between two states and two times can affect. A plan skips the rest. */
export class ChangeImpact {
  /** The users whose memberships changed. Where no rule differs, only their outcomes can. */
  readonly users: ReadonlySet<string>;
  /** Whether the rules may differ on every object. */
  readonly everywhere: boolean;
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
    this.users = movedUsers(before, after);
    const grants = changed(before.roles, after.roles).flatMap(([role, counterpart]) => {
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

  /** Whether any outcome can differ on this catalog or schema, or below it. */
  reaches({ fullName }: DataObject): boolean {
    if (this.everywhere || this.users.size > 0 || this.affectedViews.has(fullName)) return true;
    const isOnPath = (place = ''): boolean => isWithin(fullName, place) || isWithin(place, fullName);
    return this.policies.reaches(fullName) || [...this.places].some(isOnPath);
  }

  /** Whether an object passes on to its children the same tags, owners and grants as before. */
  keeps(old: DataObject, now: DataObject): boolean {
    return sameAttributes(old, now) && !this.places.has(old.fullName);
  }

  /**
   * The children of a node that differ in the other state, or on which a rule differs, be it on a column or on a
   * source. `counterparts` are the other state's children of the same parent, if they inherit the same.
   */
  touched({ assignments }: ContextNode, children: Objects, counterparts: Objects | undefined): readonly DataObject[] {
    if (!counterparts || this.everywhere) return [...children.values()];
    const edited = remember(this.edited, children, () => this.editedAmong(assignments, children, counterparts));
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
  *classes(side: 'before' | 'after'): Generator<ResourceClass> {
    const [state, other] = side === 'before' ? [this.before, this.after] : [this.after, this.before];
    for (const { node, children, objects } of this.levels(state, other, this.users.size > 0))
      yield* objects.length === children.size ? node.classesOf(children) : node.classesAmong(objects);
  }

  /** It builds no contexts, so a change of rules needs new ones only on the objects that it selects. */
  private editedAmong(above: readonly Assignment[], children: Objects, counterparts: Objects): DataObject[] {
    const { places, policies } = this;
    const found: DataObject[] = [];
    if (counterparts === children && policies.all.length + places.size === 0) return found;
    for (const object of children.values()) {
      const isEdited = counterparts !== children && counterparts.get(object.fullName) !== object;
      if (
        isEdited ||
        (places.size > 0 && places.has(object.fullName)) ||
        policies.mayMatch(object.fullName, above, object)
      )
        found.push(object);
    }
    return found;
  }

  /** The touched children of each node of `state`. `withMoved` adds those on which a rule takes in other people. */
  private *levels(state: State, other: State, withMoved: boolean): Generator<Level> {
    // `guide` is the same node in the state before, whose contexts are mostly built already.
    type Pending = [node: ContextNode, children: Objects, counterparts: Objects | undefined, guide: ContextNode];
    const pending: Pending[] = [[engineOf(state).root, state.catalogs, other.catalogs, engineOf(this.before).root]];
    for (const [node, children, counterparts, guide] of pending) {
      let objects = this.touched(node, children, withMoved && counterparts !== children ? undefined : counterparts);
      if (withMoved && objects.length < children.size)
        objects = distinct([...objects, ...this.movedAmong(guide, children)]);
      yield { node, children, objects };
      for (const object of containersAmong(children)) {
        const counterpart = counterparts?.get(object.fullName);
        if (counterpart === object && !this.reaches(object)) continue;
        const kept = counterpart && this.keeps(object, counterpart) ? counterpart : undefined;
        const below = node.child(object);
        pending.push([below, object.children, kept?.children, kept && withMoved ? guide.child(kept) : below]);
      }
    }
  }

  private movedAmong(node: ContextNode, children: Objects): DataObject[] {
    return remember(this.moved, children, () =>
      node.classesOf(children).flatMap((each) => (this.membership.effectOn(each) === 'nothing' ? NONE : each.objects)),
    );
  }

  /** A policy that stayed the same can match other objects only where the objects differ. */
  private policiesOnEditedObjects(): Set<SystemPolicy> {
    const lists = new Set<Matches>();
    for (const side of this.before.catalogs === this.after.catalogs ? NONE : (['before', 'after'] as const)) {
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
    for (const { objects } of [...this.levels(before, after, false), ...this.levels(after, before, false)])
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
    return (this.delta = new MembershipDelta(peopleOf(this.before), peopleOf(this.after), true));
  }
}

const containers = new WeakMap<Objects, readonly DataObject[]>();

/** The catalogs or schemas among some siblings. States share most lists of siblings, so each is searched once. */
export const containersAmong = (children: Objects): readonly DataObject[] =>
  remember(containers, children, () => [...children.values()].filter(({ type }) => !isLeafType(type)));
