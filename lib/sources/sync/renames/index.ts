import { apply } from '../../../changes/apply';
import { renameChanges } from '../../../changes/renaming';
import type { Task } from '../../../engine';
import type { State } from '../../../model/state';
import type { Pass } from '../pass';
import { followColumns, followLeaves } from './ids';
import { respellColumns, respellLeaves, respellSchemas } from './letter-case';
import { followSchemas } from './schemas';
import type { Restructuring } from './restructuring';
import { retypeViews } from './types';

const STEPS = [respellSchemas, followSchemas, respellLeaves, followLeaves, respellColumns, followColumns, retypeViews];

/**
 * Follows the database's letter case and ids, outermost first, and makes views of the tables that are views. Each step
 * that changes something has the sources read anew. It returns the reading of the state that the changes leave.
 */
export function* restructure(start: State, steps: Restructuring, read: (state: State) => Task<Pass>): Task<Pass> {
  const { changes, renames } = steps;
  let pass = yield* read(start);
  for (const find of STEPS) {
    const [{ state }, made] = [pass.run, changes.length];
    yield* find(state, pass.tree, steps);
    for (const change of renameChanges(state, renames.splice(0))) changes.push(change);
    if (changes.length > made) pass = yield* read(apply(state, changes.slice(made)));
  }
  return pass;
}
