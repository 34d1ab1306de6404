/** The second check: where a write widens access. It reads rules, so that access which would wake up later counts. */
import type { Task } from '../../../engine';
import type { State } from '../../../model/state';
import { Counterparts } from '../counterparts';
import { type Demand, Demands } from '../demand';
import { foreseen } from '../origins';
import { withArrivals } from './arrivals';
import { safeguardsLifted } from './safeguards';
import { Survey } from './survey';

export function* wideningOf(before: State, after: State, at: number): Task<Demand[]> {
  const demands = new Demands();
  const write = new Counterparts(before, after);
  safeguardsLifted(write, demands);
  for (const states of [[before, after] as const, ...foreseen(write)])
    yield* new Survey(new Counterparts(...withArrivals(...states)), at, demands).run();
  return demands.all;
}
