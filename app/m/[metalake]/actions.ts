'use server';

import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { action } from '@/lib/server/action';
import { asText, parseJson } from '@/lib/server/request';
import * as rollout from '@/lib/services/rollout';
import { getStore } from '@/lib/store';

/**
 * Every edit in the console. The changes come as JSON text, because React drops a key named `__proto__` from an
 * action's arguments. Answers with the metalake's name, which a write can change.
 */
export async function write(metalake: string, json: string, message: string, reason = ''): Promise<Result<string>> {
  return action(async (actor) => {
    const changes = parseJson(json) as Change[];
    const provenance = { route: 'console', message: asText(message), reason: asText(reason) };
    return (await getStore().write(actor, asText(metalake), changes, provenance)).state.name;
  });
}

export async function deleteMetalake(metalake: string): Promise<Result<void>> {
  return action(async (actor) => void (await rollout.deleteMetalake(getStore(), actor, asText(metalake))));
}
