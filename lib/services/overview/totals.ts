/** How much a metalake holds, and how much of it is tagged. */
import { z } from 'zod';
import { engineOf, type Task } from '../../engine';
import type { State } from '../../model/state';
import { isLeafType } from '../../model/vocabulary';
import { shared } from '../cache';
import { byName, pageNumber, paged } from '../paging';
import { objectRef, type Ref } from '../refs';
import { view } from '../view';

export interface Coverage {
  leaves: number;
  /** Leaves with a tag of their own or an inherited one. */
  tagged: number;
  /** Leaves with a tag of their own. */
  own: number;
}

/** The catalogs with the most untagged leaves come first. */
export function* coverageByCatalog(state: State): Task<(Ref & Coverage)[]> {
  const engine = engineOf(state);
  const all = [];
  for (const catalog of state.catalogs.values()) {
    const coverage = { ...objectRef(catalog), leaves: 0, tagged: 0, own: 0 };
    for (const { context, objects } of engine.classes(engine.locate(catalog.fullName))) {
      if (!isLeafType(context.type)) continue;
      coverage.leaves += objects.length;
      if (context.assignments.length > 0) coverage.tagged += objects.length;
      if (context.own.tags.length > 0) coverage.own += objects.length;
      yield;
    }
    all.push(coverage);
  }
  return all.sort((a, b) => b.leaves - b.tagged - (a.leaves - a.tagged) || byName(a, b));
}

export const sharedCoverage = shared(coverageByCatalog);

export function sumOf(catalogs: readonly Coverage[]): Coverage {
  const sum = (field: keyof Coverage): number => catalogs.reduce((total, catalog) => total + catalog[field], 0);
  return { leaves: sum('leaves'), tagged: sum('tagged'), own: sum('own') };
}

export const totals = view('members', z.object({}), async ({ viewer, state, now }) => ({
  ...sumOf(await sharedCoverage(state, now)),
  catalogs: state.catalogs.size,
  users: viewer.knows.user ? state.users.byId.size : undefined,
  groups: viewer.knows.group ? state.groups.byId.size : undefined,
  roles: viewer.knows.role ? state.roles.byId.size : undefined,
  tags: state.tags.byId.size,
  policies: state.policies.byId.size,
  enabled: [...state.policies.byId.values()].filter(({ enabled }) => enabled).length,
}));

export const tagCoverage = view('members', z.object({ page: pageNumber }), async ({ state, now }, { page }) =>
  paged(await sharedCoverage(state, now), page, 8),
);
