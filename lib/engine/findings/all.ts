import type { State } from '../../model/state';
import type { Task } from '../task';
import type { Finding } from './finding';
import { problems } from './problems';
import { redundancies } from './redundant';

/** Errors, then warnings, then redundant rules. */
export function* allFindings(state: State, at: number): Task<Finding[]> {
  return [...(yield* problems(state, at)), ...(yield* redundancies(state, at))];
}
