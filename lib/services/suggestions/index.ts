import { z } from 'zod';
import { hasOnMetalake, lacking, needOn } from '../../changes';
import { changesFor } from '../../changes/suggestions';
import { parseOrRefuse } from '../../model/definitions';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { TagPatterns } from '../../model/tag-patterns';
import { counted } from '../../model/values';
import { liveContext } from '../console/context';
import { createDraft } from '../drafts';
import type { Requester } from '../requester';
import { SuggestionFilter, suggestionsFor } from './views';

/** With `allOf`, every suggestion that passes that filter, except on `columns`. Otherwise only those on `columns`. */
export const Picked = z.object({ allOf: SuggestionFilter.optional(), columns: z.array(z.string()) });
export type Picked = z.output<typeof Picked>;

/** Starts a draft that tags the picked columns. Answers with its id. */
export async function draftSuggestions(requester: Requester, { allOf, columns }: Picked): Promise<number> {
  const context = liveContext(requester);
  const named = new Set(columns);
  const { found } = await suggestionsFor(context, allOf ?? { q: '' });
  const kept = found.filter(({ name, values }) => values && named.has(name) === !allOf);
  if (kept.length === 0 || (!allOf && kept.length < named.size))
    throw new Refusal('stale', 'Not all that you picked is still suggested. Clear the selection, and pick again.');
  if (kept.length > LIMITS.suggestionsInDraft) {
    const most = counted(LIMITS.suggestionsInDraft, 'suggestion');
    throw new Refusal('invalid', `One draft takes ${most}, not ${counted(kept.length, 'column')}. Narrow the scope.`);
  }
  const message = `Tag ${counted(kept.length, 'column')} as suggested`;
  return createDraft(requester, 'Suggested tags', { message, changes: changesFor(context.state, kept) });
}

/** `version` is that of the patterns that were edited. */
export async function savePatterns({ store, live, rights }: Requester, given: unknown, version: number): Promise<void> {
  if (!hasOnMetalake(rights, 'CREATE_TAG'))
    throw lacking('change the patterns of suggested tags', needOn(live.state, 'CREATE_TAG'));
  await store.patterns.save(live, parseOrRefuse(TagPatterns, given), version);
}
