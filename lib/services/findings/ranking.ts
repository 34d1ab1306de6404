/** What each fix would do to people, and which of them to put first. */
import type { Fix } from '../../changes/fixes';
import { type Disclosure, type Plan, sizeOf } from '../../engine';
import { counted, countedPeople } from '../../model/values';
import { isDataAction } from '../../model/vocabulary';
import { objectsOf, usersOf } from '../plans/effects';

type Reach = Pick<Disclosure, 'users' | 'objects'>;
type Words = (people: string, objects: (noun: string) => string) => string;

/** In the order in which they are shown. A view that opens is a gain too, and is not said twice. */
const MORE: Readonly<Record<Exclude<Disclosure['kind'], 'VIEW_OPENED'>, Words>> = {
  GAINED: (people, objects) => `Opens ${objects('object')} to ${people}`,
  EXPOSED: (people, objects) => `Shows ${objects('protected column')} in clear to ${people}`,
  UNMASKED: (people, objects) => `Unmasks ${objects('column')} for ${people}`,
  UNFILTERED: (people, objects) => `Lifts the row filter on ${objects('table')} for ${people}`,
  UNHIDDEN: (people, objects) => `Shows ${objects('hidden column')}, masked, to ${people}`,
  REMASKED: (people, objects) => `Changes the mask on ${objects('column')} for ${people}`,
  NEW_ROWS: (people, objects) => `Shows other rows of ${objects('table')} to ${people}`,
  INFERABLE: (people, objects) => `Lets ${people} infer something of ${objects('protected column')}`,
};

function phrase(words: Words, all: readonly Reach[] = []): string[] {
  if (all.length === 0) return [];
  return [words(countedPeople(sizeOf(usersOf(all))), (noun) => counted(objectsOf(all).length, noun))];
}

const pairsIn = (all: readonly Reach[] = []): number =>
  all.reduce((sum, { users, objects }) => sum + users.size * objects.length, 0);

/** Among fixes that do the same to people, those that keep most of the rules and are easiest to undo come first. */
const PREFERRED: readonly Fix['kind'][] = [
  'correct',
  'carry',
  'supersede',
  'disable',
  'untag',
  'except',
  'scope',
  'grant',
  'remove',
];

export interface Consequences {
  readonly showsMore: boolean;
  /** It shows nobody more, or only what the policies as written were meant to show. */
  readonly mayRecommend: boolean;
  /** Phrases for what it shows, and for what it takes away. */
  readonly more: readonly string[];
  readonly less: readonly string[];
  /** Compared from the left. The least is the best. */
  readonly rank: readonly number[];
}

export function consequencesOf(
  { kind, loosens = false }: Fix,
  { changes }: Plan,
  disclosures: ReadonlyMap<Disclosure['kind'], readonly Disclosure[]>,
): Consequences {
  const pairsOf = (...kinds: Disclosure['kind'][]): number =>
    pairsIn(kinds.flatMap((each) => disclosures.get(each) ?? []));
  const more = Object.entries(MORE).flatMap(([key, words]) => phrase(words, disclosures.get(key as keyof typeof MORE)));
  const isLoosened = more.length > Number(disclosures.has('GAINED'));
  const lost = changes.filter((entry) => entry.kind === 'LOST');
  const narrowed = isLoosened ? [] : changes.filter((entry) => entry.kind === 'CHANGED');
  const less = [
    ...phrase(
      (people, objects) => `Takes ${objects('object')} from ${people}`,
      lost.filter(({ action }) => isDataAction(action)),
    ),
    ...phrase(
      (people, objects) => `Takes the right to edit ${objects('object')} from ${people}`,
      lost.filter(({ action }) => !isDataAction(action)),
    ),
    ...phrase((people, objects) => `Shows less of ${objects('table')} to ${people}`, narrowed),
  ];
  const showsMore = loosens || more.length > 0;
  const isSafest = kind === 'bothApply' || kind === 'correct';
  return {
    showsMore,
    mayRecommend: isSafest || !showsMore,
    more: showsMore && more.length === 0 ? ['Lifts a restriction, though nobody is seen to gain today'] : more,
    less,
    rank: [
      Number(showsMore && !isSafest),
      // Of two filters that are both wanted, neither should be dropped.
      Number(showsMore && !isSafest && kind !== 'addUp'),
      // No plan can count what a reviewed view gives away.
      Number(kind === 'review'),
      // Taking a restriction's tag off also erases the record of what the data is.
      Number(kind === 'untag' && loosens),
      // A restriction that is lifted without a gain today leaves the people refused for another cause.
      Number(showsMore && more.length === 0),
      pairsOf('UNMASKED', 'EXPOSED', 'UNFILTERED'),
      pairsOf('GAINED', 'UNHIDDEN', 'REMASKED', 'NEW_ROWS', 'INFERABLE'),
      pairsIn([...lost, ...narrowed]),
      PREFERRED.indexOf(kind),
    ],
  };
}

export const byRank = (a: Consequences, b: Consequences): number =>
  a.rank.map((value, at) => value - (b.rank[at] ?? 0)).find(Boolean) ?? 0;

/** Why the first of the ranked fixes is first. `isPartial`: the plans hold only what the viewer may see. */
export function whyFirst([first, second]: readonly (Consequences & Pick<Fix, 'kind'>)[], isPartial: boolean): string {
  if (!first) return '';
  if (first.kind === 'bothApply') return 'It lets these people read again, and keeps every filter in force.';
  if (first.kind === 'correct') return 'It makes the policy say what it most likely means. Check that in the preview.';
  if (first.showsMore) {
    return second
      ? 'Every fix here widens access, so none is recommended. This one keeps the most protection.'
      : 'The only fix here widens access, so it is not recommended. Check who gains before you apply it.';
  }
  const seen = isPartial ? ', as far as you may see' : '';
  if (first.less.length === 0) return `It settles this without giving or taking anyone’s access${seen}.`;
  return second && !second.showsMore
    ? `Of the fixes that show nobody more, it takes the least away${seen}.`
    : `It is the only fix that shows nobody more${seen}.`;
}
