import { remember } from '../../model/maps';
import type { Action } from '../../model/vocabulary';
import type { GrantRule } from '../grants';
import { Match, partsOf } from '../match';
import type { Principals } from '../principals';
import type { Rule } from '../policy-index';
import type { Task } from '../task';
import { both, either, type UserSet } from '../user-set';
import type { FindingKind } from './finding';
import type { FindingCollector } from './collector';

type RuleGroup = Match | GrantRule;

/** Some objects, and the users who are affected there if both rules apply to them. */
interface Overlap {
  readonly among: UserSet;
  readonly objects: number[];
}

/**
 * The objects on which two rules overlap, for one kind of finding and one action. Overlaps are recorded by policy
 * group, and traced to single policies only at the end, which takes far fewer steps.
 */
export class RuleOverlaps {
  private readonly overlaps = new Map<RuleGroup, Map<RuleGroup, Overlap[]>>();

  constructor(
    private readonly kind: FindingKind,
    private readonly action: Action,
  ) {}

  /** For a rule that causes the finding alone, `one` and `other` are the same. */
  note(one: RuleGroup, other: RuleGroup, among: UserSet, objects: readonly number[]): void {
    if (!among) return;
    const byOther = remember(this.overlaps, one, () => new Map<RuleGroup, Overlap[]>());
    const overlaps = remember(byOther, other, (): Overlap[] => []);
    const last = overlaps[overlaps.length - 1];
    if (last?.among === among) for (const object of objects) last.objects.push(object);
    else overlaps.push({ among, objects: objects.slice() });
  }

  *reportTo(collector: FindingCollector, principals: Principals): Task<void> {
    for (const [one, byOther] of this.overlaps) {
      for (const [other, overlaps] of byOther) {
        const anywhere = overlaps.map(({ among }) => among).reduce(either);
        const everywhere = overlaps.map(({ among }) => among).reduce(both);
        const all = objectsOf(overlaps);
        for (const [rules, takenIn] of causesIn(one, other, principals)) {
          const users = both(takenIn, anywhere);
          if (!users) continue;
          const isWhole = overlaps.length === 1 || both(takenIn, everywhere);
          const objects = isWhole ? all : objectsOf(overlaps.filter(({ among }) => both(takenIn, among)));
          collector.add(this.kind, rules, { users, objects, action: this.action });
          yield;
        }
      }
    }
  }
}

function objectsOf(overlaps: readonly Overlap[]): number[] {
  const all: number[] = [];
  for (const { objects } of overlaps) for (const object of objects) all.push(object);
  return all;
}

/** Each rule of one group paired with each rule of the other, and the users to whom both apply. */
function causesIn(one: RuleGroup, other: RuleGroup, principals: Principals): [Rule[], UserSet][] {
  const rulesOf = (side: RuleGroup): [Rule, UserSet][] =>
    side instanceof Match
      ? partsOf(side).map((part) => [part.policy, principals.reach(part)])
      : [[side, principals.members(side.holders, 'held')]];
  if (one === other) return rulesOf(one).map(([rule, users]) => [[rule], users]);
  const others = rulesOf(other);
  return rulesOf(one).flatMap(([rule, users]) =>
    others.map(([competitor, opposed]): [Rule[], UserSet] => [[rule, competitor], both(users, opposed)]),
  );
}
