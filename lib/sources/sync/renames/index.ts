import { apply } from '../../../changes/apply';
import type { Task } from '../../../engine';
import type { State } from '../../../model/state';
import type { Pass } from '../pass';
import { followColumns, followLeaves } from './ids';
import { respellColumns, respellLeaves, respellSchemas } from './letter-case';
import { followSchemas } from './schemas';
import { Restructuring } from './restructuring';
import { retypeViews } from './types';

const STEPS = [respellSchemas, followSchemas, respellLeaves, followLeaves, respellColumns, followColumns, retypeViews];

/**
 * Follows the database's letter case and ids, outermost first, and makes views of the tables that are views. Each step
 * that changes something has the sources read anew. `pass` is the reading of the state that the changes leave.
 */
export function* restructured(state: State, read: (state: State) => Task<Pass>): Task<Restructuring & { pass: Pass }> {
  const steps: Restructuring[] = [];
  let pass = yield* read(state);
  for (const find of STEPS) {
    const step = new Restructuring();
    yield* find(pass.run.state, pass.tree, step);
    steps.push(step);
    if (step.changes.length > 0) pass = yield* read(apply(pass.run.state, step.changes));
  }
  return {
    pass,
    changes: steps.flatMap(({ changes }) => changes),
    notes: steps.flatMap(({ notes }) => notes),
    successions: steps.flatMap(({ successions }) => successions),
  };
}
