'use server';

import { asId, asText } from '@/lib/server/request';
import { attempt } from '@/lib/server/failure';
import * as suggestions from '@/lib/services/suggestions';
import { requireActor } from '@/lib/auth';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import type { TagPattern } from '@/lib/model/tag-patterns';
import { getStore } from '@/lib/store';

/** Answers with the new draft's id. */
export async function draftSuggestions(metalake: string, picked: suggestions.Picked): Promise<Result<number>> {
  return attempt(async () =>
    suggestions.draftSuggestions(await requireActor(), asText(metalake), parseOrRefuse(suggestions.Picked, picked)),
  );
}

export async function savePatterns(
  metalake: string,
  patterns: readonly TagPattern[],
  version: number,
): Promise<Result<void>> {
  return attempt(async () => {
    const actor = await requireActor();
    const store = await getStore();
    await store.patterns.save(actor, await store.open(actor, asText(metalake)), patterns, asId(version));
  });
}
