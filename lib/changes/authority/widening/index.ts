/** The second check: where a write widens access. It reads rules, so that access which would wake up later counts. */
import { engineOf, type Task } from '../../../engine';
import { sameTraits } from '../../../engine/disturbance';
import type { Matches } from '../../../engine/match';
import { partyOfOwners } from '../../../engine/party';
import type { Place, Site } from '../../../engine/site';
import { IdentityCache } from '../../../engine/support';
import { NOBODY } from '../../../engine/user-set';
import { isWithin } from '../../../model/names';
import type { Owner, State } from '../../../model/state';
import { isLeafType } from '../../../model/vocabulary';
import { type Demand, Demands, metalakeOf, type Where } from '../demand';
import type { Objects } from '../differences';
import { foreseen } from '../origins';
import { withArrivals } from './arrivals';
import { Crowds } from './crowds';
import { demandLifting, restrictionsLeft } from './escapes';
import { demandGains, essential, type Gain, hasFull } from './gains';
import { deniesLifted, grantsGained } from './grants';
import { type Pair, Pairs } from './pairs';
import { safeguardsLifted } from './safeguards';
import { outcomesGained, policiesGained, restrictionsLifted } from './sites';
import { Suspects } from './suspects';

export function* wideningOf(before: State, after: State, at: number): Task<Demand[]> {
  const demands = new Demands();
  safeguardsLifted(before, after, demands);
  yield* new Survey(...withArrivals(before, after), at, demands).run();
  for (const write of foreseen(before, after)) yield* new Survey(...withArrivals(...write), at, demands).run();
  return demands.all;
}

/** The metalake, a catalog or a schema, on both sides. */
interface Level {
  readonly name?: string;
  readonly places: readonly [Place, Place];
  readonly children: readonly [Objects, Objects];
  /** Where rights on something new below it are judged. */
  readonly on: Where;
  /** By the grants and owners here and above. */
  readonly gains: readonly Gain[];
  /** `MANAGE_GRANTS` is demanded here or above and denied nowhere below, so below only restrictions can ask for more. */
  readonly isCovered: boolean;
  /** Whether it passes the same on to its children as before. If it is covered: the same that restrictions look at. */
  readonly isSame: boolean;
}

/** What the policies on one object or column give, and whether any stops restricting. */
interface Shift {
  readonly gains: readonly Gain[];
  readonly lifts: boolean;
}

/** Walks the two trees side by side, and compares once for each pair of sites. */
class Survey {
  private readonly crowds: Crowds;
  private readonly pairs: Pairs;
  private readonly suspects: Suspects;
  private readonly granted: ReadonlyMap<string | undefined, readonly Gain[]>;
  /** A user is enabled or a denying grant is lifted, which can show in the outcome on any object. */
  private readonly isUnsettled: boolean;
  private readonly shifts = new IdentityCache<Shift>();

  constructor(
    private readonly before: State,
    private readonly after: State,
    private readonly at: number,
    private readonly demands: Demands,
  ) {
    this.crowds = new Crowds(before, after);
    this.pairs = new Pairs(before, after);
    this.suspects = new Suspects(before, after, this.crowds);
    this.granted = grantsGained(before, after, this.crowds, demands);
    restrictionsLeft(before, after, this.crowds, demands);
    this.isUnsettled = deniesLifted(before, after, this.crowds, demands) || this.crowds.woken !== NOBODY;
  }

  *run(): Task<void> {
    const { before, after } = this;
    const on = metalakeOf(before);
    const gains = essential([...this.owned(before.owners, after.owners), ...(this.granted.get(undefined) ?? [])]);
    demandGains(this.demands, on, gains);
    if (this.covers(on)) return;
    const places = [engineOf(before).root, engineOf(after).root] as const;
    yield* this.level({
      places,
      children: [before.catalogs, after.catalogs],
      on,
      gains,
      isCovered: false,
      isSame: true,
    });
  }

  private *level(above: Level): Task<void> {
    const { crowds, suspects } = this;
    const isQuiet = above.isCovered
      ? !suspects.hasRestrictions
      : crowds.old === crowds.now && this.granted.size === 0 && above.gains.length === 0 && !this.isUnsettled;
    for (const pair of this.pairs.below(above.name, ...above.children)) {
      const { old, now, existed } = pair;
      const name = now.fullName;
      const isUntouched = above.isSame && old === now;
      if (isUntouched && isQuiet && (above.isCovered || !suspects.reach(name ?? above.name ?? ''))) continue;

      const on = existed && name !== undefined ? { type: old.type, name } : above.on;
      const granted = name === undefined ? [] : (this.granted.get(name) ?? []);
      const gains = essential([...above.gains, ...this.owned(old.owners, now.owners), ...granted]);
      const sites = (): [Site, Site] => [above.places[0].child(old), above.places[1].child(now)];
      const isFull = above.isCovered || hasFull(gains);
      const isClear =
        isUntouched && (isFull || !this.isUnsettled) && !suspects.mayMatch(now, above.places[1].assignments, isFull);
      const all = isClear ? gains : this.compare(pair, sites(), gains, isFull);
      if (!above.isCovered) demandGains(this.demands, on, all);
      yield;
      if (isLeafType(now.type)) continue;
      const isCovered = above.isCovered || this.covers(on);
      const isSame = above.isSame && (sameTraits(old, now) || (isCovered && suspects.restrictAlike(old, now)));
      yield* this.level({
        name,
        places: sites(),
        children: [old.children, now.children],
        on,
        gains,
        isCovered,
        isSame,
      });
    }
  }

  private covers(on: Where): boolean {
    const isDeniedBelow = engineOf(this.before).root.rulebook.managingDenied.some(
      (place) => on.type === 'METALAKE' || (place !== on.name && isWithin(place, on.name)),
    );
    return !isDeniedBelow && this.demands.has({ privilege: 'MANAGE_GRANTS', on });
  }

  private owned(old: readonly Owner[], now: readonly Owner[]): Gain[] {
    const { crowds } = this;
    if (now.length === 0 || (old === now && crowds.old === crowds.now)) return [];
    const gained = crowds.entering(crowds.old.members(partyOfOwners(old)), crowds.now.members(partyOfOwners(now)));
    return gained === NOBODY ? [] : [{ toDo: 'make someone an OWNER' }];
  }

  private compare(pair: Pair, [old, now]: readonly [Site, Site], known: readonly Gain[], isFull: boolean): Gain[] {
    const columns = this.pairs
      .columnsOf(pair)
      .map(([was, is]) => this.shift(old.kindOf(was).blocs, now.kindOf(is).blocs));
    const shifts = [this.shift(old.blocs, now.blocs), ...columns];
    const gains = essential([...known, ...shifts.flatMap((shift) => shift.gains)]);
    // Access that no allow explains comes from a restriction that goes, a user who is enabled, or other columns.
    const [was, is] = [pair.old.columns, pair.now.columns];
    if (isFull || hasFull(gains) || !(this.isUnsettled || was !== is || shifts.some(({ lifts }) => lifts)))
      return gains;
    const sides = [
      { site: old, columns: was },
      { site: now, columns: is },
    ] as const;
    return essential([...gains, ...outcomesGained(pair.now.type, ...sides, this.crowds, this.at)]);
  }

  private shift(was: Matches, is: Matches): Shift {
    return this.shifts.get([was, is], () => {
      const [old, now] = [was.apart(), is.apart()];
      const lifted = restrictionsLifted(old, now, this.crowds, this.at);
      for (const policy of lifted) demandLifting(this.demands, this.before, policy);
      return { gains: essential(policiesGained(old, now, this.crowds, this.at)), lifts: lifted.length > 0 };
    });
  }
}
