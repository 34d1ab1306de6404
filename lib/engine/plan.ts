import type { PlanSummary } from '../model/answers';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import type { State } from '../model/state';
import { type Action, ACTIONS, isDataAction } from '../model/vocabulary';
import { Comparison } from './comparison';
import { CHANGE_KINDS, type ChangeKind } from './difference';
import { alignedWith, type StateAt } from './review/state-at';
import { sortInSteps, type Task } from './task';
import { hashOf, type UserFilter, NOBODY, type UserIndex, UserList, type UserSet } from './user-set';

/** Stands for every one of its users on every one of its objects. Entries do not overlap. */
export interface PlanEntry {
  readonly kind: ChangeKind;
  readonly action: Action;
  readonly users: UserList;
  readonly objects: readonly string[];
}

export interface Plan {
  readonly summary: PlanSummary;
  readonly changes: readonly PlanEntry[];
}

/**
 * The exact set of (user, object, action) whose outcome differs between two states, with all held roles active.
 * `before` is evaluated at `at`, and `after` at `afterAt`. A renamed leaf goes by its new name.
 */
export function* plan(before: State, after: State, at: number, afterAt = at): Task<Plan> {
  return yield* (yield* entriesBetween({ state: before, at }, { state: after, at: afterAt }, () => true)).plan();
}

/** `plan` for a state that was made from the other, so that a renamed user can be told from a new one. */
export function* planBetween(before: StateAt, after: StateAt): Task<Plan> {
  return yield* plan(alignedWith(after, before).state, after.state, before.at, after.at);
}

/** The summary of `plan`, and nothing else. */
export function* planSummary(before: State, after: State, at: number): Task<PlanSummary> {
  return yield* (yield* entriesBetween({ state: before, at }, { state: after, at }, isDataAction)).summary();
}

function* entriesBetween(before: StateAt, after: StateAt, counts: (action: Action) => boolean): Task<Entries> {
  const entries = new Entries();
  const comparison: Comparison = new Comparison(before, after, counts, (kind, action, users, object) =>
    entries.add(kind, action, users, comparison.userIndex, object),
  );
  yield* comparison.run();
  return entries;
}

/** The plan as it would be if nothing else had changed. It is grouped anew, so that its shape tells nothing more. */
export function* narrowPlan({ changes }: Plan, keep: UserFilter): Task<Plan> {
  const entries = new Entries();
  for (const { kind, action, users, objects } of changes) {
    for (const [at, object] of objects.entries()) {
      const kept = keep(object, users);
      if (kept.set !== NOBODY) entries.add(kind, action, kept.set, kept.userIndex, object);
      if (at % 256 === 0) yield;
    }
  }
  return yield* entries.plan();
}

type Entry = PlanEntry & { readonly objects: string[] };

/** Gathers the objects on which the same happens to the same users. */
class Entries {
  private readonly byHash = new Map<number, Entry[]>();
  private last: Entry | undefined;

  add(kind: ChangeKind, action: Action, users: UserSet, userIndex: UserIndex, object: string): void {
    const isIt = (entry: Entry): boolean => entry.kind === kind && entry.action === action && entry.users.set === users;
    if (!this.last || !isIt(this.last)) {
      const alike = remember(this.byHash, hashOf(users), (): Entry[] => []);
      this.last = alike.find(isIt);
      if (!this.last) alike.push((this.last = { kind, action, users: new UserList(users, userIndex), objects: [] }));
    }
    this.last.objects.push(object);
  }

  *summary(): Task<PlanSummary> {
    const totals = { GAINED: 0, LOST: 0, CHANGED: 0 };
    for (const { kind, action, users, objects } of [...this.byHash.values()].flat()) {
      if (isDataAction(action)) totals[kind] += users.size * objects.length;
      yield;
    }
    return { gained: totals.GAINED, lost: totals.LOST, changed: totals.CHANGED };
  }

  *plan(): Task<Plan> {
    const changes: PlanEntry[] = [];
    for (const entry of [...this.byHash.values()].flat()) {
      changes.push({ ...entry, objects: yield* sortInSteps(entry.objects, byText) });
      yield;
    }
    changes.sort(
      (a, b) =>
        CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) ||
        ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) ||
        byText(a.objects[0] ?? '', b.objects[0] ?? ''),
    );
    return { summary: yield* this.summary(), changes };
  }
}
