import { engineOf, Level, NOBODY, subjectsOfOwners, sameAttributes, type Task } from '../../../engine';
import { isWithin } from '../../../model/names';
import type { Owner } from '../../../model/state';
import { isLeafType } from '../../../model/vocabulary';
import { ObjectDiff } from '../object-diff';
import { type Demands, metalakeOf, type Where } from '../demand';
import { AttributeDiff } from './attributes';
import { PrincipalDiff } from './principal-diff';
import { withoutDelegatedChanges } from './delegation';
import { restrictionsLeft } from './lifting';
import { demandGains, essential, type Gain, hasFull, OWNING } from './gains';
import { deniesLifted, grantsGained } from './grants';
import { ObjectComparison } from './object-comparison';
import { reusedLeafNames } from './names';
import { viewsOpened } from './opened-views';
import { ObjectPairs } from './pairs';
import { reviewsMade } from './reviews';
import { CandidatePolicies } from './candidate-policies';
import { ViewDiff } from './views';

/** The metalake, a catalog or a schema, before and after the write. */
interface ParentPair {
  readonly name?: string;
  /** If it is covered, `isSame` counts only what restrictions look at. */
  readonly level: Level;
  /** Where rights on a new child are checked. */
  readonly on: Where;
  /** The gains through grants and owners here and above. */
  readonly gains: readonly Gain[];
  /** `MANAGE_GRANTS` is demanded here or above and denied nowhere below, so below only restrictions can ask for more. */
  readonly isCovered: boolean;
}

/** Walks the two trees side by side, and compares once for each pair of contexts. */
export class WideningCheck {
  private readonly principalDiff: PrincipalDiff;
  private readonly pairs: ObjectPairs;
  private readonly candidates: CandidatePolicies;
  private readonly granted: ReadonlyMap<string | undefined, readonly Gain[]>;
  private readonly comparison: ObjectComparison;
  /** The write without its changes to delegated tags. */
  private readonly diff: ObjectDiff;

  constructor(
    private readonly write: ObjectDiff,
    private readonly at: number,
    private readonly demands: Demands,
  ) {
    const [before, after] = [write.before, withoutDelegatedChanges(write)];
    this.diff = after === write.after ? write : new ObjectDiff(before, after);
    this.principalDiff = new PrincipalDiff(before, after, at);
    this.pairs = new ObjectPairs(this.diff);
    const attributeDiff = new AttributeDiff(before, after, this.principalDiff);
    this.candidates = new CandidatePolicies(before, after, this.principalDiff, attributeDiff);
    this.granted = grantsGained(write, this.principalDiff, demands);
    restrictionsLeft(before, after, this.principalDiff, demands);
    attributeDiff.demandScopes(demands);
    const affectsAnyObject =
      deniesLifted(write, this.principalDiff, demands) || this.principalDiff.newlyEnabled !== NOBODY;
    this.comparison = new ObjectComparison(write, this.diff, this.principalDiff, at, affectsAnyObject, demands);
  }

  *run(): Task<void> {
    const { before, after, moves } = this.diff;
    const on = metalakeOf(before);
    const gains = essential([...this.owned(before.owners, after.owners), ...(this.granted.get(undefined) ?? [])]);
    demandGains(this.demands, on, gains);
    if (this.covers(on)) return;
    yield* this.level({ level: Level.top(before, after), on, gains, isCovered: false });
    for (const move of moves) yield this.comparison.move(move);
    for (const reuse of reusedLeafNames(this.write)) yield this.comparison.reuse(reuse);
    reviewsMade(this.write, this.demands);
    this.comparison.demandForLost(yield* new ViewDiff(this.diff, this.principalDiff).all());
    // If nothing has widened by the rules, then no source is less restricted than it was.
    if (this.demands.all.length === 0 || this.covers(on)) return;
    for (const name of yield* viewsOpened(this.diff, this.at))
      this.demands.add('MANAGE_GRANTS', { type: 'VIEW', name }, 'let someone gain permission to read views');
  }

  private *level(above: ParentPair): Task<void> {
    const { principalDiff, candidates, comparison } = this;
    const { level } = above;
    const isQuiet = above.isCovered
      ? !candidates.anyRestrict
      : principalDiff.old === principalDiff.now &&
        this.granted.size === 0 &&
        above.gains.length === 0 &&
        !comparison.affectsAnyObject;
    for (const pair of this.pairs.below(above.name, level)) {
      const { old, now, existed } = pair;
      const name = now.fullName;
      const nearest = name ?? above.name ?? '';
      const isUntouched = level.isSame && old === now;
      if (isUntouched && isQuiet && (above.isCovered || !candidates.reaches(nearest))) continue;

      const on = existed && name !== undefined ? { type: old.type, name } : above.on;
      const granted = name === undefined ? [] : (this.granted.get(name) ?? []);
      const gains = essential([...above.gains, ...this.owned(old.owners, now.owners), ...granted]);
      const isFull = above.isCovered || hasFull(gains);
      const isClear =
        isUntouched &&
        (isFull || !comparison.affectsAnyObject) &&
        !candidates.mayMatch(nearest, level.after.node.assignments, now, isFull);
      const all = isClear ? gains : comparison.compare(pair, level.contextsOf(old, now), gains, isFull);
      if (!above.isCovered) demandGains(this.demands, on, all);
      yield;
      if (isLeafType(now.type)) continue;
      const isCovered = above.isCovered || this.covers(on);
      const addsSame = sameAttributes(old, now) || (isCovered && level.isSame && candidates.restrictAlike(old, now));
      yield* this.level({ name, level: level.below(old, now, addsSame), on, gains, isCovered });
    }
  }

  private covers(on: Where): boolean {
    const isDeniedBelow = engineOf(this.write.before).root.policyIndex.managingDenied.some(
      (place) => on.type === 'METALAKE' || (place !== on.name && isWithin(place, on.name)),
    );
    return !isDeniedBelow && this.demands.has({ privilege: 'MANAGE_GRANTS', on });
  }

  private owned(was: readonly Owner[], is: readonly Owner[]): Gain[] {
    const { old, now } = this.principalDiff;
    if (is.length === 0 || (was === is && old === now)) return [];
    const isGained = this.principalDiff.anyEnter(old.members(subjectsOfOwners(was)), now.members(subjectsOfOwners(is)));
    return isGained ? [OWNING] : [];
  }
}
