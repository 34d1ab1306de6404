/** Where columns cannot tell which new leaf replaces one that has gone, its name and its schema must. */
import type { Task } from '../../../engine';
import { append } from '../../../model/maps';
import { lineageOf, shortName } from '../../../model/names';
import { keyOf } from '../../../model/origins';
import { walk } from '../../../model/tree';
import { counted, distinct, listed, quote } from '../../../model/values';
import { hasColumns } from '../../../model/vocabulary';
import { foldCase } from '../../spellings';
import { TAKEN_OVER } from '../gone';
import { successorMark } from '../marks';
import { restrictionsAmong } from '../restrictions';
import type { Run } from '../run';
import type { Node, Tree } from '../tree';
import { mayBeAlike } from './likeness';
import { type Former, unlikeInRules } from './succession';

/** A word or a schema that more new leaves share than this points at none of them. */
const MOST_HEIRS = 10;

/** Words that name a layer or a version, and not the data. */
const AFFIX = /^(base|dim|fact|fct|int|mart|new|old|raw|src|staging|stg|tbl|tmp|vw|v\d*)$/;

function wordsOf(fullName: string): string[] {
  const name = foldCase(shortName(fullName));
  const words = name.split(/[^\p{L}\p{N}]+/u).filter((word) => word !== '' && !AFFIX.test(word));
  return words.length > 0 ? words : [name];
}

const isWithin = (words: readonly string[], others: readonly string[]): boolean =>
  words.every((word) => others.includes(word));

/** Whether the one may replace the other, and no whole list of columns can say so or deny it. */
function isUndecided({ site, columns: were }: Former, { type = 'TABLE', hasAllColumns, columns }: Node): boolean {
  if (!hasColumns(type) || !hasColumns(site.type)) return type === site.type;
  return were.length === 0 || (!hasAllColumns && mayBeAlike(were, columns.keys()));
}

/** Those that fit, unless they are too many. */
function fewAmong(nodes: readonly Node[], fits: (node: Node) => boolean): Node[] | undefined {
  const few: Node[] = [];
  return nodes.some((node) => fits(node) && few.push(node) > MOST_HEIRS) ? undefined : few;
}

const isRestricted = ({ at }: Run, { site, columns }: Former): boolean =>
  [site, ...columns.map(({ tags }) => site.column(tags))].some(({ blocs }) => restrictionsAmong(blocs, at).length > 0);

/** Tells whether an earlier import has found a successor for a leaf. */
function succeededIn({ state }: Run): (former: Former) => boolean {
  const keys = new Set<string>();
  for (const { origins } of walk(state.catalogs))
    for (const key of origins?.find(({ source }) => source === TAKEN_OVER)?.gives ?? []) keys.add(key);
  return ({ fullName }) => keys.has(keyOf(successorMark(fullName)));
}

interface Candidates {
  readonly arrivals: readonly Node[];
  readonly formers: readonly Former[];
  /** Those of `formers` that this import's sources gave, and that are still in the catalog. */
  readonly given: ReadonlySet<Former>;
  readonly isRival: (former: Former, node: Node) => boolean;
}

/** Adds to `found`, and gives the formers whose name goes on but for its affixes. */
function* byName({ arrivals, formers, isRival }: Candidates, found: Map<Node, Former[]>): Task<Set<Former>> {
  const [byStem, byWord] = [new Map<string, Node[]>(), new Map<string, Node[]>()];
  for (const node of arrivals) {
    const words = wordsOf(node.fullName);
    append(byStem, words.join(' '), node);
    for (const word of distinct(words)) append(byWord, word, node);
  }
  const namesakes = new Map<string, Former[]>();
  for (const former of formers) append(namesakes, wordsOf(former.fullName).join(' '), former);
  // Where each of thousands of tenants has a table of one name, a few stand for all.
  const standing = new Set(
    [...namesakes.values()].flatMap((all) => (all.length > MOST_HEIRS ? unlikeInRules(all) : all)),
  );
  const settled = new Set<Former>();
  for (const former of formers) {
    const words = wordsOf(former.fullName);
    const fits = (node: Node): boolean => isRival(former, node) && isUndecided(former, node);
    const isRelated = ({ fullName }: Node): boolean =>
      isWithin(words, wordsOf(fullName)) || isWithin(wordsOf(fullName), words);
    const stemmed = byStem.get(words.join(' ')) ?? [];
    if (stemmed.some(fits)) settled.add(former);
    const sharing = words.map((word) => byWord.get(word) ?? []).filter(({ length }) => length <= MOST_HEIRS);
    const heirs = settled.has(former) ? stemmed : distinct(sharing.flat()).filter(isRelated);
    if (standing.has(former)) for (const node of heirs.filter(fits)) append(found, node, former);
    yield;
  }
  return settled;
}

/** For each arrival, the formers with a name like its own. One that has none stands for all that left its schema. */
export function* byNameOrPlace(run: Run, { nodes }: Tree, candidates: Candidates): Task<Map<Node, Former[]>> {
  // One whose columns were known before has been judged by them.
  const arrivals = candidates.arrivals.filter(({ existing }) => !existing?.columns.length);
  const found = new Map<Node, Former[]>();
  const settled = yield* byName({ ...candidates, arrivals }, found);

  /** The schemas of a catalog that come or go count as one, since one may be another renamed. */
  const placeOf = (fullName: string): string => {
    const names = lineageOf(fullName);
    return names.at(nodes.get(names.at(-2) ?? '')?.existing ? -2 : 0) ?? '';
  };
  const [came, went] = [new Map<string, Node[]>(), new Map<string, Former[]>()];
  for (const node of arrivals) if (!node.existing && !found.has(node)) append(came, placeOf(node.fullName), node);
  if (came.size === 0 || candidates.given.size === 0) return found;
  // A leaf is listed as gone until it is dropped, and must not restrict every later newcomer.
  const hasSuccessor = succeededIn(run);
  for (const former of candidates.given)
    if (!settled.has(former) && !hasSuccessor(former)) append(went, placeOf(former.fullName), former);

  for (const [place, formers] of went) {
    const newcomers = came.get(place) ?? [];
    const unsettled: string[] = [];
    for (const former of formers) {
      const heirs = fewAmong(newcomers, (node) => isUndecided(former, node));
      if (heirs) for (const node of heirs) append(found, node, former);
      else if (isRestricted(run, former)) unsettled.push(quote(former.fullName));
      yield;
    }
    if (unsettled.length === 0) continue;
    const doubt = `Neither names nor columns tell which of ${counted(newcomers.length, 'new object')} may replace the restricted ${listed(unsettled, 3)}.`;
    run.report.tell('warning', place, `${doubt} Tag those that do, or import them with all their columns.`);
  }
  return found;
}
