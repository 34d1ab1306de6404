import { z } from 'zod';
import { registryFor } from '../../changes/edits';
import { overseesIn } from '../../changes/visibility';
import {
  actionOn,
  check,
  either,
  engineOf,
  explain,
  fits,
  type Located,
  minus,
  NOBODY,
  numbersIn,
  ObjectEvaluator,
  type Outcome,
  requireObject,
  setOfNumbers,
  sharedEvaluator,
  sizeOf,
  survey,
  type UserSet,
} from '../../engine';
import { normalize } from '../../model/names';
import type { DataObject } from '../../model/state';
import { isLeafType } from '../../model/vocabulary';
import { byName, itsName, mapPage, type Page, pageNumber, type Search, searched, searchText } from '../paging';
import { peopleWith, visibleAttributes, visibleValuesOf } from '../people/attributes';
import { named, objectRef, type Ref } from '../refs';
import { type Brief, briefOf, circumstances, withStatus } from './status';
import { type Context, view } from '../view';

const params = z.object({
  ...circumstances,
  /** By default people, or groups once there are more people than fit a page. */
  by: z.enum(['user', 'group', 'role', 'attribute']).optional(),
  /** Only the people in this group, or with this role. */
  group: z.string().optional(),
  role: z.string().optional(),
  /** The attribute whose values are the rows, by default the first. */
  attribute: z.string().transform(normalize).optional(),
  /** Only the people who have this value of `attribute`. The empty text, which is never a value, stands for having none. */
  value: z.string().transform(normalize).optional(),
  under: z.string().optional(),
  rowSearch: searchText,
  rowPage: pageNumber,
  columnSearch: searchText,
  columnPage: pageNumber,
  columns: z.int().min(1).max(20).default(8),
});
type Params = z.output<typeof params> & Pick<Grid, 'by'>;

const ROWS = 20;

/** Counts people when the column is a leaf; otherwise the objects on which it holds for anyone in the row. */
export interface Tally {
  readonly unit: 'people' | 'objects';
  readonly total: number;
  readonly allowed: number;
  readonly limited: number;
  readonly denied: number;
  readonly conflict: number;
  /** How many of the row's people are allowed on anything there. */
  readonly people: number;
}

/** `null`: the action fits nothing there. */
export type Cell = Brief | Tally | null;

/** A user, group or role, or else a value of the attribute. */
export type RowHead = Ref | { readonly kind: 'value'; readonly name: string };

export interface Grid {
  readonly by: 'user' | 'group' | 'role' | 'attribute';
  /** The one whose values are the rows. Absent if nobody has any. */
  readonly attribute?: string;
  /** Those to choose from, when the rows are values. */
  readonly attributes: readonly string[];
  readonly path: readonly Ref[];
  readonly rows: Page<RowHead & { readonly size: number }>;
  /** `size` counts the objects there that the action fits. */
  readonly columns: Page<Ref & { readonly size: number }>;
  /** By column, then by row. */
  readonly cells: readonly (readonly Cell[])[];
}

type Row = RowHead & { readonly users: UserSet };

const withValue = (context: Context, attribute: string, value: string): UserSet =>
  value === ''
    ? minus(engineOf(context.state).people.all, peopleWith(context, attribute))
    : peopleWith(context, attribute, value);

/** The people who have no value come first, as a filter on the attribute gives them no rows. */
function valueRows(context: Context, attribute: string | undefined, search: Search): Page<Row> {
  if (attribute === undefined) return searched([], String, search, ROWS);
  const values = [...(withValue(context, attribute, '') ? [''] : []), ...visibleValuesOf(context, attribute)];
  return mapPage(searched(values, String, search, ROWS), (name) => ({
    kind: 'value',
    name,
    users: withValue(context, attribute, name),
  }));
}

function rowsOf(context: Context, { by, group, role, attribute, value, rowSearch, rowPage }: Params): Page<Row> {
  const { state } = context;
  const { people } = engineOf(state);
  const search = { q: rowSearch, page: rowPage };
  if (by === 'attribute') return valueRows(context, attribute, search);
  if (by !== 'user') {
    const entities = [...registryFor(state, by).byId.values()].sort(byName);
    return mapPage(searched(entities, itsName, search, ROWS), ({ id, name }) => ({
      kind: by,
      name,
      users: by === 'group' ? people.inGroup(id) : people.holding(id),
    }));
  }
  let shown = people.all;
  if (group !== undefined) shown &= people.inGroup(named(state.groups, 'group', group).id);
  if (role !== undefined) shown &= people.holding(named(state.roles, 'role', role).id);
  if (attribute !== undefined && value !== undefined) shown &= withValue(context, attribute, value);
  const page = searched(people.userIndex.namesIn(shown), String, search, ROWS);
  return mapPage(page, (name) => ({ kind: by, name, users: people.userIndex.setOf([name]) }));
}

/** The first few of a set. That is a far shorter number, and mostly enough to show that two sets meet. */
const firstOf = (users: UserSet): UserSet => setOfNumbers(numbersIn(users).slice(0, 6));

const isSame = (one: Outcome, other: Outcome): boolean =>
  one.rejection === other.rejection && one.allowed === other.allowed && one.limited === other.limited;

async function cellsUnder(
  { rights, state, run }: Context,
  evaluator: ObjectEvaluator,
  asked: Params,
  top: Located,
  rows: readonly Row[],
): Promise<Cell[]> {
  const { activeRoles, action } = asked;
  const isLeaf = isLeafType(top.object.type);
  if (isLeaf && asked.by === 'user') {
    if (action && !fits(action, top.object)) return rows.map(() => null);
    const request = { object: top.object.fullName, action: actionOn(top, action), at: evaluator.at, activeRoles };
    return rows.map(({ name: user }) => {
      const decision = check(state, { ...request, user });
      // Only an explanation tells whether a filter leaves no rows.
      return briefOf(decision.filter === null ? decision : explain(state, { ...request, user }));
    });
  }

  const tallies = rows.map(({ users }) => ({
    users,
    few: firstOf(users),
    counts: { allowed: 0, limited: 0, denied: 0, conflict: 0 },
  }));
  const count = (set: UserSet, { users, few }: (typeof tallies)[number]): number =>
    !set ? 0 : isLeaf ? sizeOf(set & users) : set & few || set & users ? 1 : 0;
  let [objects, anywhere] = [0, NOBODY];
  const add = (outcome: Outcome, times: number): void => {
    objects += times;
    anywhere = either(anywhere, outcome.allowed);
    const [denied, conflict] = [withStatus(outcome, 'denied'), withStatus(outcome, 'conflict')];
    for (const tally of tallies) {
      const { counts } = tally;
      const allowed = count(outcome.allowed, tally);
      counts.allowed += times * allowed;
      // Only an allowed user is limited, so most rows are spared this test.
      if (allowed > 0) counts.limited += times * count(outcome.limited, tally);
      counts.denied += times * count(denied, tally);
      counts.conflict += times * count(conflict, tally);
    }
  };

  // Objects with the same outcome mostly come in a row, and are counted together.
  const oversees = overseesIn(rights, state);
  let last: { outcome: Outcome; times: number } | undefined;
  await run(
    survey(evaluator, { action, top }, (object, outcome) => {
      if (!oversees(object.fullName)) return;
      if (last && isSame(last.outcome, outcome)) return void last.times++;
      if (last) add(last.outcome, last.times);
      last = { outcome, times: 1 };
    }),
  );
  if (!last) return rows.map(() => null);
  add(last.outcome, last.times);
  return tallies.map(({ users, counts }) => ({
    ...counts,
    unit: isLeaf ? 'people' : 'objects',
    total: isLeaf ? sizeOf(users) : objects,
    people: sizeOf(anywhere & users),
  }));
}

const sizeIn = (cell: Cell = null): number => (!cell ? 0 : 'unit' in cell && cell.unit === 'objects' ? cell.total : 1);

const leadsToOverseen = (oversees: (fullName: string) => boolean, object: DataObject): boolean =>
  oversees(object.fullName) || [...object.children.values()].some((child) => leadsToOverseen(oversees, child));

/** People by the objects that the caller oversees, a page each way, rolled up by group, role or attribute, and by container. */
export const grid = view('managers', params, async (context, given): Promise<Grid> => {
  const { state } = context;
  const isCrowded = state.users.byId.size > ROWS && state.groups.byId.size > 0;
  const by = given.by ?? (isCrowded ? 'group' : 'user');
  const attributes = by === 'attribute' ? visibleAttributes(context) : [];
  const attribute = by === 'attribute' ? (given.attribute ?? attributes[0]) : undefined;
  const asked: Params = { ...given, by, attribute: attribute ?? given.attribute };
  const engine = engineOf(state);
  const parent = asked.under === undefined ? undefined : requireObject(engine, asked.under);
  const below = [...(parent?.object.children ?? state.catalogs).values()];
  const oversees = overseesIn(context.rights, state);
  const children = below
    .filter((object) => leadsToOverseen(oversees, object))
    .map(objectRef)
    .sort(byName);
  const columns = searched(children, itsName, { q: asked.columnSearch, page: asked.columnPage }, asked.columns);
  const rows = rowsOf(context, asked);
  const { activeRoles, at = context.now } = asked;
  const evaluator = activeRoles
    ? new ObjectEvaluator(engine, engine.everyone(activeRoles), at)
    : sharedEvaluator({ state, at });
  const cells: Cell[][] = [];
  for (const { name } of columns.items)
    cells.push(await cellsUnder(context, evaluator, asked, requireObject(engine, name), rows.items));
  return {
    by,
    attribute,
    attributes,
    path: parent?.path.map(objectRef) ?? [],
    rows: mapPage(rows, ({ users, ...ref }) => ({ ...ref, size: sizeOf(users) })),
    columns: { ...columns, items: columns.items.map((ref, at) => ({ ...ref, size: sizeIn(cells[at]?.[0]) })) },
    cells,
  };
});
