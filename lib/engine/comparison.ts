import { append, NONE, remember } from '../model/maps';
import type { Renames } from '../model/renames';
import type { DataObject } from '../model/state';
import { distinct } from '../model/values';
import { type Action, actionsOf, isDataAction, readActionOf } from '../model/vocabulary';
import { renamesBetween } from './counterparts';
import { CHANGE_KINDS, type ChangeKind, differenceOf, objectVerdict } from './difference';
import { ChangeImpact } from './change-impact';
import { engineOf } from './engine';
import type { Level, Siblings } from './level';
import { bitOf } from './match';
import { type MembershipEffect, MembershipDelta } from './membership-delta';
import type { ObjectEvaluator } from './object-evaluator';
import { fits } from './request';
import { evaluatorOf, sharedEvaluator, type StateAt } from './review/state-at';
import type { ResourceContext } from './resource-context';
import type { Task } from './task';
import { both, either, minus, NOBODY, UserIndex, type UserSet } from './user-set';

/** One object in both states. A renamed object goes by its new name. */
interface ObjectVersions {
  readonly fullName: string;
  readonly old?: DataObject;
  readonly now?: DataObject;
}

/** An object has no context in a state that lacks it. */
type ByContext<V> = Map<ResourceContext | undefined, V>;

/** The evaluators of the two states. `widen` turns their sets into sets over the index of all users. */
interface EvaluatorPair {
  readonly old: ObjectEvaluator;
  readonly now: ObjectEvaluator;
  widen(users: UserSet): UserSet;
}

/** This many users fit one machine word, so they are quicker to evaluate with an index of their own. */
const FEW = 64;

export type ChangeListener = (kind: ChangeKind, action: Action, users: UserSet, object: string) => void;

/** Compares the outcomes on the objects that a change can affect, once for each pair of contexts. */
export class Comparison {
  readonly userIndex: UserIndex;
  private readonly impact: ChangeImpact;
  private readonly renames: Renames;
  /** The users already reported on a renamed leaf, by action and new name. */
  private readonly reported = new Map<string, UserSet>();
  private everyone: EvaluatorPair | undefined;
  private moved: (EvaluatorPair & { membership: MembershipDelta }) | undefined;

  constructor(
    private readonly before: StateAt,
    private readonly after: StateAt,
    private readonly counts: (action: Action) => boolean,
    private readonly report: ChangeListener,
  ) {
    const [old, now] = [UserIndex.of(before.state.users), UserIndex.of(after.state.users)];
    this.userIndex = old.equals(now) ? now : new UserIndex([...old.names, ...now.names]);
    this.impact = ChangeImpact.between(before, after);
    this.renames = renamesBetween(before.state, after.state);
  }

  *run(): Task<void> {
    for (const [from, fullName] of this.renames.leaves) {
      const [old, now] = [engineOf(this.before.state).locate(from), engineOf(this.after.state).locate(fullName)];
      const pair = { fullName, old: old?.object, now: now?.object };
      this.resourceClass(this.forEveryone(), old?.context, now?.context, () => [pair]);
      yield;
    }
    for (const level of this.impact.levels()) yield* this.level(level);
  }

  private *level(level: Level): Task<void> {
    const { impact, renames } = this;
    const { before, after } = level;
    // A renamed leaf has been compared already, so it counts as missing under both of its names.
    const hasLeft = (fullName: string): boolean => renames.leaves.has(fullName);
    const hasArrived = (fullName: string): boolean => renames.formerName(fullName) !== undefined;
    const byContexts: ByContext<ByContext<ObjectVersions[]>> = new Map();
    const compare = (fullName: string, old?: DataObject, now?: DataObject): void => {
      const byNewContext = remember(byContexts, old && before.node.child(old), () => new Map());
      append(byNewContext, now && after.node.child(now), { fullName, old, now });
    };

    const isShared = before.children === after.children;
    const touched = impact.touched(level, 'before');
    for (const old of touched) {
      const { fullName } = old;
      if (hasLeft(fullName)) continue;
      compare(fullName, old, isShared ? old : hasArrived(fullName) ? undefined : after.children.get(fullName));
    }
    if (impact.users.size > 0 && touched.length < before.children.size) this.compareMoved(before, new Set(touched));
    for (const [fullName, now] of isShared ? NONE : after.children)
      if ((!before.children.has(fullName) || hasLeft(fullName)) && !hasArrived(fullName))
        compare(fullName, undefined, now);
    yield;

    for (const [oldContext, byNewContext] of byContexts) {
      for (const [newContext, pairs] of byNewContext)
        this.resourceClass(this.forEveryone(), oldContext, newContext, () => pairs);
      yield;
    }
  }

  /** On untouched objects the rules are the same, so one context serves both states, and only moved users count. */
  private compareMoved({ node, children }: Siblings, touched: ReadonlySet<DataObject>): void {
    const moved = this.forMovedUsers();
    for (const resourceClass of node.classesOf(children)) {
      const { context, objects } = resourceClass;
      if (!actionsOn(context).some(this.counts)) continue;
      const effect = moved.membership.effectOn(resourceClass);
      if (effect === 'nothing') continue;
      const untouched = (): ObjectVersions[] =>
        objects.filter((old) => !touched.has(old)).map((old) => ({ fullName: old.fullName, old, now: old }));
      this.resourceClass(moved, context, context, untouched, effect);
    }
  }

  private resourceClass(
    evaluators: EvaluatorPair,
    oldContext: ResourceContext | undefined,
    newContext: ResourceContext | undefined,
    pairs: () => readonly ObjectVersions[],
    effect: MembershipEffect = 'anything',
  ): void {
    for (const action of actionsToEvaluate(evaluators, oldContext, newContext)) {
      if (!this.counts(action)) continue;
      const was = oldContext && fits(action, oldContext) ? evaluators.old.access(oldContext, action) : undefined;
      const is = newContext && fits(action, newContext) ? evaluators.now.access(newContext, action) : undefined;
      if (effect === 'access' ? was?.allowed === is?.allowed : !was?.allowed && !is?.allowed) continue;
      for (const { fullName, old, now } of pairs()) {
        const difference = differenceOf(
          oldContext && old && was && objectVerdict(evaluators.old, oldContext, old, action, was),
          newContext && now && is && objectVerdict(evaluators.now, newContext, now, action, is),
          old && old !== now ? this.renames.columnsOf(old.fullName) : undefined,
        );
        for (const kind of CHANGE_KINDS) {
          const users = difference[kind] && this.unreported(evaluators.widen(difference[kind]), action, fullName);
          if (users) this.report(kind, action, users, fullName);
        }
      }
    }
  }

  /** A renamed leaf can take the name of a dropped one. Entries must not overlap, so the renamed leaf's entries win. */
  private unreported(users: UserSet, action: Action, fullName: string): UserSet {
    if (this.renames.formerName(fullName) === undefined) return users;
    const key = `${action} ${fullName}`;
    const known = this.reported.get(key) ?? NOBODY;
    this.reported.set(key, either(known, users));
    return minus(users, known);
  }

  private forEveryone(): EvaluatorPair {
    const { before, after, userIndex } = this;
    return (this.everyone ??= {
      old: UserIndex.of(before.state.users).equals(userIndex)
        ? sharedEvaluator(before)
        : evaluatorOf(before, userIndex),
      now: evaluatorOf(after, userIndex),
      widen: (users) => users,
    });
  }

  private forMovedUsers(): EvaluatorPair & { membership: MembershipDelta } {
    if (this.moved) return this.moved;
    const { before, after, impact, userIndex } = this;
    const few = impact.users.size > FEW ? undefined : new UserIndex(impact.users);
    const [old, now] = [evaluatorOf(before, few ?? userIndex), evaluatorOf(after, few ?? userIndex)];
    const widened = new Map<UserSet, UserSet>();
    const widen = (users: UserSet): UserSet =>
      few ? remember(widened, users, () => userIndex.setOf(few.namesIn(users))) : users;
    const membership = new MembershipDelta(old.principals, now.principals, {
      before: before.state,
      after: after.state,
      enablesOthers: old.enabled !== now.enabled,
    });
    return (this.moved = { old, now, widen, membership });
  }
}

/** Most actions are allowed to owners only, and need no verdict while the owners stay the same. */
function actionsToEvaluate(
  evaluators: EvaluatorPair,
  old: ResourceContext | undefined,
  now: ResourceContext | undefined,
): readonly Action[] {
  const [was, is] = [actionsOn(old), actionsOn(now)];
  if (!old || !now || !sameOwners(evaluators, old, now)) return distinct([...was, ...is]);
  const read = readActionOf(now.type);
  const keepsTraversal = !read || evaluators.old.traversal(old).allowed === evaluators.now.traversal(now).allowed;
  const ruled = old.ruledActions | now.ruledActions;
  return is.filter((action) => action === read || ruled & bitOf(action) || (!keepsTraversal && isDataAction(action)));
}

const actionsOn = (context: ResourceContext | undefined): readonly Action[] =>
  context && context.type !== 'COLUMN' ? actionsOf(context.type) : NONE;

/** Whether an object is of one type on both sides, and the same enabled people own it and what it is in. */
function sameOwners({ old, now }: EvaluatorPair, oldContext: ResourceContext, newContext: ResourceContext): boolean {
  const same = (before: UserSet, after: UserSet): boolean =>
    old.enabled === now.enabled ? before === after : both(before, old.enabled) === both(after, now.enabled);
  return (
    oldContext.type === newContext.type &&
    same(old.owners(oldContext.parent), now.owners(newContext.parent)) &&
    same(old.principals.members(oldContext.owners, 'active'), now.principals.members(newContext.owners, 'active'))
  );
}
