import { z } from 'zod';
import type { Actor } from '../../auth';
import { changesFor } from '../../changes/suggestions';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { counted } from '../../model/values';
import { getStore } from '../../store';
import { SuggestionFilter, suggestionsFor } from './views';
import { contextFor } from '../console/context';

/** With `allOf`, every suggestion that passes that filter but for `columns`. Otherwise those of `columns` alone. */
export const Picked = z.object({ allOf: SuggestionFilter.optional(), columns: z.array(z.string()) });
export type Picked = z.output<typeof Picked>;

/** Starts a draft that tags the picked columns. Answers with its id. */
export async function draftSuggestions(actor: Actor, metalake: string, { allOf, columns }: Picked): Promise<number> {
  const context = await contextFor(actor, metalake);
  const named = new Set(columns);
  const { found } = await suggestionsFor(context, allOf ?? { q: '' });
  const kept = found.filter(({ name, values }) => values && named.has(name) === !allOf);
  if (kept.length === 0 || (!allOf && kept.length < named.size))
    throw new Refusal('stale', 'Not all that you picked is still suggested. Clear the selection, and pick again.');
  if (kept.length > LIMITS.suggestionsInDraft) {
    const most = counted(LIMITS.suggestionsInDraft, 'suggestion');
    throw new Refusal('invalid', `One draft takes ${most}, not ${counted(kept.length, 'column')}. Narrow the scope.`);
  }
  const store = await getStore();
  const step = {
    message: `Tag ${counted(kept.length, 'column')} as suggested`,
    changes: changesFor(context.state, kept),
  };
  return store.drafts.create(actor, await store.open(actor, metalake), 'Suggested tags', step);
}
