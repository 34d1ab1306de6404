import { append, NONE, remember } from '../model/maps';
import type { Renames } from '../model/renames';
import { type DataObject, NO_CHILDREN, type State } from '../model/state';
import { distinct } from '../model/values';
import { type Action, actionsOf, isDataAction, isLeafType, readActionOf } from '../model/vocabulary';
import { renamesBetween } from './counterparts';
import { CHANGE_KINDS, type ChangeKind, differenceOf, sideOf } from './difference';
import { Disturbance } from './disturbance';
import { engineOf } from './engine';
import { bitOf } from './match';
import { type Effect, Movers } from './movers';
import type { ObjectJudge } from './object-judge';
import { fits } from './request';
import { judgeOf, type Side } from './review/side';
import type { Place, Site } from './site';
import type { Task } from './task';
import { both, either, minus, NOBODY, Roster, type UserSet } from './user-set';

/** The objects directly below one place, on one side. */
interface Level {
  readonly place: Place;
  readonly children: ReadonlyMap<string, DataObject>;
}

/** One object on both sides. If it was renamed, it goes by its new name. */
interface Pair {
  readonly fullName: string;
  readonly old?: DataObject;
  readonly now?: DataObject;
}

/** The judges of the two sides, and a way from their sets to those of the whole roster. */
interface Bench {
  readonly old: ObjectJudge;
  readonly now: ObjectJudge;
  widen(users: UserSet): UserSet;
}

/** No more users than this fit one machine word, and are quicker to judge by themselves. */
const FEW = 64;

export type Report = (kind: ChangeKind, action: Action, users: UserSet, object: string) => void;

/** Walks two trees side by side, and compares once for each pair of sites. */
export class Comparison {
  readonly roster: Roster;
  private readonly disturbance: Disturbance;
  private readonly renames: Renames;
  /** Who has been reported under the new name of a renamed leaf, by that name and the action. */
  private readonly reported = new Map<string, UserSet>();
  private everyone: Bench | undefined;
  private moved: (Bench & { movers: Movers }) | undefined;

  constructor(
    private readonly before: Side,
    private readonly after: Side,
    private readonly counts: (action: Action) => boolean,
    private readonly report: Report,
  ) {
    const [old, now] = [Roster.of(before.state.users), Roster.of(after.state.users)];
    this.roster = old.equals(now) ? now : new Roster([...old.names, ...now.names]);
    this.disturbance = new Disturbance(before.state, after.state, before.at, after.at);
    this.renames = renamesBetween(before.state, after.state);
  }

  *run(): Task<void> {
    for (const [from, fullName] of this.renames.leaves) {
      const [old, now] = [engineOf(this.before.state).locate(from), engineOf(this.after.state).locate(fullName)];
      const pair = { fullName, old: old?.object, now: now?.object };
      this.cohort(this.benchOfEveryone(), old?.site, now?.site, () => [pair]);
      yield;
    }
    const top = (state: State): Level => ({ place: engineOf(state).root, children: state.catalogs });
    yield* this.level(top(this.before.state), top(this.after.state), true);
  }

  private *level(before: Level | undefined, after: Level | undefined, sameAbove: boolean): Task<void> {
    const { disturbance, renames } = this;
    // A renamed leaf has been compared already, so it counts as missing under both of its names.
    const hasLeft = (fullName: string): boolean => renames.leaves.has(fullName);
    const hasArrived = (fullName: string): boolean => renames.formerName(fullName) !== undefined;
    const bySites = new Map<Site | undefined, Map<Site | undefined, Pair[]>>();
    const containers: Pair[] = [];
    const compare = (oldSite: Site | undefined, pair: Pair): void => {
      const byNewSite = remember(bySites, oldSite, () => new Map<Site | undefined, Pair[]>());
      append(byNewSite, pair.now && after?.place.child(pair.now), pair);
    };

    const isShared = before?.children === after?.children;
    const pairOf = (old: DataObject): Pair => ({
      fullName: old.fullName,
      old,
      now: isShared ? old : hasArrived(old.fullName) ? undefined : after?.children.get(old.fullName),
    });
    for (const cohort of before?.place.cohortsOf(before.children) ?? []) {
      const { site, objects } = cohort;
      if (!isLeafType(site.type)) containers.push(...objects.map(pairOf));
      const touched = disturbance.touched(
        cohort,
        before?.children ?? NO_CHILDREN,
        sameAbove ? after?.children : undefined,
      );
      for (const old of touched) if (!hasLeft(old.fullName)) compare(site, pairOf(old));
      // Elsewhere the rules are the same, so one site serves both sides, and only those who moved need be judged.
      if (disturbance.users.size === 0 || touched.length === objects.length) continue;
      const moved = this.benchOfMoved();
      const effect = moved.movers.effectOn(cohort);
      if (effect === 'nothing') continue;
      const calm = (): Pair[] => without(objects, touched).map(pairOf);
      this.cohort(moved, site, site, calm, effect);
    }
    for (const [fullName, now] of isShared ? [] : (after?.children ?? [])) {
      if ((before?.children.has(fullName) && !hasLeft(fullName)) || hasArrived(fullName)) continue;
      compare(undefined, { fullName, now });
      if (!isLeafType(now.type)) containers.push({ fullName, now });
    }
    yield;

    for (const [oldSite, byNewSite] of bySites) {
      for (const [newSite, pairs] of byNewSite) this.cohort(this.benchOfEveryone(), oldSite, newSite, () => pairs);
      yield;
    }
    for (const { old, now } of containers) {
      if (sameAbove && old && old === now && !disturbance.reaches(old)) continue;
      yield* this.level(
        old && before && { place: before.place.child(old), children: old.children },
        now && after && { place: after.place.child(now), children: now.children },
        sameAbove && !!old && !!now && disturbance.keeps(old, now),
      );
    }
  }

  private cohort(
    bench: Bench,
    oldSite: Site | undefined,
    newSite: Site | undefined,
    pairs: () => readonly Pair[],
    effect: Effect = 'anything',
  ): void {
    for (const action of actionsToJudge(bench, oldSite, newSite)) {
      if (!this.counts(action)) continue;
      const was = oldSite && fits(action, oldSite) ? bench.old.access(oldSite, action) : undefined;
      const is = newSite && fits(action, newSite) ? bench.now.access(newSite, action) : undefined;
      if (effect === 'access' ? was?.allowed === is?.allowed : !was?.allowed && !is?.allowed) continue;
      for (const { fullName, old, now } of pairs()) {
        const difference = differenceOf(
          oldSite && old && was && sideOf(bench.old, oldSite, old, action, was),
          newSite && now && is && sideOf(bench.now, newSite, now, action, is),
          old && old !== now ? this.renames.columnsOf(old.fullName) : undefined,
        );
        for (const kind of CHANGE_KINDS) {
          const users = difference[kind] && this.unreported(bench.widen(difference[kind]), action, fullName);
          if (users) this.report(kind, action, users, fullName);
        }
      }
    }
  }

  /** A renamed leaf can take the name of a dropped one. Entries must not overlap, so the renamed one has the first say. */
  private unreported(users: UserSet, action: Action, fullName: string): UserSet {
    if (this.renames.formerName(fullName) === undefined) return users;
    const key = `${action} ${fullName}`;
    const known = this.reported.get(key) ?? NOBODY;
    this.reported.set(key, either(known, users));
    return minus(users, known);
  }

  private benchOfEveryone(): Bench {
    const { before, after, roster } = this;
    return (this.everyone ??= { old: judgeOf(before, roster), now: judgeOf(after, roster), widen: (users) => users });
  }

  private benchOfMoved(): Bench & { movers: Movers } {
    if (this.moved) return this.moved;
    const { before, after, disturbance, roster } = this;
    const few = disturbance.users.size > FEW ? undefined : new Roster(disturbance.users);
    const [old, now] = [judgeOf(before, few ?? roster), judgeOf(after, few ?? roster)];
    const widened = new Map<UserSet, UserSet>();
    const widen = (users: UserSet): UserSet =>
      few ? remember(widened, users, () => roster.setOf(few.namesIn(users))) : users;
    return (this.moved = { old, now, widen, movers: new Movers(old.crowd, now.crowd) });
  }
}

function without<T>(items: readonly T[], others: readonly T[]): readonly T[] {
  if (others.length === 0) return items;
  const left = new Set(others);
  return items.filter((item) => !left.has(item));
}

/** Most actions are the owners' alone, and while those stay the same they need no verdict. */
function actionsToJudge(bench: Bench, old: Site | undefined, now: Site | undefined): readonly Action[] {
  const [was, is] = [actionsOn(old), actionsOn(now)];
  if (!old || !now || !sameOwners(bench, old, now)) return distinct([...was, ...is]);
  const read = readActionOf(now.type);
  const keepsEntrance = !read || bench.old.entrance(old).allowed === bench.now.entrance(now).allowed;
  const ruled = old.ruledActions | now.ruledActions;
  return is.filter((action) => action === read || ruled & bitOf(action) || (!keepsEntrance && isDataAction(action)));
}

const actionsOn = (site: Site | undefined): readonly Action[] =>
  site && site.type !== 'COLUMN' ? actionsOf(site.type) : NONE;

/** Whether an object is of one type on both sides, and the same enabled people own it and what it is in. */
function sameOwners({ old, now }: Bench, oldSite: Site, newSite: Site): boolean {
  const same = (before: UserSet, after: UserSet): boolean =>
    old.crowd.enabled === now.crowd.enabled
      ? before === after
      : both(before, old.crowd.enabled) === both(after, now.crowd.enabled);
  return (
    oldSite.type === newSite.type &&
    same(old.owners(oldSite.parent), now.owners(newSite.parent)) &&
    same(old.crowd.members(oldSite.owners, 'active'), now.crowd.members(newSite.owners, 'active'))
  );
}
