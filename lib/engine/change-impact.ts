import { editedIn } from '../model/edited';
import { NONE } from '../model/maps';
import { isWithin, lineageOf } from '../model/names';
import type { DataObject, Grant, Group, Registry, State, SystemPolicy, Entity } from '../model/state';
import { hasColumns, isLeafType } from '../model/vocabulary';
import { columnClassesOf } from './resource-class';
import { engineOf } from './engine';
import { readersBySource, viewsIn, viewsOver } from './lineage/graph';
import { MembershipDelta } from './membership-delta';
import { People } from './people';
import { inScope } from './request';
import { isEvaluated } from './policy-index';
import { anyBindingMatches, columnOf, readingOf } from './selector';
import type { ContextNode, ResourceAttributes, ResourceClass } from './resource-context';
import { UserIndex } from './user-set';
import { isInForce } from './policy-result';

type Objects = ReadonlyMap<string, DataObject>;

/** With more changed policies than this, testing each on an object is slower than evaluating the object. */
const MOST_TESTED = 32;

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

/** The users and objects that the differences between two states and two times can affect. A plan skips the rest. */
export class ChangeImpact {
  /** The users whose memberships changed. Where no rule differs, only their outcomes can. */
  readonly users: ReadonlySet<string>;
  /** Whether the rules may differ on every object. */
  readonly everywhere: boolean;
  private readonly policies: readonly SystemPolicy[];
  /** The full names of the objects on which grants differ. */
  private readonly places: ReadonlySet<string | undefined>;
  /** The outermost names under which a rule differs. `undefined` is the metalake. */
  private readonly scopes: readonly (string | undefined)[];
  /** The views whose sources, at any depth, may be restricted otherwise, and the catalogs and schemas that hold those. */
  private readonly affectedViews = new Set<string>();
  private viewsDiffer: boolean | undefined;
  private delta: MembershipDelta | undefined;

  constructor(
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
    this.policies = [...edited, ...timed.filter((policy) => isInForce(policy, at) !== isInForce(policy, afterAt))];
    this.scopes = [...new Set([...this.policies.map(({ scope }) => scope), ...this.places])];
    for (const view of this.viewsReached()) for (const name of lineageOf(view)) this.affectedViews.add(name);
  }

  /** Whether any outcome can differ on this catalog or schema, or below it. */
  reaches({ fullName }: DataObject): boolean {
    if (this.everywhere || this.users.size > 0 || this.affectedViews.has(fullName)) return true;
    return this.scopes.some((scope) => inScope(scope, fullName) || isWithin(scope ?? '', fullName));
  }

  /** Whether an object passes on to its children the same tags, owners and grants as before. */
  keeps(old: DataObject, now: DataObject): boolean {
    return sameAttributes(old, now) && !this.places.has(old.fullName);
  }

  /**
   * The objects of a class that differ in the other state, or on which a rule differs, be it on a column or on a
   * source. `counterparts` are the other state's children of the same parent, if they inherit the same.
   */
  touched(resourceClass: ResourceClass, children: Objects, counterparts: Objects | undefined): readonly DataObject[] {
    if (!counterparts || this.everywhere) return resourceClass.objects;
    const { places, policies, affectedViews } = this;
    const isAffectedView = ({ reads, fullName }: DataObject): boolean => !!reads && affectedViews.has(fullName);
    const isTested = policies.length > 0 && policies.length <= MOST_TESTED;
    const matching = isTested ? policies.filter((policy) => mayMatch(policy, resourceClass)) : policies;
    if (counterparts === children && matching.length + places.size === 0)
      return affectedViews.size > 0 ? resourceClass.objects.filter(isAffectedView) : NONE;
    // Each object is tested alone, because the two states must agree on it although their classes differ.
    const { context, objects } = resourceClass;
    const isMatched = (policy: SystemPolicy, object: DataObject): boolean =>
      inScope(policy.scope, object.fullName) &&
      (!isTested || objects.length === 1 || mayMatch(policy, { context, objects: [object] }));
    return objects.filter(
      (object) =>
        (counterparts !== children && counterparts.get(object.fullName) !== object) ||
        places.has(object.fullName) ||
        isAffectedView(object) ||
        matching.some((policy) => isMatched(policy, object)),
    );
  }

  /** Whether a policy may match other objects, or take in other people, in one state than in the other. */
  bearsOn(policy: SystemPolicy): boolean {
    if (this.everywhere || this.users.size > 0 || this.policies.includes(policy)) return true;
    // A view anywhere can name a column that a source in the policy's scope does not list.
    if (this.hasOtherViews && readingOf(policy) === 'restriction') return true;
    let [old, now] = [this.before.catalogs, this.after.catalogs];
    for (const name of policy.scope === undefined ? NONE : lineageOf(policy.scope)) {
      const [was, is] = [old.get(name), now.get(name)];
      if (was === is) return false;
      if (!was || !is || !sameAttributes(was, is) || was.columns !== is.columns) return true;
      [old, now] = [was.children, is.children];
    }
    return old !== now;
  }

  /** The objects of the state after on which anything can differ, including the set of users. */
  everyClass(): Iterable<ResourceClass> {
    return this.users.size > 0 ? engineOf(this.after).classes() : this.classes('after');
  }

  /** The objects of one of the two states that differ, or on which a rule does or takes in other people. */
  classes(side: 'before' | 'after'): Iterable<ResourceClass> {
    const [state, other] = side === 'before' ? [this.before, this.after] : [this.after, this.before];
    return this.classesBelow(engineOf(state).root, state.catalogs, other.catalogs, engineOf(this.before).root);
  }

  /**
   * `guide` is the same node in the state before, whose contexts are mostly built already. Objects that both states
   * share are selected with those contexts, so new rules need new contexts only where they matter. With `asSources`,
   * moved users count only where they matter to the views over a leaf.
   */
  private *classesBelow(
    node: ContextNode,
    children: Objects,
    counterparts: Objects | undefined,
    guide: ContextNode,
    asSources = false,
  ): Generator<ResourceClass> {
    const isAffectedByMove = (resourceClass: ResourceClass): boolean =>
      asSources
        ? this.membership.bearsOnViewsOver(resourceClass)
        : this.membership.effectOn(resourceClass) !== 'nothing';
    const isShared = counterparts === children;
    const picker = isShared ? guide : node;
    for (const resourceClass of picker.classesOf(children)) {
      const { context, objects } = resourceClass;
      const isMoved = this.users.size > 0 && (!isShared || isAffectedByMove(resourceClass));
      const touched = isMoved ? objects : this.touched(resourceClass, children, counterparts);
      if (picker !== node) yield* node.classesAmong(touched);
      else if (touched.length > 0)
        yield touched.length === objects.length ? resourceClass : { context, objects: touched };
      for (const object of isLeafType(context.type) ? NONE : objects) {
        const counterpart = counterparts?.get(object.fullName);
        if (counterpart === object && !this.reaches(object)) continue;
        const kept = counterpart && this.keeps(object, counterpart) ? counterpart : undefined;
        const below = node.child(object);
        const guideBelow = kept && guide !== node ? guide.child(kept) : below;
        yield* this.classesBelow(below, object.children, kept?.children, guideBelow, asSources);
      }
    }
  }

  /** Call this while `affectedViews` is empty, so that it starts only from the leaves that differ themselves. */
  private viewsReached(): Iterable<string> {
    const { before, after } = this;
    if (this.everywhere || viewsIn(before.catalogs).length + viewsIn(after.catalogs).length === 0) return NONE;
    const [old, now] = [readersBySource(before), readersBySource(after)];
    const sources = new Set<string>();
    for (const [state, other] of [[before, after] as const, [after, before] as const]) {
      const { root } = engineOf(state);
      for (const { objects } of this.classesBelow(root, state.catalogs, other.catalogs, engineOf(before).root, true))
        for (const { fullName } of objects) if (old.has(fullName) || now.has(fullName)) sources.add(fullName);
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

/** Whether a policy matches the class or one of its columns by tags alone, whatever its scope. */
function mayMatch(policy: SystemPolicy, resourceClass: ResourceClass): boolean {
  const { context } = resourceClass;
  if (anyBindingMatches(policy, context)) return true;
  if (readingOf(policy) === 'allow' || policy.type === 'system_row_filter') return false;
  // A view can name a column that its source does not list, and that counts as an untagged one.
  if (hasColumns(context.type) && anyBindingMatches(policy, columnOf(context, NONE))) return true;
  return columnClassesOf(resourceClass).some(
    ({ tags }) => tags.length > 0 && anyBindingMatches(policy, columnOf(context, tags)),
  );
}
