import { z } from 'zod';
import { overseesIn } from '../../changes/visibility';
import {
  type ColumnClass,
  engineOf,
  columnClassesOf,
  ObjectEvaluator,
  sizeOf,
  sortInSteps,
  type Task,
} from '../../engine';
import { byText, columnName } from '../../model/names';
import type { State } from '../../model/state';
import { DAY_MS } from '../../model/time';
import { isLeafType } from '../../model/vocabulary';
import { byName, mapPage, pageNumber, paged } from '../paging';
import { policyRow } from '../catalog/policies';
import { objectRef, type Ref } from '../refs';
import { shared } from '../cache';
import { view } from '../view';

const EXPIRY_DAYS = 30;
const ROWS = 6;
const onePage = z.object({ page: pageNumber });

interface Coverage extends Ref {
  leaves: number;
  /** Leaves with a tag of their own or an inherited one. */
  tagged: number;
  /** Leaves with a tag of their own. */
  own: number;
}

const coverageOf = shared(function* (state): Task<Coverage[]> {
  const engine = engineOf(state);
  const all: Coverage[] = [];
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
  return all.sort(byName);
});

export const totals = view('members', z.object({}), async ({ viewer, state, now }) => {
  const catalogs = await coverageOf(state, now);
  const sum = (field: 'leaves' | 'tagged'): number => catalogs.reduce((total, catalog) => total + catalog[field], 0);
  return {
    catalogs: catalogs.length,
    leaves: sum('leaves'),
    tagged: sum('tagged'),
    users: viewer.knows.user ? state.users.byId.size : undefined,
    groups: viewer.knows.group ? state.groups.byId.size : undefined,
    roles: viewer.knows.role ? state.roles.byId.size : undefined,
    tags: state.tags.byId.size,
    policies: state.policies.byId.size,
  };
});

export const tagCoverage = view('members', onePage, async ({ state, now }, { page }) =>
  paged(await coverageOf(state, now), page, 8),
);

export const expiring = view('members', onePage, ({ state, now }, { page }) => {
  const soon = engineOf(state)
    .root.policyIndex.policies.flatMap((policy) =>
      policy.validUntil === undefined ? [] : [{ policy, left: policy.validUntil - now }],
    )
    .filter(({ left }) => left > 0 && left <= EXPIRY_DAYS * DAY_MS)
    .sort((a, b) => a.left - b.left);
  return mapPage(paged(soon, page, 3), ({ policy, left }) => ({
    ...policyRow(state, policy, now),
    days: Math.ceil(left / DAY_MS),
  }));
});

interface Exposure {
  readonly name: string;
  readonly people: number;
}

/** A column is sensitive when a mask is bound to one of its own tags, or it has one and a mask or deny matches it. */
const exposuresOf = shared(function* (state: State, now): Task<Exposure[]> {
  const engine = engineOf(state);
  const masks = engine.root.policyIndex.policies.filter(({ type }) => type === 'system_column_mask');
  const maskedTags = new Set(masks.flatMap(({ bindings }) => bindings.map(({ tag }) => tag)));
  const evaluator = new ObjectEvaluator(engine, engine.people, now);
  const exposures: Exposure[] = [];
  for (const resourceClass of engine.classes()) {
    const { context, objects } = resourceClass;
    const isSensitive = ({ tags, policyGroups }: ColumnClass): boolean =>
      tags.length > 0 &&
      (policyGroups.all.length > context.columnClass().policyGroups.all.length ||
        tags.some(({ tag }) => maskedTags.has(tag)));
    for (const object of columnClassesOf(resourceClass).some(isSensitive) ? objects : []) {
      for (const column of object.columns) {
        if (column.tags.length === 0 || !isSensitive(context.columnClass(column.tags))) continue;
        const clear = evaluator.read(context, object).inClear(column);
        if (clear) exposures.push({ name: columnName(object.fullName, column.name), people: sizeOf(clear) });
      }
    }
    yield;
  }
  return yield* sortInSteps(exposures, (a, b) => b.people - a.people || byText(a.name, b.name));
});

export const exposures = view('managers', onePage, async ({ rights, state, now }, { page }) => {
  const oversees = overseesIn(rights, state);
  const overseen = (await exposuresOf(state, now)).filter(({ name }) => oversees(name));
  return paged(overseen, page, ROWS);
});
