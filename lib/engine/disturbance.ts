import { isWithin } from '../model/names';
import type { DataObject, State, SystemPolicy } from '../model/state';
import { type Action, ACTIONS, LEAVES } from '../model/vocabulary';
import { bySite, type Cohort, engineOf } from './engine';
import { inScope } from './request';
import type { Place, Traits } from './site';
import { isInForce } from './votes';

type Objects = ReadonlyMap<string, DataObject>;

/** The actions whose outcome a policy has a say in. */
function actionsSwayedBy(policy: SystemPolicy): Action[] {
  if (policy.type !== 'system_access_control') return [LEAVES.TABLE.read, LEAVES.VIEW.read];
  const implied = Object.values(LEAVES).filter(({ write }) => write && policy.actions.includes(write));
  return [...policy.actions, ...implied.map(({ read }) => read)];
}

const sameList = (a: readonly unknown[], b: readonly unknown[]): boolean => a === b || a.length + b.length === 0;

/** Whether two versions of an object pass the same on to their children. It may say no when they do. */
export const sameTraits = (a: Traits, b: Traits): boolean =>
  a.type === b.type && sameList(a.tags, b.tags) && sameList(a.owners, b.owners) && sameList(a.in, b.in);

/** How far the differences between two states and two times, those in the tree aside, can reach. A plan skips the rest. */
export class Disturbance {
  private readonly everywhere: boolean;
  private readonly policies: readonly SystemPolicy[];
  /** What can differ on an object whose chain is untouched. */
  readonly actions: ReadonlySet<Action>;

  constructor(before: State, after: State, at: number, afterAt: number) {
    const parts = ['users', 'groups', 'roles', 'collections', 'owners'] as const;
    this.everywhere = parts.some((part) => before[part] !== after[part]);
    const onlyIn = (one: State, other: State): SystemPolicy[] =>
      engineOf(one).root.rulebook.policies.filter((policy) => other.policies.byId.get(policy.id) !== policy);
    const startedOrEnded = engineOf(after).root.rulebook.policies.filter(
      (policy) => isInForce(policy, at) !== isInForce(policy, afterAt),
    );
    this.policies = [...onlyIn(before, after), ...onlyIn(after, before), ...startedOrEnded];
    this.actions = new Set(this.everywhere ? ACTIONS : this.policies.flatMap(actionsSwayedBy));
  }

  /** Whether it can reach this object or anything below it. */
  reaches({ fullName }: DataObject): boolean {
    if (this.everywhere) return true;
    return this.policies.some(({ scope }) => inScope(scope, fullName) || isWithin(scope ?? '', fullName));
  }

  /** The objects of one of the two states on which anything can differ in the other. */
  cohorts(state: State, other: State): Generator<Cohort> {
    return this.cohortsBelow(engineOf(state).root, state.catalogs, other.catalogs);
  }

  /** `twins` are the other state's children of this place, if they inherit the same. */
  private *cohortsBelow(place: Place, children: Objects, twins: Objects | undefined): Generator<Cohort> {
    const touched = [...children.values()].filter(
      (child) => twins?.get(child.fullName) !== child || this.reaches(child),
    );
    for (const [site, objects] of bySite(place, touched)) {
      yield { site, objects };
      for (const object of objects) {
        if (object.children.size === 0) continue;
        const twin = twins?.get(object.fullName);
        yield* this.cohortsBelow(site, object.children, twin && sameTraits(object, twin) ? twin.children : undefined);
      }
    }
  }
}
