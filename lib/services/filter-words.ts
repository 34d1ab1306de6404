/** The words for filters that an answer holds as text. The console has no parser. */
import { contradictionIn, filterPhrase } from '../model/filter-words';
import type { Phrase } from '../model/sentence';
import { checkJoinedFilter } from '../model/sql';

export interface FilterWords {
  /** What follows "where", if the filter can be said in words. */
  readonly phrase?: Phrase;
  /** Why no row can pass, as a clause. */
  readonly contradiction?: string;
}

export function filterWords(filter: string | null): FilterWords {
  const checked = filter === null ? '' : checkJoinedFilter(filter);
  if (typeof checked === 'string') return {};
  return { phrase: filterPhrase(checked.tree), contradiction: contradictionIn(checked.tree) };
}
