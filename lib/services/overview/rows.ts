import { matcher } from '../../model/names';
/** What the Overview's list is made of. */

export const TOPICS = ['errors', 'rollout', 'checks', 'approvals', 'ending', 'sensitive', 'warnings'] as const;
export type Topic = (typeof TOPICS)[number];

export interface AttentionRow {
  readonly key: string;
  /** Words, and the names that stand among them. */
  readonly title: readonly (string | { readonly name: string })[];
  readonly detail: string;
  /** How many it touches, such as "3 people" and "1 object". */
  readonly touches: readonly string[];
  readonly action: {
    readonly label: string;
    readonly screen: string;
    readonly query?: Readonly<Record<string, string | number>>;
  };
}

/** A run of the list. Only the rows that are shown are made. */
export interface Section {
  readonly total: number;
  rows(from: number, to: number): Promise<readonly AttentionRow[]>;
}

export const NO_ROWS: Section = { total: 0, rows: async () => [] };

/** A row whose counts may be costly, and are then left until it is shown. */
export interface LazyRow extends Omit<AttentionRow, 'touches'> {
  readonly touches: AttentionRow['touches'] | (() => Promise<AttentionRow['touches']>);
}

const titleText = (title: AttentionRow['title']): string =>
  title.map((part) => (typeof part === 'string' ? part : part.name)).join('');

/** The rows that match the search. */
export function sectionOf(all: readonly LazyRow[], q: string): Section {
  const matches = matcher(q);
  const found = all.filter(({ title, detail }) => matches(`${titleText(title)} ${detail}`));
  const withCounts = async ({ touches, ...row }: LazyRow): Promise<AttentionRow> => ({
    ...row,
    touches: typeof touches === 'function' ? await touches() : touches,
  });
  return { total: found.length, rows: (from, to) => Promise.all(found.slice(from, to).map(withCounts)) };
}
