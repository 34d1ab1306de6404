import { engineOf, type Task } from '../../../engine';
import { sameTraits } from '../../../engine/disturbance';
import { partyOfOwners } from '../../../engine/party';
import { inScope } from '../../../engine/request';
import type { Place, Site } from '../../../engine/site';
import { NOBODY } from '../../../engine/user-set';
import { isWithin } from '../../../model/names';
import type { Owner, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { quote } from '../../../model/values';
import { isLeafType } from '../../../model/vocabulary';
import { Counterparts, type Move } from '../counterparts';
import { type Demands, metalakeOf, type Where } from '../demand';
import type { Objects } from '../differences';
import { Contrast, type Sites } from './contrast';
import { Crowds } from './crowds';
import { withoutDelegatedChanges } from './delegation';
import { demandLifting, restrictionsLeft } from './escapes';
import { demandGains, essential, type Gain, hasFull } from './gains';
import { demandUndenying, deniesLifted, grantsGained } from './grants';
import { columnsByName, columnSuccessions, leafSuccessions, readsOtherColumns, type Succession } from './names';
import { viewsOpened } from './opened-views';
import { type Pair, Pairs, siteAt } from './pairs';
import { allowsGained, grantsOver, ownersGained, unmatched } from './relocation';
import { reviewsMade } from './reviews';
import { outcomesGained } from './sites';
import { Suspects } from './suspects';
import { type Unshown, ViewContrast } from './views';

const REUSING = 'reuse a name that was under the restriction';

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
  private readonly before: State;
  private readonly crowds: Crowds;
  private readonly contrast: Contrast;
  private readonly pairs: Pairs;
  private readonly suspects: Suspects;
  private readonly granted: ReadonlyMap<string | undefined, readonly Gain[]>;
  /** A user is enabled or a denying grant is lifted, which can show in the outcome on any object. */
  private readonly isUnsettled: boolean;
  /** The write without its changes to delegated tags. */
  private readonly counterparts: Counterparts;

  constructor(
    private readonly write: Counterparts,
    private readonly at: number,
    private readonly demands: Demands,
  ) {
    const [before, after] = [write.before, withoutDelegatedChanges(write)];
    this.before = before;
    this.counterparts = after === write.after ? write : new Counterparts(before, after);
    this.crowds = new Crowds(before, after);
    this.contrast = new Contrast(this.crowds, at);
    this.pairs = new Pairs(this.counterparts);
    this.suspects = new Suspects(before, after, this.crowds);
    this.granted = grantsGained(write, this.crowds, demands);
    restrictionsLeft(before, after, this.crowds, demands);
    this.isUnsettled = deniesLifted(write, this.crowds, demands) || this.crowds.woken !== NOBODY;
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
    for (const move of moves) yield this.move(move);
    const written = new ViewContrast(this.write, this.crowds);
    for (const succession of leafSuccessions(this.write)) yield this.succession(succession, written);
    reviewsMade(this.write, this.demands);
    this.unshow(yield* new ViewContrast(this.counterparts, this.crowds).all());
    // If nothing has widened by the rules, then no source is less restricted than it was.
    if (this.demands.all.length === 0 || this.covers(on)) return;
    for (const name of yield* viewsOpened(this.counterparts, this.at))
      this.demands.add('MANAGE_GRANTS', { type: 'VIEW', name }, 'let someone gain SELECT_VIEW');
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

  private compare(pair: Pair, sites: Sites, known: readonly Gain[], isFull: boolean, hasMoved = false): Gain[] {
    const [was, is] = [pair.old.columns, pair.now.columns];
    const shifts = this.contrast.of(sites, this.pairs.columnsOf(pair));
    const lifted = shifts.flatMap((shift) => shift.lifted);
    for (const policy of lifted) demandLifting(this.demands, this.before, policy);
    const gains = essential([...known, ...shifts.flatMap((shift) => shift.gains), ...this.renamedColumns(pair, sites)]);
    // Access that no allow explains comes from a restriction that goes, a user who is enabled, other columns or a move.
    if (isFull || hasFull(gains) || !(this.isUnsettled || was !== is || lifted.length > 0 || hasMoved)) return gains;
    return essential([...gains, ...this.outcomes(pair, sites)]);
  }

  private outcomes({ old, now }: Pick<Pair, 'old' | 'now'>, sites: Sites): Gain[] {
    const sides = [
      { site: sites[0], columns: old.columns },
      { site: sites[1], columns: now.columns },
    ] as const;
    return outcomesGained(now.type, ...sides, this.crowds, this.at);
  }

  /** Demands what the names that columns take would lift, and answers with what they would give. */
  private renamedColumns({ old, now }: Pair, sites: Sites): Gain[] {
    const { demands, before } = this;
    if (old.columns === now.columns) return [];
    for (const { policy } of sites[0].matches.filters) {
      if (readsOtherColumns(policy, old.columns, now.columns))
        demandLifting(demands, before, policy, 'give another column a name that is used by the row filter');
    }
    // A delegated tag that the write puts on a column counts here, since it can keep a restriction on the name.
    const { columns } = findObject(this.write.after, now.fullName ?? '')?.object ?? now;
    const successions = columnSuccessions(old.columns, columns);
    const shifts = successions.length > 0 ? this.contrast.of(sites, successions) : [];
    for (const policy of shifts.flatMap(({ lifted }) => lifted)) demandLifting(demands, before, policy, REUSING);
    return shifts.flatMap(({ gains }) => gains);
  }

  /** A renamed leaf is compared with itself, under all that stands above it on either side. */
  private move({ old, now }: Move): void {
    const { before, after } = this.counterparts;
    const sites = [siteAt(before, old.fullName, old), siteAt(after, now.fullName, now)] as const;
    const [was, is] = [grantsOver(before, old.fullName), grantsOver(after, now.fullName)];
    for (const rule of unmatched(was, is)) if (rule.effect === 'DENY') demandUndenying(this.demands, before, rule);
    const known = [...allowsGained(now.type, was, is, this.contrast), ...ownersGained(sites, this.contrast)];
    const gains = this.compare({ old, now, existed: true }, sites, known, false, true);
    demandGains(this.demands, { type: old.type, name: old.fullName }, gains);
  }

  private succession(succession: Succession, views: ViewContrast): void {
    const { demands, contrast } = this;
    const { before, after } = this.write;
    const { old, now, isRenamed } = succession;
    const sites = [siteAt(before, old.fullName, old), siteAt(after, now.fullName, now)] as const;
    const [was, is] = [grantsOver(before, old.fullName), grantsOver(after, now.fullName)];
    // A rule that the former holder came under by moving to another schema never stood on the name.
    const guardedName = (place?: string): boolean => place === old.fullName || inScope(place, now.fullName);
    const shifts = contrast.of(sites, columnsByName(succession, before));
    for (const policy of shifts.flatMap(({ lifted }) => lifted))
      if (guardedName(policy.scope)) demandLifting(demands, before, policy, REUSING);
    for (const rule of unmatched(was, is))
      if (rule.effect === 'DENY' && guardedName(rule.fullName)) demandUndenying(demands, before, rule);
    this.unshow(views.between(old, now));
    if (!isRenamed) return;
    const gains = [
      ...allowsGained(now.type, was, is, contrast),
      ...ownersGained(sites, contrast),
      ...shifts.flatMap((shift) => shift.gains),
      ...this.outcomes(succession, sites),
    ];
    demandGains(demands, { type: old.type, name: old.fullName }, essential(gains));
  }

  private unshow(unshown: readonly Unshown[]): void {
    for (const { policy, view } of unshown)
      demandLifting(this.demands, this.before, policy, `free the view ${quote(view)} from the restriction`);
  }
}
