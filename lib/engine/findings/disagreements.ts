import { append, remember } from '../../model/maps';
import type { SystemPolicy } from '../../model/state';
import type { Action } from '../../model/vocabulary';
import type { Evaluator } from '../evaluator';
import type { Task } from '../task';
import { both, either, minus, NOBODY, type UserSet } from '../user-set';
import type { PolicyResult } from '../policy-result';
import type { FindingKind } from './finding';
import type { FindingHit, FindingCollector } from './collector';

/** Some objects, and the users whose filters or masks disagree on them. */
interface Occurrence {
  readonly action: Action;
  readonly users: UserSet;
  readonly objects: number[];
}

/** The index of the first set that holds one of these users. Each set must include the one before it. */
function firstWith(growing: readonly UserSet[], users: UserSet): number {
  let [low, high] = [0, growing.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (both(growing[middle] ?? NOBODY, users)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Gathers the filters, or the masks, that disagree into sets. Two policies are in one set if both stand for a user whose
 * read of an object fails for that reason, or if a chain of such pairs links them. No step visits the pairs.
 */
export class Disagreements {
  private readonly occurrences = new Map<readonly PolicyResult[], Occurrence[]>();
  /** A union-find forest. Each tree is one set, and a root is its own parent. */
  private readonly parents = new Map<SystemPolicy, SystemPolicy>();

  constructor(private readonly kind: FindingKind) {}

  note(results: readonly PolicyResult[], action: Action, users: UserSet, objects: readonly number[]): void {
    const known = remember(this.occurrences, results, (): Occurrence[] => []);
    const last = known.at(-1);
    if (last?.users === users && last.action === action) last.objects.push(...objects);
    else known.push({ action, users, objects: [...objects] });
  }

  *reportTo(collector: FindingCollector, evaluator: Evaluator): Task<void> {
    const found = new Map<SystemPolicy, FindingHit[]>();
    for (const [results, occurrences] of this.occurrences) {
      const sets = this.link(evaluator.perPolicy(results), occurrences.map(({ users }) => users).reduce(either));
      for (const [root, under] of sets) {
        append(found, root, { users: under });
        for (const { action, users, objects } of occurrences)
          if (sets.size === 1 || both(users, under)) append(found, root, { action, objects });
        yield;
      }
    }
    const members = new Map<SystemPolicy, SystemPolicy[]>();
    for (const policy of this.parents.keys()) append(members, this.rootOf(policy), policy);
    for (const policies of members.values()) {
      collector.addAll(
        this.kind,
        policies,
        policies.flatMap((policy) => found.get(policy) ?? []),
      );
      yield;
    }
  }

  /** Joins the sets of the policies that share one of these users. Gives the users under each set, by its root. */
  private link(results: readonly PolicyResult[], among: UserSet): Map<SystemPolicy, UserSet> {
    const sets = new Map<SystemPolicy, UserSet>();
    /** For each result, the users under it or an earlier one. */
    const seen: UserSet[] = [];
    for (const { policy, effectiveUsers } of results) {
      const [users, earlier] = [both(effectiveUsers, among), seen.at(-1) ?? NOBODY];
      seen.push(either(earlier, users));
      if (!users) continue;
      const root = this.rootOf(policy);
      let under = sets.get(root) ?? NOBODY;
      for (let shared = minus(both(users, earlier), under); shared; shared = minus(shared, under)) {
        const other = this.rootOf(results[firstWith(seen, shared)]?.policy ?? policy);
        under = either(under, sets.get(other) ?? NOBODY);
        sets.delete(other);
        this.parents.set(other, root);
      }
      sets.set(root, either(under, users));
    }
    return sets;
  }

  private rootOf(policy: SystemPolicy): SystemPolicy {
    let at = policy;
    for (let parent = remember(this.parents, at, () => at); parent !== at; parent = this.parents.get(at) ?? at) {
      const above = this.parents.get(parent) ?? parent;
      this.parents.set(at, above);
      at = above;
    }
    return at;
  }
}
