import { byText, columnName } from '../model/names';
import type { DataObject, State, SystemPolicy } from '../model/state';
import { hasColumns, readActionOf } from '../model/vocabulary';
import { type Cohort, type Engine, engineOf } from './engine';
import { lists } from './judge';
import { fits } from './request';
import { Site } from './site';
import { append, type Task } from './support';

/** Whether a policy that matches this site has a say in any decision on it. */
export function bearsOn(policy: SystemPolicy, site: Site): boolean {
  if (policy.type === 'system_row_filter') return hasColumns(site.type);
  if (policy.type === 'system_column_mask') return site.type === 'COLUMN';
  if (site.type !== 'COLUMN') return policy.actions.some((action) => fits(action, site));
  const read = site.parent instanceof Site ? readActionOf(site.parent.type) : undefined;
  return read !== undefined && lists(policy, read);
}

/** The sites of a leaf's columns. A table or view that lists none is judged by one untagged column. */
export function columnSites(site: Site, { columns }: DataObject): Site[] {
  if (!hasColumns(site.type)) return [];
  return columns.length > 0 ? columns.map(({ tags }) => site.column(tags)) : [site.column()];
}

/** A cohort's own site and those of its columns, each with a way to name what stands on it. */
export function sitesOf({ site, objects }: Cohort): Map<Site, (() => string)[]> {
  const sites = new Map([
    [
      site,
      objects.map(
        ({ fullName }) =>
          () =>
            fullName,
      ),
    ],
  ]);
  for (const object of objects) {
    columnSites(site, object).forEach((columnSite, at) => {
      const column = object.columns[at];
      if (columnSite.matches.all.length === 0) return;
      append(sites, columnSite, () => (column ? columnName(object.fullName, column.name) : object.fullName));
    });
  }
  return sites;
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
  if (!policy || policy.type === 'custom') return [];

  const found: string[] = [];
  for (const cohort of cohortsInScope(engine, policy.scope)) {
    for (const [site, names] of sitesOf(cohort)) {
      if (!site.matches.all.some((match) => match.policy === policy) || !bearsOn(policy, site)) continue;
      for (const name of names) found.push(name());
      if (site === cohort.site) break;
    }
    yield;
  }
  return found.sort(byText);
}
