import { editedIn } from '../model/edited';
import { NONE } from '../model/maps';
import { isWithin, lineageOf } from '../model/names';
import type { DataObject, Grant, Group, Registry, State, SystemPolicy, Entity } from '../model/state';
import { hasColumns, isLeafType } from '../model/vocabulary';
import { type Cohort, kindsOf } from './cohort';
import { engineOf } from './engine';
import { readersBySource, viewsIn, viewsOver } from './lineage/graph';
import { Movers } from './movers';
import { People } from './people';
import { inScope } from './request';
import { isEvaluated } from './rulebook';
import { anyBindingMatches, columnOf, readingOf } from './selector';
import type { Place, Traits } from './site';
import { Roster } from './user-set';
import { isInForce } from './votes';

type Objects = ReadonlyMap<string, DataObject>;

/** With more changed policies than this, testing each on an object is slower than judging the object. */
const MOST_TESTED = 32;

const sameList = (a: readonly unknown[], b: readonly unknown[]): boolean => a === b || a.length + b.length === 0;

/** Whether two versions of an object pass the same on to their children. It may say no when they do. */
export const sameTraits = (a: Traits, b: Traits): boolean =>
  a.type === b.type && sameList(a.tags, b.tags) && sameList(a.owners, b.owners) && sameList(a.in, b.in);

/** Each entity that is not the very same in both, in every version that it has, with the other. */
const changed = <T extends Entity>(before: Registry<T>, after: Registry<T>): [T, T | undefined][] =>
  editedIn(before, after).flatMap(({ old, now }) =>
    [old, now].flatMap((version): [T, T | undefined][] => (version ? [[version, version === old ? now : old]] : [])),
  );

const placeOf = ({ on }: Grant): (string | undefined)[] =>
  'id' in on ? [] : ['fullName' in on ? on.fullName : undefined];

/** The users who may be in other groups, hold other roles, or be enabled or named otherwise. */
function movedUsers(before: State, after: State): Set<string> {
  const names = new Set(changed(before.users, after.users).map(([user]) => user.name));
  const moved = (state: State, group: Group, twin: Group | undefined): string[] => {
    const { people } = engineOf(state);
    const isKept = twin && sameList(group.groups, twin.groups) && sameList(group.roles, twin.roles);
    if (!isKept) return people.list(people.inGroup(group.id)).names();
    const staying = new Set(twin.users);
    return group.users.flatMap((id) => (staying.has(id) ? [] : (state.users.byId.get(id)?.name ?? [])));
  };
  for (const [group, twin] of changed(before.groups, after.groups)) {
    const home = before.groups.byId.get(group.id) === group ? before : after;
    for (const name of moved(home, group, twin)) names.add(name);
  }
  return names;
}

/** How far the differences between two states and two times, those in the tree aside, can reach. A plan skips the rest. */
export class Disturbance {
  /** Where no rule differs, nobody else's outcome does. */
  readonly users: ReadonlySet<string>;
  /** Whether the rules may differ on every object. */
  readonly everywhere: boolean;
  private readonly policies: readonly SystemPolicy[];
  /** Where grants differ. */
  private readonly places: ReadonlySet<string | undefined>;
  /** The outermost names under which a rule differs. `undefined` is the metalake. */
  private readonly scopes: readonly (string | undefined)[];
  /** The views whose sources, at any depth, may be restricted otherwise, and the catalogs and schemas that hold those. */
  private readonly stirred = new Set<string>();
  private viewsDiffer: boolean | undefined;
  private moving: Movers | undefined;

  constructor(
    private readonly before: State,
    private readonly after: State,
    at: number,
    afterAt: number,
  ) {
    this.users = movedUsers(before, after);
    const grants = changed(before.roles, after.roles).flatMap(([role, twin]) => {
      const kept = new Set(twin?.grants);
      return role.grants.filter((grant) => !kept.has(grant));
    });
    this.places = new Set(grants.flatMap(placeOf));
    this.everywhere =
      before.collections !== after.collections || before.owners !== after.owners || this.places.has(undefined);

    const edited = editedIn(before.policies, after.policies).flatMap(({ old, now }) => [old, now].filter(isEvaluated));
    const timed = at === afterAt ? [] : engineOf(after).root.rulebook.policies;
    this.policies = [...edited, ...timed.filter((policy) => isInForce(policy, at) !== isInForce(policy, afterAt))];
    this.scopes = [...new Set([...this.policies.map(({ scope }) => scope), ...this.places])];
    for (const view of this.viewsReached()) for (const name of lineageOf(view)) this.stirred.add(name);
  }

  /** Whether any outcome can differ on this catalog or schema, or below it. */
  reaches({ fullName }: DataObject): boolean {
    if (this.everywhere || this.users.size > 0 || this.stirred.has(fullName)) return true;
    return this.scopes.some((scope) => inScope(scope, fullName) || isWithin(scope ?? '', fullName));
  }

  /** Whether an object passes on to its children the same tags, owners and grants as before. */
  keeps(old: DataObject, now: DataObject): boolean {
    return sameTraits(old, now) && !this.places.has(old.fullName);
  }

  /**
   * Those of a cohort's objects that differ in the other state, or on which a rule does, be it on a column or on a
   * source. `twins` are the other state's objects in their place, if those inherit the same.
   */
  touched(cohort: Cohort, children: Objects, twins: Objects | undefined): readonly DataObject[] {
    if (!twins || this.everywhere) return cohort.objects;
    const { places, policies, stirred } = this;
    const isStirred = ({ reads, fullName }: DataObject): boolean => !!reads && stirred.has(fullName);
    const isTested = policies.length > 0 && policies.length <= MOST_TESTED;
    const matching = isTested ? policies.filter((policy) => mayMatch(policy, cohort)) : policies;
    if (twins === children && matching.length + places.size === 0)
      return stirred.size > 0 ? cohort.objects.filter(isStirred) : NONE;
    // Each object is asked by itself: the two states must agree on it, though their cohorts differ.
    const { site, objects } = cohort;
    const isMatched = (policy: SystemPolicy, object: DataObject): boolean =>
      inScope(policy.scope, object.fullName) &&
      (!isTested || objects.length === 1 || mayMatch(policy, { site, objects: [object] }));
    return objects.filter(
      (object) =>
        (twins !== children && twins.get(object.fullName) !== object) ||
        places.has(object.fullName) ||
        isStirred(object) ||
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
      if (!was || !is || !sameTraits(was, is) || was.columns !== is.columns) return true;
      [old, now] = [was.children, is.children];
    }
    return old !== now;
  }

  /** The objects of the state after on which anything can differ, be it only who the people are. */
  everyCohort(): Iterable<Cohort> {
    return this.users.size > 0 ? engineOf(this.after).cohorts() : this.cohorts('after');
  }

  /** The objects of one of the two states that differ, or on which a rule does or takes in other people. */
  cohorts(side: 'before' | 'after'): Iterable<Cohort> {
    const [state, other] = side === 'before' ? [this.before, this.after] : [this.after, this.before];
    return this.cohortsBelow(engineOf(state).root, state.catalogs, other.catalogs, engineOf(this.before).root);
  }

  /**
   * `guide` is the same place in the state before, whose sites are mostly made already. What both states share is
   * picked by those, so that new rules need new sites only where they matter. With `asSources`, people who moved
   * count only where they matter to the views over a leaf.
   */
  private *cohortsBelow(
    place: Place,
    children: Objects,
    twins: Objects | undefined,
    guide: Place,
    asSources = false,
  ): Generator<Cohort> {
    const feelsMove = (cohort: Cohort): boolean =>
      asSources ? this.movers.bearsOnViewsOver(cohort) : this.movers.effectOn(cohort) !== 'nothing';
    const isShared = twins === children;
    const picker = isShared ? guide : place;
    for (const cohort of picker.cohortsOf(children)) {
      const { site, objects } = cohort;
      const isMoved = this.users.size > 0 && (!isShared || feelsMove(cohort));
      const touched = isMoved ? objects : this.touched(cohort, children, twins);
      if (picker !== place) yield* place.cohortsAmong(touched);
      else if (touched.length > 0) yield touched.length === objects.length ? cohort : { site, objects: touched };
      for (const object of isLeafType(site.type) ? NONE : objects) {
        const twin = twins?.get(object.fullName);
        if (twin === object && !this.reaches(object)) continue;
        const kept = twin && this.keeps(object, twin) ? twin : undefined;
        const below = place.child(object);
        const guideBelow = kept && guide !== place ? guide.child(kept) : below;
        yield* this.cohortsBelow(below, object.children, kept?.children, guideBelow, asSources);
      }
    }
  }

  /** To be asked while `stirred` is empty, so that only the leaves that differ by themselves are the starting points. */
  private viewsReached(): Iterable<string> {
    const { before, after } = this;
    if (this.everywhere || viewsIn(before.catalogs).length + viewsIn(after.catalogs).length === 0) return NONE;
    const [old, now] = [readersBySource(before), readersBySource(after)];
    const sources = new Set<string>();
    for (const [state, other] of [[before, after] as const, [after, before] as const]) {
      const { root } = engineOf(state);
      for (const { objects } of this.cohortsBelow(root, state.catalogs, other.catalogs, engineOf(before).root, true))
        for (const { fullName } of objects) if (old.has(fullName) || now.has(fullName)) sources.add(fullName);
    }
    return viewsOver([before, after], sources);
  }

  private get hasOtherViews(): boolean {
    const [old, now] = [viewsIn(this.before.catalogs), viewsIn(this.after.catalogs)];
    return (this.viewsDiffer ??= old.length !== now.length || old.some((view, at) => view !== now[at]));
  }

  private get movers(): Movers {
    if (this.moving) return this.moving;
    const roster = new Roster(this.users);
    const peopleOf = ({ users, groups }: State): People => new People(users, groups, roster);
    return (this.moving = new Movers(peopleOf(this.before), peopleOf(this.after), true));
  }
}

/** By its tags alone, whatever its scope. */
function mayMatch(policy: SystemPolicy, cohort: Cohort): boolean {
  const { site } = cohort;
  if (anyBindingMatches(policy, site)) return true;
  if (readingOf(policy) === 'allow' || policy.type === 'system_row_filter') return false;
  // A view can name a column that its source does not list, and that counts as an untagged one.
  if (hasColumns(site.type) && anyBindingMatches(policy, columnOf(site, NONE))) return true;
  return kindsOf(cohort).some(({ tags }) => tags.length > 0 && anyBindingMatches(policy, columnOf(site, tags)));
}
