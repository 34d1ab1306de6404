/** The second check: where a write widens access. It compares rules, so access that would only begin later counts too. */
import type { Task } from '../../../engine';
import type { State } from '../../../model/state';
import { ObjectDiff } from '../object-diff';
import { type Demand, Demands } from '../demand';
import { impliedWrites } from '../origins';
import { partsOfFutureMembers, withFutureMembers } from './future-members';
import { safeguardsLifted } from './safeguards';
import { WideningCheck } from './check';

export function* wideningOf(before: State, after: State, at: number): Task<Demand[]> {
  const demands = new Demands();
  const write = new ObjectDiff(before, after);
  safeguardsLifted(write, demands);
  for (const states of [[before, after] as const, ...impliedWrites(write)]) {
    const sides = withFutureMembers(...states);
    partsOfFutureMembers(...sides, demands);
    yield* new WideningCheck(new ObjectDiff(...sides), at, demands).run();
  }
  return demands.all;
}
