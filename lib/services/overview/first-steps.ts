/** How far a metalake is on the way to a masked column, shown on the table of its own that has come furthest. */
import { z } from 'zod';
import { piiTag, type Suggestion } from '../../changes/suggestions';
import {
  both,
  either,
  engineOf,
  minus,
  NOBODY,
  ObjectEvaluator,
  type ResourceContext,
  type Task,
  type UserSet,
} from '../../engine';
import { columnName, freeName, lineageOf } from '../../model/names';
import { type Assignment, type Column, type DataObject, nameOf, type State } from '../../model/state';
import { PII } from '../../model/tag-patterns';
import { hasColumns, readActionOf } from '../../model/vocabulary';
import { shared } from '../cache';
import { objectRef, type Ref } from '../refs';
import { suggestionsFor } from '../suggestions/views';
import { view } from '../view';

const CERTIFIED = 'certified';

interface Example {
  readonly table: DataObject;
  /** A tag on the table or above it, for an allow to apply to. */
  readonly tag?: Assignment;
  /** An allow that matches the table and names a learner, whether or not they then read it. */
  readonly allow?: { readonly policy: string; readonly users: UserSet };
  readonly readers: UserSet;
  readonly column?: Column;
  readonly columnTag?: Assignment;
  /** A mask that matches the column, and the readers for whom the column is masked. */
  readonly mask?: string;
  readonly masked: UserSet;
}

/** Ranks the examples. Being read counts for most, and having columns for least. */
const progressOf = ({ table, tag, allow, readers, column, masked }: Example): number =>
  masked
    ? Infinity
    : (readers ? 16 : 0) + (allow ? 8 : 0) + (tag ? 4 : 0) + (column ? 2 : 0) + Math.sign(table.columns.length);

/** The people on whom a policy shows: enabled, no programs, and no owners of the metalake, who need no policy. */
function learnersOf(state: State, now: number): UserSet {
  const { people, root } = engineOf(state);
  const programs = [...state.users.byId.values()].filter(({ service }) => service).map(({ name }) => name);
  return minus(people.enabledAt(now), either(people.members(root.owners), people.userIndex.setOf(programs)));
}

/** Returns whether an allow on a tag could be suggested: the tag marks no personal data, and no deny is bound to it. */
const isOpenable = (state: State): ((assignment: Assignment) => boolean) => {
  const denies = engineOf(state).root.policyIndex.policies.filter(
    (policy) => policy.type === 'system_access_control' && policy.effect === 'DENY',
  );
  const avoided = new Set([piiTag(state)?.id, ...denies.flatMap(({ bindings }) => bindings.map(({ tag }) => tag))]);
  return ({ tag }) => !avoided.has(tag);
};

/** A tag for a table that has none: `certified`, or else another that takes no value, or else a new one. */
function tagToGive(state: State): string {
  const mayOpen = isOpenable(state);
  const openable = [...state.tags.byId.values()].filter(({ id }) => mayOpen({ tag: id, values: [] }));
  const found =
    openable.find(({ name }) => name === CERTIFIED) ??
    openable.find(({ allowedValues }) => allowedValues?.length === 0);
  return found?.name ?? freeName(CERTIFIED, (name) => state.tags.byName.has(name));
}

/** Returns what makes the example of one table. */
function examplesIn(state: State, now: number): (context: ResourceContext, table: DataObject) => Example {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, now);
  const [learners, mayOpen, pii] = [learnersOf(state, now), isOpenable(state), piiTag(state)?.id];
  return (context, table) => {
    const verdict = evaluator.verdictOn(context, table, readActionOf(table.type) ?? 'SELECT_TABLE');
    const allows = verdict.results
      .filter(({ policy }) => policy.effect === 'ALLOW')
      .map(({ policy, effectiveUsers }) => ({ policy: policy.name, users: both(effectiveUsers, learners) }))
      .filter(({ users }) => users);
    const named = allows.reduce((set, { users }) => either(set, users), NOBODY);
    const readers = both(verdict.allowed, named);
    const openable = context.assignments.filter(mayOpen);
    const tag = openable.find(({ values }) => values.length === 0) ?? openable[0];

    // A mask on a tag that the table has too would cover all of its columns, which is right only for `pii`.
    const isColumnsOwn = (own: Assignment): boolean =>
      own.tag === pii || context.assignments.every(({ tag }) => tag !== own.tag);
    const columns = table.columns
      .filter(({ tags }) => tags.some(isColumnsOwn))
      .map((column) => {
        const { masked, masks } = evaluator.column(context.columnClass(column.tags), verdict);
        const columnTag = column.tags.find(({ tag }) => tag === pii) ?? column.tags.find(isColumnsOwn);
        return { column, columnTag, mask: masks[0]?.policy.name, masked: both(masked, readers) };
      });
    const best = columns.find(({ masked }) => masked) ?? columns.find(({ columnTag }) => columnTag?.tag === pii);
    return { table, tag, allow: allows[0], readers, masked: NOBODY, ...(best ?? columns[0]) };
  };
}

const furthest = shared(function* (state, now): Task<Example | undefined> {
  const exampleOf = examplesIn(state, now);
  let best: Example | undefined;
  for (const { context, objects } of engineOf(state).classes()) {
    for (const table of hasColumns(context.type) ? objects : []) {
      const example = exampleOf(context, table);
      if (!best || progressOf(example) > progressOf(best)) best = example;
      if (best.masked) return best;
      yield;
    }
  }
  return best;
});

/** Until a column is tagged, a table that has come as far and has a suggested tag teaches more. */
function* withSuggestion(state: State, now: number, best: Example, suggested: readonly Suggestion[]): Task<Example> {
  const exampleOf = examplesIn(state, now);
  for (const leaf of best.column ? [] : new Set(suggested.map(({ leaf }) => leaf))) {
    const located = engineOf(state).locate(leaf);
    const example = located && exampleOf(located.context, located.object);
    if (example && progressOf(example) >= progressOf(best)) return example;
    yield;
  }
  return best;
}

export interface TagChoice {
  readonly tag: string;
  readonly values: readonly string[];
  /** False: the tag has to be made first. */
  readonly exists: boolean;
}

export interface FirstSteps {
  readonly table?: Ref & { readonly schema: string };
  readonly person?: string;
  /** The tag that the table has, or else the one to give it. */
  readonly tableTag: TagChoice;
  /** The column that is tagged, or else the one to tag. */
  readonly column?: Ref;
  readonly columnTag: TagChoice;
  readonly suggestions: number;
  /** The allow and the mask that match already, or else free names for them. */
  readonly allow: { readonly name: string; readonly exists: boolean };
  readonly mask: { readonly name: string; readonly exists: boolean };
  readonly done: Readonly<Record<'table' | 'person' | 'tagged' | 'readable' | 'column' | 'masked', boolean>>;
}

/** Only an owner of the metalake can take every step, so nobody else gets any. */
export const firstSteps = view('members', z.object({}), async (context): Promise<FirstSteps | null> => {
  const { viewer, state, now } = context;
  if (!viewer.isOwner) return null;
  const best = await furthest(state, now);
  const suggested = best && !best.masked ? (await suggestionsFor(context, { q: '' })).found : [];
  const example = best && (await context.run(withSuggestion(state, now, best, suggested)));
  const { table, tag, allow, readers, columnTag, mask, masked } = example ?? {};

  const [person] = engineOf(state).people.userIndex.namesIn(
    masked || readers || allow?.users || learnersOf(state, now),
  );
  const suggestion = columnTag ? undefined : suggested.find(({ leaf }) => leaf === table?.fullName);
  const column = example?.column ?? table?.columns.at(-1);
  const columnFullName = suggestion?.name ?? (table && column && columnName(table.fullName, column.name));
  const choice = (given: Assignment | undefined, usual: string, values: readonly string[] = []): TagChoice =>
    given
      ? { tag: nameOf(state.tags, given.tag), values: given.values, exists: true }
      : { tag: usual, values, exists: state.tags.byName.has(usual) };
  const policy = (given: string | undefined, wanted: string): FirstSteps['allow'] => ({
    name: given ?? freeName(wanted, (name) => state.policies.byName.has(name)),
    exists: given !== undefined,
  });
  const onTable = choice(tag, tagToGive(state));
  const onColumn = choice(columnTag, piiTag(state)?.name ?? PII, suggestion?.values);

  return {
    table: table && { ...objectRef(table), schema: lineageOf(table.fullName).at(-2) ?? '' },
    person,
    tableTag: onTable,
    column: columnFullName ? { kind: 'object', name: columnFullName, type: 'COLUMN' } : undefined,
    columnTag: onColumn,
    suggestions: suggested.length,
    allow: policy(allow?.policy, `read_${onTable.tag}`),
    mask: policy(mask, `mask_${onColumn.tag}`),
    done: {
      table: table !== undefined,
      person: person !== undefined,
      tagged: tag !== undefined,
      readable: Boolean(readers),
      column: columnTag !== undefined,
      masked: Boolean(masked),
    },
  };
});
