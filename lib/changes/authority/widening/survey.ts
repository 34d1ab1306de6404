import { engineOf, NOBODY, partyOfOwners, type Place, sameTraits, type Site, type Task } from '../../../engine';
import { isWithin } from '../../../model/names';
import type { Owner } from '../../../model/state';
import { isLeafType } from '../../../model/vocabulary';
import { Counterparts } from '../counterparts';
import { type Demands, metalakeOf, type Where } from '../demand';
import type { Objects } from '../differences';
import { Crowds } from './crowds';
import { withoutDelegatedChanges } from './delegation';
import { restrictionsLeft } from './escapes';
import { demandGains, essential, type Gain, hasFull } from './gains';
import { deniesLifted, grantsGained } from './grants';
import { Inspection } from './inspection';
import { leafSuccessions } from './names';
import { viewsOpened } from './opened-views';
import { Pairs } from './pairs';
import { reviewsMade } from './reviews';
import { Suspects } from './suspects';
import { ViewContrast } from './views';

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

/** Walks the two trees side by side, and compares once for each pair of sites. */
export class Survey {
  private readonly crowds: Crowds;
  private readonly pairs: Pairs;
  private readonly suspects: Suspects;
  private readonly granted: ReadonlyMap<string | undefined, readonly Gain[]>;
  private readonly inspection: Inspection;
  /** The write without its changes to delegated tags. */
  private readonly counterparts: Counterparts;

  constructor(
    private readonly write: Counterparts,
    private readonly at: number,
    private readonly demands: Demands,
  ) {
    const [before, after] = [write.before, withoutDelegatedChanges(write)];
    this.counterparts = after === write.after ? write : new Counterparts(before, after);
    this.crowds = new Crowds(before, after);
    this.pairs = new Pairs(this.counterparts);
    this.suspects = new Suspects(before, after, this.crowds);
    this.granted = grantsGained(write, this.crowds, demands);
    restrictionsLeft(before, after, this.crowds, demands);
    const isUnsettled = deniesLifted(write, this.crowds, demands) || this.crowds.woken !== NOBODY;
    this.inspection = new Inspection(write, this.counterparts, this.crowds, at, isUnsettled, demands);
  }

  *run(): Task<void> {
    const { before, after, moves } = this.counterparts;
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
    for (const move of moves) yield this.inspection.move(move);
    for (const succession of leafSuccessions(this.write)) yield this.inspection.succession(succession);
    reviewsMade(this.write, this.demands);
    this.inspection.unshow(yield* new ViewContrast(this.counterparts, this.crowds).all());
    // If nothing has widened by the rules, then no source is less restricted than it was.
    if (this.demands.all.length === 0 || this.covers(on)) return;
    for (const name of yield* viewsOpened(this.counterparts, this.at))
      this.demands.add('MANAGE_GRANTS', { type: 'VIEW', name }, 'let someone gain SELECT_VIEW');
  }

  private *level(above: Level): Task<void> {
    const { crowds, suspects, inspection } = this;
    const isQuiet = above.isCovered
      ? !suspects.hasRestrictions
      : crowds.old === crowds.now && this.granted.size === 0 && above.gains.length === 0 && !inspection.isUnsettled;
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
        isUntouched &&
        (isFull || !inspection.isUnsettled) &&
        !suspects.mayMatch(now, above.places[1].assignments, isFull);
      const all = isClear ? gains : inspection.compare(pair, sites(), gains, isFull);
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
    const isDeniedBelow = engineOf(this.write.before).root.rulebook.managingDenied.some(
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
}
