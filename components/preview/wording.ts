import { ACTION_WORDS } from '@/lib/model/labels';
import type { Action } from '@/lib/model/vocabulary';

export const listed = (words: readonly string[], word: 'and' | 'or' = 'and'): string =>
  new Intl.ListFormat('en-GB', { type: word === 'and' ? 'conjunction' : 'disjunction' }).format(words);

/** No action means each leaf's read. */
export const verbOf = (action?: Action | null): string => (action ? ACTION_WORDS[action].verb : 'read');
