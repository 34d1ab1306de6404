import { byText } from '../model/names';
import type { DataObject, State } from '../model/state';
import { type Action, ACTIONS, isDataAction } from '../model/vocabulary';
import { differenceOf, type Side, sideOf } from './difference';
import { Disturbance, sameTraits } from './disturbance';
import { engineOf } from './engine';
import type { Judge } from './judge';
import { fits } from './request';
import { judgeOf } from './review/side';
import type { Place, Site } from './site';
import { append, remember, type Task } from './support';
import { type Keep, NOBODY, Roster, sizeOf, UserList, type UserSet } from './user-set';

export const CHANGE_KINDS = ['GAINED', 'LOST', 'CHANGED'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** Stands for every one of its users on every one of its objects. Entries do not overlap. */
export interface PlanEntry {
  readonly kind: ChangeKind;
  readonly action: Action;
  readonly users: UserList;
  readonly objects: readonly string[];
}

/** Counts (user, leaf, data action) triples. */
export interface PlanSummary {
  readonly gained: number;
  readonly lost: number;
  readonly changed: number;
}

export interface Plan {
  readonly summary: PlanSummary;
  readonly changes: readonly PlanEntry[];
}

/**
 * The exact set of (user, object, action) whose outcome differs between two states, with all held roles active.
 * `before` is judged at `at`, and `after` at `afterAt`.
 */
export function* plan(before: State, after: State, at: number, afterAt = at): Task<Plan> {
  const entries = new Entries();
  const comparison = new Comparison(before, after, [at, afterAt], ACTIONS, (kind, action, users, object) =>
    entries.add(kind, action, new UserList(users, comparison.roster), object),
  );
  yield* comparison.run();
  return entries.plan();
}

/** The plan as it would be if nothing else had changed. It is grouped anew, so that its shape tells nothing more. */
export function* narrowPlan({ changes }: Plan, keep: Keep): Task<Plan> {
  const entries = new Entries();
  for (const { kind, action, users, objects } of changes) {
    for (const [at, object] of objects.entries()) {
      const kept = keep(object, users);
      if (kept.set !== NOBODY) entries.add(kind, action, kept, object);
      if (at % 256 === 0) yield;
    }
  }
  return entries.plan();
}

/** Gathers the objects on which the same happens to the same users. */
class Entries {
  private readonly entries = new Map<string, PlanEntry & { objects: string[] }>();

  add(kind: ChangeKind, action: Action, users: UserList, object: string): void {
    const key = `${kind} ${action} ${users.set.toString(32)}`;
    remember(this.entries, key, () => ({ kind, action, users, objects: [] })).objects.push(object);
  }

  plan(): Plan {
    const changes = [...this.entries.values()];
    const totals = { GAINED: 0, LOST: 0, CHANGED: 0 };
    for (const { kind, action, users, objects } of changes) {
      objects.sort(byText);
      if (isDataAction(action)) totals[kind] += users.size * objects.length;
    }
    changes.sort(
      (a, b) =>
        CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) ||
        ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) ||
        byText(a.objects[0] ?? '', b.objects[0] ?? ''),
    );
    return { summary: summaryOf(totals), changes };
  }
}

/** The summary of `plan`, and nothing else. */
export function* planSummary(before: State, after: State, at: number, afterAt = at): Task<PlanSummary> {
  const totals = { GAINED: 0, LOST: 0, CHANGED: 0 };
  yield* new Comparison(before, after, [at, afterAt], ACTIONS.filter(isDataAction), (kind, _action, users) => {
    totals[kind] += sizeOf(users);
  }).run();
  return summaryOf(totals);
}

const summaryOf = (totals: Record<ChangeKind, number>): PlanSummary => ({
  gained: totals.GAINED,
  lost: totals.LOST,
  changed: totals.CHANGED,
});

/** The objects directly below one place, on one side. */
interface Level {
  readonly place: Place;
  readonly children: ReadonlyMap<string, DataObject>;
}

/** One full name on both sides. */
interface Pair {
  readonly fullName: string;
  readonly old?: DataObject;
  readonly now?: DataObject;
}

/** Walks two trees side by side, and compares once for each pair of sites. */
class Comparison {
  readonly roster: Roster;
  private readonly judges: readonly [Judge, Judge];
  private readonly disturbance: Disturbance;

  constructor(
    private readonly before: State,
    private readonly after: State,
    [at, afterAt]: readonly [number, number],
    private readonly actions: readonly Action[],
    private readonly report: (kind: ChangeKind, action: Action, users: UserSet, object: string) => void,
  ) {
    const [old, now] = [engineOf(before).people, engineOf(after).people];
    const alike = old.roster.equals(now.roster);
    this.roster = alike ? now.roster : new Roster([...old.roster.names, ...now.roster.names]);
    this.judges = [judgeOf({ state: before, at }, this.roster), judgeOf({ state: after, at: afterAt }, this.roster)];
    this.disturbance = new Disturbance(before, after, at, afterAt);
  }

  run(): Task<void> {
    const top = (state: State): Level => ({ place: engineOf(state).root, children: state.catalogs });
    return this.level(top(this.before), top(this.after), true);
  }

  private *level(before: Level | undefined, after: Level | undefined, sameAbove: boolean): Task<void> {
    const bySites = new Map<Site | undefined, Map<Site | undefined, Pair[]>>();
    for (const fullName of new Set([...(before?.children.keys() ?? []), ...(after?.children.keys() ?? [])])) {
      const [old, now] = [before?.children.get(fullName), after?.children.get(fullName)];
      if (sameAbove && old && old === now && !this.disturbance.reaches(old)) continue;
      const byNewSite = remember(bySites, old && before?.place.child(old), () => new Map<Site | undefined, Pair[]>());
      append(byNewSite, now && after?.place.child(now), { fullName, old, now });
    }

    for (const [oldSite, byNewSite] of bySites) {
      for (const [newSite, pairs] of byNewSite) {
        this.cohort(oldSite, newSite, pairs, sameAbove && pairs.every(({ old, now }) => old === now));
        yield;
        for (const { old, now } of pairs) {
          if (!old?.children.size && !now?.children.size) continue;
          yield* this.level(
            oldSite && old && { place: oldSite, children: old.children },
            newSite && now && { place: newSite, children: now.children },
            sameAbove && !!old && !!now && sameTraits(old, now),
          );
        }
      }
    }
  }

  private cohort(
    oldSite: Site | undefined,
    newSite: Site | undefined,
    pairs: readonly Pair[],
    untouched: boolean,
  ): void {
    for (const action of this.actions) {
      if (untouched && !this.disturbance.actions.has(action)) continue;
      const [was, is] = [sidesOn(this.judges[0], oldSite, action), sidesOn(this.judges[1], newSite, action)];
      if (!was && !is) continue;
      for (const { fullName, old, now } of pairs) {
        const difference = differenceOf(old && was?.(old), now && is?.(now));
        for (const kind of CHANGE_KINDS) {
          if (difference[kind] !== NOBODY) this.report(kind, action, difference[kind], fullName);
        }
      }
    }
  }
}

/** Judges a site once, then gives the side of each object on it. Nothing, if the action does not fit the site. */
function sidesOn(judge: Judge, site: Site | undefined, action: Action): ((object: DataObject) => Side) | undefined {
  if (!site || !fits(action, site)) return undefined;
  const access = judge.access(site, action);
  return ({ columns }) => sideOf(judge, site, columns, action, access);
}
