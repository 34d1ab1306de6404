/** Gives views the tags that restrict their sources, and reviews only what then holds on the views themselves. */
import {
  engineOf,
  type Finding,
  findingSentence,
  identitiesOf,
  refusalsOn,
  requireObject,
  restrictionsShown,
  type SourceRestriction,
  type Task,
  viewsBehind,
  viewsReadBy,
} from '../../../engine';
import type { Change } from '../../../model/change';
import { isRefusal } from '../../../model/faults';
import { append } from '../../../model/maps';
import { columnName } from '../../../model/names';
import { type Assignment, type Column, nameOf, type State } from '../../../model/state';
import { apply } from '../../apply';
import { few, type Fix, type Left } from '../fix';
import { Correspondence } from './correspondence';
import { keyOf, placeOf, reviewing } from './review';
import { addsUpAlike, restrictedUsers, momentsFor, restrictionsAt, restrictsAsWidely } from './restrictions';
import { assignmentsFor, matchingTags } from './tags';

/** What can be done for one view. */
interface Step {
  readonly changes: readonly Change[];
  /** Why the view would still show restricted data of its own sources. */
  readonly warning?: string;
}

const isShown = ({ clearedBy }: SourceRestriction): boolean => !clearedBy;

/** Each view comes after those that it reads, since it must take over the tags that they get. Loops are left out. */
function innermostFirst(state: State, names: readonly string[]): string[] {
  const engine = engineOf(state);
  const readers = new Map<string, string[]>();
  const waiting = new Map<string, number>();
  for (const { object } of viewsBehind(engine, names)) {
    const inner = viewsReadBy(engine, object);
    waiting.set(object.fullName, inner.length);
    for (const source of inner) append(readers, source.object.fullName, object.fullName);
  }
  const order = [...waiting.keys()].filter((name) => waiting.get(name) === 0);
  for (const name of order) {
    for (const reader of readers.get(name) ?? []) {
      const count = (waiting.get(reader) ?? 0) - 1;
      waiting.set(reader, count);
      if (count === 0) order.push(reader);
    }
  }
  return order;
}

/** `isOwn`: the column must carry its tags itself, because `column_tagged` does not find an inherited one. */
function tagging(
  state: State,
  name: string,
  wanted: ReadonlyMap<Column | undefined, Assignment[]>,
  isOwn: (column: Column) => boolean,
): Change[] {
  const { context, object } = requireObject(engineOf(state), name);
  const assign = (target: string, assignments: readonly Assignment[]): Change[] =>
    assignments.map(({ tag, values }) => ({
      op: 'tag.assign',
      object: target,
      tag: nameOf(state.tags, tag),
      values: [...values],
    }));
  const own = assignmentsFor(wanted.get(undefined) ?? [], object.tags, context.parent.assignments);
  const above = [...own, ...context.assignments];
  const below = object.columns.flatMap((column) =>
    assign(
      columnName(name, column.name),
      assignmentsFor(wanted.get(column) ?? [], column.tags, isOwn(column) ? [] : above),
    ),
  );
  return [...assign(name, own), ...below];
}

/** The first error, other than its sources, that the view has only after the change. */
function* newError(before: State, after: State, name: string, at: number): Task<string | undefined> {
  const known = new Set((yield* refusalsOn(before, at, [name])).flatMap(identitiesOf));
  const error = (yield* refusalsOn(after, at, [name])).find(
    (found) =>
      found.severity === 'error' &&
      found.kind !== 'RESTRICTED_SOURCE' &&
      identitiesOf(found).some((id) => !known.has(id)),
  );
  return error && `With the tags, ${findingSentence(error)}`;
}

function* stepFor(state: State, name: string, coversComputed: boolean, at: number): Task<Step> {
  const engine = engineOf(state);
  const view = requireObject(engine, name).object;
  const shown = momentsFor(state, name, at).flatMap((moment) =>
    restrictionsAt(state, name, moment).under.filter(isShown),
  );
  if (shown.length === 0) return { changes: [] };
  const correspondence = new Correspondence(engine, view, coversComputed);
  const counterparts = new Map(shown.map((each) => [keyOf(each), correspondence.of(each, shown)]));
  const wanted = new Map<Column | undefined, Assignment[]>();
  for (const restriction of shown) {
    const { places = [], columnTags = [] } = counterparts.get(keyOf(restriction)) ?? {};
    for (const place of places)
      for (const assignment of matchingTags(engine, restriction)) append(wanted, place, assignment);
    for (const [column, assignment] of columnTags) append(wanted, column, assignment);
  }
  const found = [...counterparts.values()].flatMap(({ columnTags = [] }) => columnTags.map(([column]) => column));
  const tags = tagging(state, name, wanted, (column) => found.includes(column));
  const tagged = apply(state, tags);

  // A restriction is reviewed only if it holds on the view for the same people at every moment.
  const warnings = new Map([...counterparts].flatMap(([key, { warning }]) => (warning ? [[key, warning]] : [])));
  for (const moment of new Set([...momentsFor(state, name, at), ...momentsFor(tagged, name, at)])) {
    const [was, is] = [restrictionsAt(state, name, moment), restrictionsAt(tagged, name, moment)];
    const lifted = was.on.find((each) => !restrictsAsWidely(is, each, each.column));
    if (lifted) return { changes: [], warning: `The tags would take ${lifted.policy.name} off ${placeOf(lifted)}.` };
    for (const restriction of was.under.filter(isShown)) {
      const { places = [], warning } = counterparts.get(keyOf(restriction)) ?? {};
      const { policy } = restriction;
      // The tags of another restriction can make a filter stand on the view, which would clear it unreviewed.
      if (
        warning &&
        policy.type === 'system_row_filter' &&
        restrictedUsers(is, policy) !== restrictedUsers(was, policy)
      )
        return { changes: [], warning };
      if (policy.type === 'system_row_filter' && !addsUpAlike(tagged, restriction, moment))
        return { changes: [], warning: `Other filters would add rows to those of ${policy.name} on the view.` };
      if (!warning && !places.every((place) => restrictsAsWidely(is, restriction, place?.name)))
        warnings.set(
          keyOf(restriction),
          `${policy.name} would not hold on it for the same people, even with the tags.`,
        );
    }
  }
  // A pair that names a leaf covers its columns too, so a warning about one column holds back the whole pair.
  const withWarning = shown.filter((each) => warnings.has(keyOf(each)));
  const sure = shown.filter(
    ({ policy, source, column }) =>
      policy.type !== 'system_row_filter' &&
      !withWarning.some(
        (other) => other.policy === policy && other.source === source && (column ?? other.column) === other.column,
      ),
  );
  const changes = [...tags, ...(sure.length > 0 ? [reviewing(state, view, sure)] : [])];
  const error = yield* newError(state, apply(state, changes), name, at);
  return error ? { changes: [], warning: error } : { changes, warning: [...warnings.values()][0] };
}

interface Carried {
  /** The views that the fix changes. */
  readonly names: readonly string[];
  readonly changes: readonly Change[];
  readonly leaves: readonly Left[];
}

function* carrying(start: State, finding: Finding, coversComputed: boolean, at: number): Task<Carried> {
  let state = start;
  const steps = new Map<string, Step>();
  for (const name of innermostFirst(start, finding.objects)) {
    try {
      const step = yield* stepFor(state, name, coversComputed, at);
      state = apply(state, step.changes);
      steps.set(name, step);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      steps.set(name, { changes: [], warning: error.faults[0]?.message ?? error.message });
    }
    yield;
  }
  const leaves: Left[] = [];
  for (const object of finding.objects) {
    const step = steps.get(object);
    const inner = restrictionsShown(state, object, at)[0]?.view.fullName;
    const through = step ? `It reads ${inner}, which stays refused.` : 'It reads views that read one another.';
    if (inner !== undefined) leaves.push({ object, why: step?.warning ?? through });
    yield;
  }
  const changed = [...steps].filter(([, { changes }]) => changes.length > 0);
  return { names: changed.map(([name]) => name), changes: changed.flatMap(([, { changes }]) => changes), leaves };
}

const BY_NAME = {
  detail:
    'The views, and their columns of the same name, get the tags of what they read. People then read them under the same restrictions, which are marked as reviewed.',
  vouchesFor:
    'Each column with the name of a source column shows only that column, and no condition in the view gives restricted data away.',
};

const WITH_COMPUTED = {
  detail:
    'As for columns of the same name. Every other column gets the tags of all restricted columns too, and so is masked or hidden even if it is only a count.',
  vouchesFor: `${BY_NAME.vouchesFor} A row is computed only from rows that the same filter lets through.`,
};

/** The second fix is offered only if it resolves more views. If neither changes anything, one is offered to say why. */
export function* carryTags(state: State, finding: Finding, at: number): Task<Fix[]> {
  const byName = yield* carrying(state, finding, false, at);
  const further = byName.leaves.length > 0 ? yield* carrying(state, finding, true, at) : byName;
  const fixOf = ({ names, ...rest }: Carried, words: typeof BY_NAME, more = ''): Fix[] =>
    names.length > 0
      ? [{ kind: 'carry', title: `Carry the tags over to ${few(names, 'views')}${more}`, ...words, ...rest }]
      : [];
  const fixes = [
    ...fixOf(byName, BY_NAME),
    ...(further.leaves.length < byName.leaves.length ? fixOf(further, WITH_COMPUTED, ', computed columns too') : []),
  ];
  if (fixes.length > 0) return fixes;
  const detail = 'Change the views or the policy, or review the views.';
  return [{ kind: 'carry', title: 'The tags cannot be carried over', detail, changes: [], leaves: byName.leaves }];
}
