'use server';

import type { Result } from '@/lib/model/faults';
import { action } from '@/lib/server/action';
import { startMetalake } from '@/lib/services/metalakes';

/** Answers with the new metalake's name. */
export async function createMetalake(start: unknown): Promise<Result<string>> {
  return action((actor) => startMetalake(actor, start));
}
