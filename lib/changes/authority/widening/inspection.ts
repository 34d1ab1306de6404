import { inScope } from '../../../engine';
import { findObject } from '../../../model/tree';
import { quote } from '../../../model/values';
import type { Counterparts, Move } from '../counterparts';
import type { Demands } from '../demand';
import { Contrast, type Sites } from './contrast';
import type { Crowds } from './crowds';
import { demandLifting } from './escapes';
import { demandGains, essential, type Gain, hasFull } from './gains';
import { demandUndenying } from './grants';
import { columnsByName, columnSuccessions, readsOtherColumns, type Succession } from './names';
import { columnsOf, type Pair, siteAt } from './pairs';
import { allowsGained, grantsOver, ownersGained, unmatched } from './relocation';
import { outcomesGained } from './sites';
import { type Unshown, ViewContrast } from './views';

const REUSING = 'reuse a name that was under the restriction';

/** Compares one object with what it was, or with what had its name. */
export class Inspection {
  private readonly contrast: Contrast;
  private readonly writtenViews: ViewContrast;

  constructor(
    private readonly write: Counterparts,
    /** The write without its changes to delegated tags. */
    private readonly counterparts: Counterparts,
    private readonly crowds: Crowds,
    private readonly at: number,
    /** A user is enabled or a denying grant is lifted, which can show in the outcome on any object. */
    readonly isUnsettled: boolean,
    private readonly demands: Demands,
  ) {
    this.contrast = new Contrast(crowds, at);
    this.writtenViews = new ViewContrast(write, crowds);
  }

  /** Demands what is lifted, and answers with all that is gained. `isFull`: no more gains could add a demand. */
  compare(pair: Pair, sites: Sites, known: readonly Gain[], isFull: boolean, hasMoved = false): Gain[] {
    const [was, is] = [pair.old.columns, pair.now.columns];
    const shifts = this.contrast.of(sites, columnsOf(pair, this.write.before));
    const lifted = shifts.flatMap((shift) => shift.lifted);
    for (const policy of lifted) demandLifting(this.demands, this.write.before, policy);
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
    const { demands } = this;
    const { before } = this.write;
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
  move({ old, now }: Move): void {
    const { before, after } = this.counterparts;
    const sites = [siteAt(before, old.fullName, old), siteAt(after, now.fullName, now)] as const;
    const [was, is] = [grantsOver(before, old.fullName), grantsOver(after, now.fullName)];
    for (const rule of unmatched(was, is)) if (rule.effect === 'DENY') demandUndenying(this.demands, before, rule);
    const known = [...allowsGained(now.type, was, is, this.contrast), ...ownersGained(sites, this.contrast)];
    const gains = this.compare({ old, now, existed: true }, sites, known, false, true);
    demandGains(this.demands, { type: old.type, name: old.fullName }, gains);
  }

  succession(succession: Succession): void {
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
    this.unshow(this.writtenViews.between(old, now));
    if (!isRenamed) return;
    const gains = [
      ...allowsGained(now.type, was, is, contrast),
      ...ownersGained(sites, contrast),
      ...shifts.flatMap((shift) => shift.gains),
      ...this.outcomes(succession, sites),
    ];
    demandGains(demands, { type: old.type, name: old.fullName }, essential(gains));
  }

  unshow(unshown: readonly Unshown[]): void {
    for (const { policy, view } of unshown)
      demandLifting(this.demands, this.write.before, policy, `free the view ${quote(view)} from the restriction`);
  }
}
