import { byText } from '../model/names';
import type { State, SystemPolicy } from '../model/state';
import { hasColumns, type ObjectType, readActionOf } from '../model/vocabulary';
import { type Cohort, columnsOfKind, kindsOf, namesOf } from './cohort';
import { type Engine, engineOf } from './engine';
import { lists } from './judge';
import type { Matches } from './match';
import { fits } from './request';
import type { Task } from './support';

/** Whether a policy that matches an object of this type has a say in any decision on it. */
export function bearsOn(policy: SystemPolicy, type: ObjectType): boolean {
  if (policy.type === 'system_row_filter') return hasColumns(type);
  return policy.type === 'system_access_control' && policy.actions.some((action) => fits(action, { type }));
}

/** The same for a policy that matches a column of a leaf of this type. */
export function bearsOnColumn(policy: SystemPolicy, leaf: ObjectType): boolean {
  if (policy.type !== 'system_access_control') return policy.type === 'system_column_mask';
  const read = readActionOf(leaf);
  return read !== undefined && lists(policy, read);
}

/** Nothing, for a scope that does not exist yet. */
export function cohortsInScope(engine: Engine, scope: string | undefined): Iterable<Cohort> {
  if (scope === undefined) return engine.cohorts();
  const top = engine.locate(scope);
  return top ? engine.cohorts(top) : [];
}

/** The full names of what an enabled policy matches and has a say on. Columns of a leaf that is listed are left out. */
export function* coverageOf(state: State, policyName: string): Task<string[]> {
  const engine = engineOf(state);
  const policy = state.policies.byName.get(policyName);
  if (!policy?.enabled || policy.type === 'custom') return [];

  const speaker = engine.root.rulebook.speakerOf(policy);
  const isIn = ({ all }: Matches): boolean => all.some((match) => match.policy === speaker);
  const found: string[] = [];
  for (const cohort of cohortsInScope(engine, policy.scope)) {
    const { type, blocs } = cohort.site;
    if (isIn(blocs) && bearsOn(policy, type)) for (const name of namesOf(cohort)) found.push(name);
    else if (bearsOnColumn(policy, type)) {
      for (const kind of kindsOf(cohort))
        if (isIn(kind.blocs)) for (const name of columnsOfKind(cohort, kind)) found.push(name);
    }
    yield;
  }
  return found.sort(byText);
}
