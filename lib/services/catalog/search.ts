/** Finds objects and columns by their names and tags, inherited ones included. */
import { z } from 'zod';
import type { Task } from '../../engine';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { Memo, remember } from '../../model/maps';
import { byText, columnName, folded, normalize, searchWords, shortName } from '../../model/names';
import { nearest } from '../../model/nearest';
import { type Assignment, type DataObject, type Objects, type State } from '../../model/state';
import { findObject, type Found, walk } from '../../model/tree';
import { counted } from '../../model/values';
import { mapPage, pageNumber, paged, searchText } from '../paging';
import { columnRef, named, objectRef, type Ref } from '../refs';
import { view } from '../view';
import { byTagName, type TagRow, tagRows, tagWords } from './objects';

const Filter = z.object({
  q: searchText,
  tag: z.string().optional(),
  /** Of `tag`. An overridden value counts too, as it does for restrictions. */
  value: z.string().optional(),
  /** Leaves out what only inherits `tag`. */
  own: z.boolean().default(false),
  /** `uses`: the objects and columns that have `tag` themselves, without their other tags. Absent: the list with the best match. */
  list: z.enum(['objects', 'columns', 'uses']).optional(),
});
type Filter = z.output<typeof Filter>;

type Hit = Omit<Found, 'path'>;
/** Those of exactly that name; those that match by their own name or tags; and those that match by what is above them. */
type Ranked = [Hit[], Hit[], Hit[]];

const OBJECTS_PER_PAUSE = 64;

const sortedLevels = new WeakMap<Objects, DataObject[]>();
const inOrder = (level: Objects): DataObject[] =>
  remember(sortedLevels, level, () => [...level.values()].sort((a, b) => byText(a.fullName, b.fullName)));

function* rankedHits(state: State, filter: Filter): Task<Record<'objects' | 'columns', Ranked>> {
  const wanted = filter.tag === undefined ? undefined : named(state.tags, 'tag', filter.tag).id;
  const value = filter.value && normalize(filter.value);
  const [isUses, words] = [filter.list === 'uses', searchWords(filter.q)];
  const mayInherit = !filter.own && !isUses;
  const lastWord = words.at(-1);
  const lastPart = lastWord?.split(/[.:]/).at(-1) ?? '';
  const found: Record<'objects' | 'columns', Ranked> = { objects: [[], [], []], columns: [[], [], []] };

  const fits = ({ tag, values }: Assignment): boolean => tag === wanted && (!value || values.includes(value));
  // A million columns share a few lists of tags.
  const tagTexts = new Memo((tags: readonly Assignment[]) =>
    folded(tagWords(byTagName(state, isUses ? tags.filter(({ tag }) => tag === wanted) : tags))),
  );
  // A filter by tag alone reads no text.
  const tagsText = (tags: readonly Assignment[]): string => (words.length > 0 ? tagTexts.of(tags) : '');
  const nameText = (name: string): string => (words.length > 0 ? folded(name) : '');
  let visited = 0;
  const rankOf = (name: string, tags: string, has: boolean): 0 | 1 | 2 => {
    if (lastWord === undefined) return has ? 1 : 2;
    return name === lastPart ? 0 : name.includes(lastPart) || tags.includes(lastWord) ? 1 : 2;
  };

  /** `open` are the words that nothing above has matched. */
  function* visit(level: Objects, parent: string, open: readonly string[], inherits: boolean): Task<void> {
    for (const object of inOrder(level)) {
      if (++visited % OBJECTS_PER_PAUSE === 0) yield;
      const [name, tags, has] = [nameText(object.fullName), tagsText(object.tags), object.tags.some(fits)];
      const lacking = open.filter((word) => !name.includes(word) && !tags.includes(word));
      if (lacking.length === 0 && (inherits || has))
        found.objects[rankOf(name.slice(parent.length && parent.length + 1), tags, has)].push({ object });

      const passesOn = inherits || (has && mayInherit);
      const below = isUses ? open.filter((word) => !name.includes(word)) : lacking;
      for (const column of object.columns) {
        const hasToo = column.tags.length > 0 && column.tags.some(fits);
        if (!passesOn && !hasToo) continue;
        const [own, ownTags] = [nameText(column.name), tagsText(column.tags)];
        const matches = (word: string): boolean =>
          own.includes(word) || ownTags.includes(word) || (word.includes('.') && columnName(name, own).includes(word));
        if (below.every(matches)) found.columns[rankOf(own, ownTags, hasToo)].push({ object, column });
      }
      if (object.children.size > 0) yield* visit(object.children, name, below, passesOn);
    }
  }
  yield* visit(state.catalogs, '', words, wanted === undefined);
  return found;
}

const bestRank = (ranked: Ranked): number => [...ranked.map((hits) => hits.length > 0), true].indexOf(true);

/** The list with the better match. For a tag, that is the one on which it was put more often. */
function bestList(
  state: State,
  { tag, q }: Filter,
  { objects, columns }: Record<'objects' | 'columns', Ranked>,
): 'objects' | 'columns' {
  const lead = bestRank(objects) - bestRank(columns);
  const isOfTag = tag !== undefined || state.tags.byName.has(q.trim().split('=')[0] ?? '');
  return lead > 0 || (lead === 0 && isOfTag && columns[1].length > objects[1].length) ? 'columns' : 'objects';
}

interface Results {
  readonly list: NonNullable<Filter['list']>;
  readonly counts: Record<'objects' | 'columns', number>;
  readonly hits: readonly Hit[];
}

function* search(state: State, filter: Filter): Task<Results> {
  const ranked = yield* rankedHits(state, filter);
  const list = filter.list ?? bestList(state, filter, ranked);
  const total = (lists: Ranked): number => lists.reduce((sum, { length }) => sum + length, 0);
  const lists = list === 'uses' ? [...ranked.objects, ...ranked.columns] : ranked[list];
  return {
    list,
    counts: { objects: total(ranked.objects), columns: total(ranked.columns) },
    hits: ([] as Hit[]).concat(...lists),
  };
}

const refOf = ({ object, column }: Hit): Ref => (column ? columnRef(object, column) : objectRef(object));

/** A row shows its own tags, and of the inherited ones those for which it is listed. */
function isShown({ tag, values, standing }: TagRow, filter: Filter): boolean {
  const isWanted = tag === normalize(filter.tag ?? '');
  if (filter.list === 'uses') return isWanted && standing === 'own';
  if (standing === 'own' || (isWanted && (standing === 'inherited' || values.includes(filter.value ?? ''))))
    return true;
  const text = folded(tagWords([{ tag, values }]));
  return searchWords(filter.q).some((word) => text.includes(word));
}

function nearestTo(state: State, q: string): string[] {
  const names = Array.from(walk(state.catalogs), ({ fullName }) => (q.includes('.') ? fullName : shortName(fullName)));
  return nearest(q, new Set([...names, ...state.tags.byName.keys()]));
}

export const catalogSearch = view('members', Filter.extend({ page: pageNumber }), async ({ state, run }, asked) => {
  const { list, counts, hits } = await run(search(state, asked));
  const rows = mapPage(paged(hits, asked.page, list === 'uses' ? 15 : 25), (hit) => {
    const tags = tagRows(state, { ...hit, path: findObject(state, hit.object.fullName)?.path ?? [] });
    return { ...refOf(hit), tags: tags.filter((row) => isShown(row, asked)) };
  });
  const isSlip = counts.objects + counts.columns === 0 && asked.q.trim() !== '' && asked.tag === undefined;
  return { ...rows, list, counts, nearest: isSlip ? nearestTo(state, asked.q.trim()) : undefined };
});

/** Every page of a search at once, to be ticked together. */
export const catalogMatches = view('members', Filter, async ({ state, run }, asked) => {
  const { hits } = await run(search(state, asked));
  if (hits.length <= LIMITS.pageNames) return hits.map(refOf);
  const most = counted(LIMITS.pageNames, 'row');
  throw new Refusal(
    'invalid',
    `Up to ${most} can be ticked at once, and ${counted(hits.length, 'row')} match. Narrow the search.`,
  );
});
