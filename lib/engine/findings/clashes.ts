import { remember } from '../../model/maps';
import type { Action } from '../../model/vocabulary';
import type { GrantRule } from '../grants';
import { Match, partsOf } from '../match';
import type { Crowd } from '../party';
import type { Rule } from '../rulebook';
import type { Task } from '../task';
import { both, either, type UserSet } from '../user-set';
import type { FindingKind } from './finding';
import type { Ledger } from './ledger';

type Side = Match | GrantRule;

/** Some objects, and those who are hit there if both sides take them in. */
interface Spot {
  readonly among: UserSet;
  readonly objects: number[];
}

/**
 * The places where two rules meet, for one kind of finding and one action. They are noted by bloc while the objects go
 * by, and traced to single policies only at the end, since that takes far fewer steps.
 */
export class Clashes {
  private readonly spots = new Map<Side, Map<Side, Spot[]>>();

  constructor(
    private readonly kind: FindingKind,
    private readonly action: Action,
  ) {}

  /** For a rule that causes the finding alone, `one` and `other` are the same. */
  note(one: Side, other: Side, among: UserSet, objects: readonly number[]): void {
    if (!among) return;
    const byOther = remember(this.spots, one, () => new Map<Side, Spot[]>());
    const spots = remember(byOther, other, (): Spot[] => []);
    const last = spots[spots.length - 1];
    if (last?.among === among) for (const object of objects) last.objects.push(object);
    else spots.push({ among, objects: objects.slice() });
  }

  *enterIn(ledger: Ledger, crowd: Crowd): Task<void> {
    for (const [one, byOther] of this.spots) {
      for (const [other, spots] of byOther) {
        const anywhere = spots.map(({ among }) => among).reduce(either);
        const everywhere = spots.map(({ among }) => among).reduce(both);
        const all = objectsOf(spots);
        for (const [rules, takenIn] of causesIn(one, other, crowd)) {
          const users = both(takenIn, anywhere);
          if (!users) continue;
          const isWhole = spots.length === 1 || both(takenIn, everywhere);
          const objects = isWhole ? all : objectsOf(spots.filter(({ among }) => both(takenIn, among)));
          ledger.add(this.kind, rules, { users, objects, action: this.action });
          yield;
        }
      }
    }
  }
}

function objectsOf(spots: readonly Spot[]): number[] {
  const all: number[] = [];
  for (const { objects } of spots) for (const object of objects) all.push(object);
  return all;
}

/** Each rule of one side with each of the other, and those whom both take in. */
function causesIn(one: Side, other: Side, crowd: Crowd): [Rule[], UserSet][] {
  const rulesOf = (side: Side): [Rule, UserSet][] =>
    side instanceof Match
      ? partsOf(side).map((part) => [part.policy, crowd.reach(part)])
      : [[side, crowd.members(side.holders, 'held')]];
  if (one === other) return rulesOf(one).map(([rule, users]) => [[rule], users]);
  const others = rulesOf(other);
  return rulesOf(one).flatMap(([rule, users]) =>
    others.map(([rival, opposed]): [Rule[], UserSet] => [[rule, rival], both(users, opposed)]),
  );
}
