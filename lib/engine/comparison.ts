import type { DataObject, State } from '../model/state';
import { type Action, actionsOf, isDataAction, isLeafType } from '../model/vocabulary';
import { CHANGE_KINDS, type ChangeKind, differenceOf, sideOf } from './difference';
import { Disturbance } from './disturbance';
import { engineOf } from './engine';
import { Judge } from './judge';
import { People } from './people';
import { fits } from './request';
import { judgeOf, type Side } from './review/side';
import type { Place, Site } from './site';
import { append, remember, type Task } from './support';
import { both, Roster, type UserSet } from './user-set';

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

/** The judges of the two sides, and a way from their sets to those of the whole roster. */
interface Bench {
  readonly old: Judge;
  readonly now: Judge;
  widen(users: UserSet): UserSet;
}

export type Report = (kind: ChangeKind, action: Action, users: UserSet, object: string) => void;

/** Walks two trees side by side, and compares once for each pair of sites. */
export class Comparison {
  readonly roster: Roster;
  private readonly disturbance: Disturbance;
  private everyone: Bench | undefined;
  private moved: Bench | undefined;

  constructor(
    private readonly before: Side,
    private readonly after: Side,
    private readonly counts: (action: Action) => boolean,
    private readonly report: Report,
  ) {
    const [old, now] = [Roster.of(before.state.users), Roster.of(after.state.users)];
    this.roster = old.equals(now) ? now : new Roster([...old.names, ...now.names]);
    this.disturbance = new Disturbance(before.state, after.state, before.at, after.at);
  }

  run(): Task<void> {
    const top = (state: State): Level => ({ place: engineOf(state).root, children: state.catalogs });
    return this.level(top(this.before.state), top(this.after.state), true);
  }

  private *level(before: Level | undefined, after: Level | undefined, sameAbove: boolean): Task<void> {
    const { disturbance } = this;
    const bySites = new Map<Site | undefined, Map<Site | undefined, Pair[]>>();
    const containers: Pair[] = [];
    const compare = (oldSite: Site | undefined, pair: Pair): void => {
      const byNewSite = remember(bySites, oldSite, () => new Map<Site | undefined, Pair[]>());
      append(byNewSite, pair.now && after?.place.child(pair.now), pair);
    };

    const isShared = before?.children === after?.children;
    for (const { site, objects } of before?.place.cohortsOf(before.children) ?? []) {
      const calm: Pair[] = [];
      for (const old of objects) {
        const pair = { fullName: old.fullName, old, now: isShared ? old : after?.children.get(old.fullName) };
        if (!isLeafType(site.type)) containers.push(pair);
        if (sameAbove && pair.now === old && !disturbance.stirs(site, old)) calm.push(pair);
        else compare(site, pair);
      }
      // The rules are the same here, so one site serves both sides, and only those who moved need be judged.
      if (calm.length > 0 && disturbance.users.size > 0) this.cohort(this.benchOfMoved(), site, site, calm);
    }
    for (const [fullName, now] of isShared ? [] : (after?.children ?? [])) {
      if (before?.children.has(fullName)) continue;
      compare(undefined, { fullName, now });
      if (!isLeafType(now.type)) containers.push({ fullName, now });
    }
    yield;

    for (const [oldSite, byNewSite] of bySites) {
      for (const [newSite, pairs] of byNewSite) this.cohort(this.benchOfEveryone(), oldSite, newSite, pairs);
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

  private cohort(bench: Bench, oldSite: Site | undefined, newSite: Site | undefined, pairs: readonly Pair[]): void {
    const keepsOwners = oldSite && newSite && sameOwners(bench, oldSite, newSite);
    for (const action of actionsOn(oldSite, newSite)) {
      if (!this.counts(action)) continue;
      const isOwnersAlone =
        keepsOwners && !isDataAction(action) && !oldSite.hasRulesFor(action) && !newSite.hasRulesFor(action);
      if (isOwnersAlone) continue;
      const was = oldSite && fits(action, oldSite) ? bench.old.access(oldSite, action) : undefined;
      const is = newSite && fits(action, newSite) ? bench.now.access(newSite, action) : undefined;
      if (!was?.allowed && !is?.allowed) continue;
      for (const { fullName, old, now } of pairs) {
        const difference = differenceOf(
          oldSite && old && was && sideOf(bench.old, oldSite, old.columns, action, was),
          newSite && now && is && sideOf(bench.now, newSite, now.columns, action, is),
        );
        for (const kind of CHANGE_KINDS) {
          if (difference[kind]) this.report(kind, action, bench.widen(difference[kind]), fullName);
        }
      }
    }
  }

  private benchOfEveryone(): Bench {
    const { before, after, roster } = this;
    return (this.everyone ??= { old: judgeOf(before, roster), now: judgeOf(after, roster), widen: (users) => users });
  }

  private benchOfMoved(): Bench {
    if (this.moved) return this.moved;
    if (this.disturbance.users.size > 64) return this.benchOfEveryone();
    const few = new Roster(this.disturbance.users);
    const judge = ({ state, at }: Side): Judge => new Judge(new People(state.users, state.groups, few), at);
    const widened = new Map<UserSet, UserSet>();
    const widen = (users: UserSet): UserSet => remember(widened, users, () => this.roster.setOf(few.namesIn(users)));
    return (this.moved = { old: judge(this.before), now: judge(this.after), widen });
  }
}

function actionsOn(old: Site | undefined, now: Site | undefined): Iterable<Action> {
  const [was, is] = [old, now].map((site) => (site && site.type !== 'COLUMN' ? actionsOf(site.type) : undefined));
  return was && is && was !== is ? new Set([...was, ...is]) : (was ?? is ?? []);
}

/** Whether the same enabled people own an object, and what it is in, on both sides. */
function sameOwners({ old, now }: Bench, oldSite: Site, newSite: Site): boolean {
  const same = (was: Place, is: Place): boolean => {
    const [before, after] = [old.crowd.members(was.owners, 'active'), now.crowd.members(is.owners, 'active')];
    if (old.crowd.enabled === now.crowd.enabled) return before === after;
    return both(before, old.crowd.enabled) === both(after, now.crowd.enabled);
  };
  return same(oldSite, newSite) && same(oldSite.parent, newSite.parent);
}
