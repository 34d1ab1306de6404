/** For whom a leaf's filter, or a column's mask, differs between two states. */
import { IdentityCache, remember } from '../model/maps';
import { columnsTagged, fitsColumns, isTemplate } from '../model/sql/expression';
import type { Expression } from '../model/sql/tree';
import type { Column, Id, MaskPolicy } from '../model/state';
import { distinct } from '../model/values';
import { type ValueChange, valueChanges } from './moved-users';
import type { ObjectEvaluator } from './object-evaluator';
import { byRewrite, type PolicyResult } from './policy-result';
import type { Rewrite } from './policy-types';
import { type Clauses, combinationsOf, type FilterResults, hasDimension, termsOf } from './row-filters';
import { both, differing, either, minus, NOBODY, type UserSet } from './user-set';
import type { ColumnVerdict, Verdict } from './verdict';

/** The new names of renamed columns, by their old ones. */
export type Renamed = ReadonlyMap<string, string>;

export const NOT_RENAMED: Renamed = new Map();

/** A leaf in one of the two states. Both evaluators must use the same user index. */
export interface Leaf {
  readonly evaluator: ObjectEvaluator;
  readonly columns: readonly Column[];
  readonly verdict: Verdict;
}

type ByKey = ReadonlyMap<string, UserSet>;

function byKey<T>(items: Iterable<T>, entryOf: (item: T) => [key: string, users: UserSet]): ByKey {
  const sets = new Map<string, UserSet>();
  for (const [key, users] of Array.from(items, entryOf)) sets.set(key, either(users, sets.get(key) ?? NOBODY));
  return sets;
}

/** The users who are under some key on one side only. */
function underOtherKeys(was: ByKey, is: ByKey): UserSet {
  let users = NOBODY;
  for (const key of new Set([...was.keys(), ...is.keys()]))
    users = either(users, differing(was.get(key) ?? NOBODY, is.get(key) ?? NOBODY));
  return users;
}

/** An evaluator shares one result among many leaves and columns, so the same pair is compared repeatedly. */
function remembering<T extends object>(compare: (old: T, now: T) => UserSet): (old: T, now: T) => UserSet {
  const lastCompared = new WeakMap<T, { now: T; users: UserSet }>();
  return (old, now) => {
    if (old === now) return NOBODY;
    let last = lastCompared.get(old);
    if (last?.now !== now) lastCompared.set(old, (last = { now, users: compare(old, now) }));
    return last.users;
  };
}

/** The users for whom some filter or mask is effective in one state only. */
function rewritten(before: readonly PolicyResult<Rewrite>[], after: readonly PolicyResult<Rewrite>[]): UserSet {
  const isKept = ({ match, effectiveUsers }: PolicyResult, at: number): boolean =>
    match.text === after[at]?.match.text && effectiveUsers === after[at].effectiveUsers;
  return before.length === after.length && before.every(isKept)
    ? NOBODY
    : underOtherKeys(byRewrite(before), byRewrite(after));
}

/** The name that the column found by `column_tagged` has in the later state. */
type Tagged = (tag: Id) => string | undefined;

const taggedOn =
  ({ columns }: Leaf, renamed = NOT_RENAMED): Tagged =>
  (tag) => {
    const name = columnsTagged(columns, tag)[0]?.name;
    return name === undefined ? name : (renamed.get(name) ?? name);
  };

/** Equal for two expressions, in whichever state, that parse alike once their tagged columns are filled in. */
export const keyOn = ({ shape, tags }: Expression, tagged: Tagged): string =>
  tags.length === 0 ? shape : shape + JSON.stringify(tags.map(({ id }) => tagged(id)));

type FiltersOnLeaf = readonly [results: FilterResults, tagged: Tagged];

/** The users whose row filters are made of other expressions, or combine them otherwise. */
function recombined(before: FiltersOnLeaf, after: FiltersOnLeaf): UserSet {
  const byTerm = ([results, tagged]: FiltersOnLeaf): ByKey =>
    byKey(termsOf(results), ({ policy, addsTo, users }) => [`${keyOn(policy.sql, tagged)}\0${addsTo ?? ''}`, users]);
  // Other terms can still make the same filter, as when a lone filter is given a dimension.
  const among = underOtherKeys(byTerm(before), byTerm(after));
  const joined = (keys: readonly string[], operator: string): string => distinct(keys).sort().join(operator);
  const byFilter = ([results, tagged]: FiltersOnLeaf): ByKey => {
    const anyOf = (clause: Clauses[number]): string =>
      joined(
        clause.map(({ sql }) => keyOn(sql, tagged)),
        '|',
      );
    return byKey(combinationsOf(results, among), ({ clauses, users }) => [joined(clauses.map(anyOf), '&'), users]);
  };
  return among && underOtherKeys(byFilter(before), byFilter(after));
}

const otherValues = new IdentityCache<Map<string, UserSet>>();

/** The ways in which values can change. `has_attribute` is `NULL` for someone who has none. */
const VALUE_TESTS = {
  any: () => true,
  /** It may now be true where it was not. */
  truer: ({ gained }) => gained.length > 0,
  /** It may now be false where it was not. */
  falser: ({ lost, gained, kept }) => kept + gained.length > 0 && (lost.length > 0 || kept === 0),
} satisfies Record<string, (change: ValueChange) => boolean>;

export type ValueTest = keyof typeof VALUE_TESTS;

/** The users whose values of an attribute differ in this way. */
export function withValuesChanged(
  attribute: string,
  test: ValueTest,
  { evaluator: old }: Leaf,
  { evaluator: now }: Leaf,
): UserSet {
  if (old.engine.people === now.engine.people) return NOBODY;
  const known = otherValues.get([old, now], () => new Map());
  return remember(known, `${test} ${attribute}`, () => {
    const all = [...valueChanges(old.engine.state, now.engine.state, attribute)];
    return now.principals.setOf(all.flatMap(([name, change]) => (VALUE_TESTS[test](change) ? name : [])));
  });
}

/** The users whose values differ of an attribute that an expression reads. */
const withOtherValues = ({ attributes }: Expression, before: Leaf, after: Leaf): UserSet =>
  attributes.reduce((all, name) => either(all, withValuesChanged(name, 'any', before, after)), NOBODY);

const isPlain = (result: FilterResults[number]): boolean => !hasDimension(result) && !isTemplate(result.policy.sql);

const asPlainFilters = remembering<FilterResults>(rewritten);

interface FilterComparison {
  readonly tags: readonly [before: readonly Id[], after: readonly Id[]];
  /** By the columns that those tags find. */
  readonly changed: Map<string, UserSet>;
}

type CompareFilters = (was: FiltersOnLeaf, is: FiltersOnLeaf, before: Leaf, after: Leaf) => UserSet;

/** Compares once for all the leaves that have the same filters, and the same columns for `column_tagged`. */
export function perFilters(compare: CompareFilters): (before: Leaf, after: Leaf, renamed: Renamed) => UserSet {
  const comparisons = new IdentityCache<FilterComparison>();
  const tagsIn = (results: FilterResults): Id[] =>
    distinct(results.flatMap(({ policy }) => policy.sql.tags.map(({ id }) => id)));
  return (before, after, renamed) => {
    const [was, is] = [before.verdict.filters, after.verdict.filters];
    const { tags, changed } = comparisons.get([before.evaluator, after.evaluator, was, is], () => ({
      tags: [tagsIn(was), tagsIn(is)],
      changed: new Map(),
    }));
    const [old, now] = [taggedOn(before, renamed), taggedOn(after)];
    const key = JSON.stringify([tags[0].map(old), tags[1].map(now)]);
    return remember(changed, key, () => compare([was, old], [is, now], before, after));
  };
}

/** The users whose filters combine otherwise, or read values that differ. */
export const withOtherRows: CompareFilters = (was, is, before, after) =>
  termsOf(is[0]).reduce(
    (all, { policy, users }) => either(all, both(users, withOtherValues(policy.sql, before, after))),
    recombined(was, is),
  );

const asCombinedFilters = perFilters(withOtherRows);

/** The users whose row filter differs, of those who may read the leaf in both states. Others may be among them. */
export function changedRows(before: Leaf, after: Leaf, renamed = NOT_RENAMED): UserSet {
  const [was, is] = [before.verdict.filters, after.verdict.filters];
  return was.every(isPlain) && is.every(isPlain) ? asPlainFilters(was, is) : asCombinedFilters(before, after, renamed);
}

const dependsOnLeaf = ({ policy: { sql } }: PolicyResult<MaskPolicy>): boolean =>
  !!sql && (sql.columns.length > 0 || isTemplate(sql));

const onEveryLeaf = remembering<ColumnVerdict>((old, now) =>
  either(differing(old.hidden, now.hidden), minus(rewritten(old.masks, now.masks), old.hidden)),
);

/** The users for whom one column is hidden or masked differently. */
export function changedOnColumn(
  before: Leaf,
  after: Leaf,
  renamed: Renamed,
  old: ColumnVerdict,
  now: ColumnVerdict,
): UserSet {
  if (!old.masks.some(dependsOnLeaf) && !now.masks.some(dependsOnLeaf)) return onEveryLeaf(old, now);
  const byMask = ({ masks }: ColumnVerdict, { columns }: Leaf, tagged: Tagged): ByKey =>
    byKey(masks, ({ policy: { sql }, match, effectiveUsers }) => [
      !sql ? match.text : fitsColumns(sql, columns) ? keyOn(sql, tagged) : 'NULLIFY',
      effectiveUsers,
    ]);
  let changed = underOtherKeys(byMask(old, before, taggedOn(before, renamed)), byMask(now, after, taggedOn(after)));
  for (const { policy, effectiveUsers } of now.masks) {
    if (policy.sql && fitsColumns(policy.sql, after.columns))
      changed = either(changed, both(effectiveUsers, withOtherValues(policy.sql, before, after)));
  }
  return either(differing(old.hidden, now.hidden), minus(changed, old.hidden));
}
