/** Where columns cannot tell which new leaf replaces one that has gone, its name and its schema must. */
import type { Task } from '../../../engine';
import { append, groupBy } from '../../../model/maps';
import { lineageOf, shortName } from '../../../model/names';
import { keyOf } from '../../../model/origins';
import { walk } from '../../../model/tree';
import { counted, distinct, listed, quote } from '../../../model/values';
import { hasColumns } from '../../../model/vocabulary';
import { foldCase } from '../../../model/spellings';
import { TAKEN_OVER } from '../gone';
import { successorMark } from '../marks';
import { restrictionsAmong } from '../restrictions';
import type { SyncContext } from '../context';
import type { SourceNode, Tree } from '../tree';
import { mayBeAlike } from './likeness';
import { mayReplace, type Predecessor, unlikeInRules } from './succession';

/** A word or a schema that more new leaves share than this points at none of them. */
const MOST_SUCCESSORS = 10;

/** Words that name a layer or a version, and not the data. */
const AFFIX = /^(base|dim|fact|fct|int|mart|new|old|raw|src|staging|stg|tbl|tmp|vw|v\d*)$/;

function wordsOf(fullName: string): string[] {
  const name = foldCase(shortName(fullName));
  const words = name.split(/[^\p{L}\p{N}]+/u).filter((word) => word !== '' && !AFFIX.test(word));
  return words.length > 0 ? words : [name];
}

const isWithin = (words: readonly string[], others: readonly string[]): boolean =>
  words.every((word) => others.includes(word));

/** Whether the new leaf may replace the predecessor, with no whole list of columns to confirm or rule that out. */
function isUndecided(
  { context, columns: were }: Predecessor,
  { type = 'TABLE', hasAllColumns, columns }: SourceNode,
): boolean {
  if (!hasColumns(type) || !hasColumns(context.type)) return type === context.type;
  return were.length === 0 || (!hasAllColumns && mayBeAlike(were, columns.keys()));
}

/** The nodes that fit, or undefined if they are too many. */
function fewAmong(nodes: readonly SourceNode[], fits: (node: SourceNode) => boolean): SourceNode[] | undefined {
  const few: SourceNode[] = [];
  return nodes.some((node) => fits(node) && few.push(node) > MOST_SUCCESSORS) ? undefined : few;
}

const isRestricted = ({ at }: SyncContext, { context, columns }: Predecessor): boolean =>
  [context, ...columns.map(({ tags }) => context.column(tags))].some(
    ({ policyGroups }) => restrictionsAmong(policyGroups, at).length > 0,
  );

/** The predecessors for which no earlier import has found a successor. */
function withoutSuccessor({ state }: SyncContext, predecessors: readonly Predecessor[]): Predecessor[] {
  const keys = new Set<string>();
  for (const { origins } of walk(state.catalogs))
    for (const key of origins?.find(({ source }) => source === TAKEN_OVER)?.gives ?? []) keys.add(key);
  return predecessors.filter(({ fullName }) => !keys.has(keyOf(successorMark(fullName))));
}

/** Adds to `found`, and returns the predecessors whose name a new leaf has, apart from affixes. */
function* byName(
  newLeaves: readonly SourceNode[],
  predecessors: readonly Predecessor[],
  found: Map<SourceNode, Predecessor[]>,
): Task<Set<Predecessor>> {
  const stemOf = ({ fullName }: SourceNode | Predecessor): string => wordsOf(fullName).join(' ');
  const [byStem, sameNamed] = [groupBy(newLeaves, stemOf), groupBy(predecessors, stemOf)];
  const byWord = new Map<string, SourceNode[]>();
  for (const node of newLeaves) for (const word of distinct(wordsOf(node.fullName))) append(byWord, word, node);
  // Where each of thousands of tenants has a table of one name, a few stand for all.
  const representatives = new Set(
    [...sameNamed.values()].flatMap((all) => (all.length > MOST_SUCCESSORS ? unlikeInRules(all) : all)),
  );
  const settled = new Set<Predecessor>();
  for (const predecessor of predecessors) {
    const words = wordsOf(predecessor.fullName);
    const fits = (node: SourceNode): boolean => mayReplace(predecessor, node) && isUndecided(predecessor, node);
    const isRelated = ({ fullName }: SourceNode): boolean =>
      isWithin(words, wordsOf(fullName)) || isWithin(wordsOf(fullName), words);
    const stemmed = byStem.get(words.join(' ')) ?? [];
    if (stemmed.some(fits)) settled.add(predecessor);
    const sharing = words.map((word) => byWord.get(word) ?? []).filter(({ length }) => length <= MOST_SUCCESSORS);
    const successors = settled.has(predecessor) ? stemmed : distinct(sharing.flat()).filter(isRelated);
    if (representatives.has(predecessor)) for (const node of successors.filter(fits)) append(found, node, predecessor);
    yield;
  }
  return settled;
}

/** For each new leaf, the predecessors with a similar name, or else all that have gone from its schema. */
export function* byNameOrPlace(
  run: SyncContext,
  { nodes }: Tree,
  allNew: readonly SourceNode[],
  all: readonly Predecessor[],
): Task<Map<SourceNode, Predecessor[]>> {
  // A leaf whose columns were known before has already been matched by them.
  const newLeaves = allNew.filter(({ existing }) => !existing?.columns.length);
  const found = new Map<SourceNode, Predecessor[]>();
  const settled = yield* byName(newLeaves, all, found);

  /** The schemas of a catalog that come or go count as one, since one may be another renamed. */
  const placeOf = ({ fullName }: SourceNode | Predecessor): string => {
    const names = lineageOf(fullName);
    return names.at(nodes.get(names.at(-2) ?? '')?.existing ? -2 : 0) ?? '';
  };
  const unmatched = newLeaves.filter((node) => !node.existing && !found.has(node));
  const given = all.filter((predecessor) => predecessor.isGiven && !settled.has(predecessor));
  if (unmatched.length === 0 || given.length === 0) return found;
  const came = groupBy(unmatched, placeOf);
  // A leaf is listed as gone until it is dropped, and must not restrict every leaf that is added later.
  for (const [place, predecessors] of groupBy(withoutSuccessor(run, given), placeOf)) {
    const newInPlace = came.get(place) ?? [];
    const unsettled: string[] = [];
    for (const predecessor of predecessors) {
      const successors = fewAmong(newInPlace, (node) => isUndecided(predecessor, node));
      if (successors) for (const node of successors) append(found, node, predecessor);
      else if (isRestricted(run, predecessor)) unsettled.push(quote(predecessor.fullName));
      yield;
    }
    if (unsettled.length === 0) continue;
    const warning = `Neither names nor columns tell which of ${counted(newInPlace.length, 'new object')} may replace the restricted ${listed(unsettled, 3)}.`;
    run.report.warn(place, `${warning} Tag those that do, or import them with all their columns.`);
  }
  return found;
}
