import { ACTION_WORDS } from '@/lib/model/labels';
import type { Action } from '@/lib/model/vocabulary';

/** No action means each leaf's read. */
export const verbOf = (action?: Action | null): string => (action ? ACTION_WORDS[action].verb : 'read');
