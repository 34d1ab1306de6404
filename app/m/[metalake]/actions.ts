'use server';

import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { action } from '@/lib/server/action';
import { asText, parseJson } from '@/lib/server/request';
import * as rollout from '@/lib/services/rollout';
import { type Outcome, writeForm } from '@/lib/services/write';
import { getStore } from '@/lib/store';

/**
 * Every edit in the console. The changes come as JSON text, because React drops a key named `__proto__` from an
 * action's arguments.
 */
export async function write(metalake: string, json: string, message?: string, reason = ''): Promise<Result<Outcome>> {
  return action(async (actor) => {
    const words = { message: message === undefined ? undefined : asText(message), reason: asText(reason) };
    return writeForm(actor, asText(metalake), parseJson(json) as Change[], words);
  });
}

export async function deleteMetalake(metalake: string): Promise<Result<void>> {
  return action(async (actor) => void (await rollout.deleteMetalake(getStore(), actor, asText(metalake))));
}
