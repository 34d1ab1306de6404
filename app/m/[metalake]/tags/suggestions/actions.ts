'use server';

import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { actionIn } from '@/lib/server/action';
import { asId } from '@/lib/server/request';
import * as suggestions from '@/lib/services/suggestions';

/** Answers with the new draft's id. */
export async function draftSuggestions(metalake: string, picked: suggestions.Picked): Promise<Result<number>> {
  return actionIn(metalake, (requester) =>
    suggestions.draftSuggestions(requester, parseOrRefuse(suggestions.Picked, picked)),
  );
}

export async function savePatterns(metalake: string, patterns: unknown, version: number): Promise<Result<void>> {
  return actionIn(metalake, (requester) => suggestions.savePatterns(requester, patterns, asId(version)));
}
