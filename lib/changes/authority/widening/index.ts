/** The second check: where a write widens access. It reads rules, so that access which would wake up later counts. */
import { engineOf, type Task } from '../../../engine';
import { Disturbance, sameTraits } from '../../../engine/disturbance';
import { NO_PARTY, withOwners } from '../../../engine/party';
import type { Place, Site } from '../../../engine/site';
import { IdentityCache } from '../../../engine/support';
import { NOBODY } from '../../../engine/user-set';
import type { Owner, State } from '../../../model/state';

import { quote } from '../../../model/values';
import { isLeafType, OWNER } from '../../../model/vocabulary';
import { type Demand, Demands, metalakeOf, nearestIn, type Where } from '../demand';
import type { Objects } from '../differences';
import { Crowds } from './crowds';
import { demandGains, essential, type Gain } from './gains';
import { deniesLifted, grantsGained } from './grants';
import { type Pair, Pairs } from './pairs';
import { safeguardsLifted } from './safeguards';
import { outcomesGained, policiesGained, restrictionsLifted } from './sites';

export function* wideningOf(before: State, after: State, at: number): Task<Demand[]> {
  const demands = new Demands();
  safeguardsLifted(before, after, demands);
  yield* new Survey(before, after, at, demands).run();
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
  /** Whether it passes the same on to its children as before. */
  readonly isSame: boolean;
}

/** Walks the two trees side by side, and compares once for each pair of sites. */
class Survey {
  private readonly crowds: Crowds;
  private readonly pairs: Pairs;
  private readonly disturbance: Disturbance;
  private readonly granted: ReadonlyMap<string | undefined, readonly Gain[]>;
  private readonly byRules = new IdentityCache<readonly Gain[]>();
  private readonly byOutcome = new IdentityCache<readonly Gain[]>();

  constructor(
    private readonly before: State,
    private readonly after: State,
    private readonly at: number,
    private readonly demands: Demands,
  ) {
    this.crowds = new Crowds(before, after);
    this.pairs = new Pairs(before, after);
    this.disturbance = new Disturbance(before, after, at, at);
    this.granted = grantsGained(before, after, this.crowds, demands);
  }

  *run(): Task<void> {
    const { before, after } = this;
    deniesLifted(before, after, this.crowds, this.demands);
    const on = metalakeOf(before);
    const gains = essential([...this.owned(before.owners, after.owners), ...(this.granted.get(undefined) ?? [])]);
    demandGains(this.demands, on, gains);
    const places = [engineOf(before).root, engineOf(after).root] as const;
    yield* this.level({ places, children: [before.catalogs, after.catalogs], on, gains, isSame: true });
  }

  private *level(above: Level): Task<void> {
    for (const pair of this.pairs.below(above.name, ...above.children)) {
      const { old, now, existed } = pair;
      const name = now.fullName;
      if (above.isSame && old === now && !this.disturbance.reaches({ fullName: name ?? above.name ?? '' })) continue;

      const places = [above.places[0].child(old), above.places[1].child(now)] as const;
      const on = existed && name !== undefined ? { type: old.type, name } : above.on;
      const granted = name === undefined ? [] : (this.granted.get(name) ?? []);
      const gains = essential([...above.gains, ...this.owned(old.owners, now.owners), ...granted]);
      demandGains(this.demands, on, essential([...gains, ...this.compare(pair, ...places)]));
      yield;
      if (isLeafType(now.type)) continue;
      const isSame = above.isSame && sameTraits(old, now);
      yield* this.level({ name, places, children: [old.children, now.children], on, gains, isSame });
    }
  }

  private owned(old: readonly Owner[], now: readonly Owner[]): Gain[] {
    if (now.length === 0) return [];
    const [was, is] = [old, now].map((owners) => owners.filter(({ type }) => type === OWNER));
    const { crowds } = this;
    const gained = crowds.entering(
      crowds.old.members(withOwners(NO_PARTY, was ?? [])),
      crowds.now.members(withOwners(NO_PARTY, is ?? [])),
    );
    return gained === NOBODY ? [] : [{ toDo: 'make someone an OWNER' }];
  }

  private compare(pair: Pair, old: Site, now: Site): Gain[] {
    const gains = [...this.rules(old, now)];
    for (const [was, is] of this.pairs.columnsOf(pair)) gains.push(...this.rules(old.column(was), now.column(is)));

    // Only a filter tells apart two leaves of one site that both list columns.
    const [was, is] = [pair.old.columns, pair.now.columns];
    const isAlike = was.length > 0 && is.length > 0 && old.matches.filters.length + now.matches.filters.length === 0;
    const outcomes = (): Gain[] =>
      outcomesGained(pair.now.type, { site: old, columns: was }, { site: now, columns: is }, this.crowds, this.at);
    return [...gains, ...this.byOutcome.get(isAlike ? [old, now] : [old, now, was, is], outcomes)];
  }

  private rules(old: Site, now: Site): readonly Gain[] {
    return this.byRules.get([old, now], () => {
      for (const { name, scope } of restrictionsLifted(old, now, this.crowds, this.at)) {
        this.demands.add('MANAGE_GRANTS', nearestIn(this.before, scope), `lift the restriction ${quote(name)}`);
      }
      return essential(policiesGained(old, now, this.crowds, this.at));
    });
  }
}
