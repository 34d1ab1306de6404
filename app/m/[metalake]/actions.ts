'use server';

import { asText, parseJson } from '@/lib/server/request';
import { attempt } from '@/lib/server/failure';
import * as rollout from '@/lib/services/rollout';
import * as auth from '@/lib/auth';
import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { getStore } from '@/lib/store';

/**
 * Every edit in the console. The changes come as JSON text, because React drops a key named `__proto__` from an
 * action's arguments. Answers with the metalake's name, which a write can change.
 */
export async function write(metalake: string, json: string, message: string, reason = ''): Promise<Result<string>> {
  return attempt(async () => {
    const actor = await auth.requireActor();
    const changes = parseJson(json) as Change[];
    const store = await getStore();
    return (
      await store.write(actor, asText(metalake), changes, {
        route: 'console',
        message: asText(message),
        reason: asText(reason),
      })
    ).state.name;
  });
}

export async function deleteMetalake(metalake: string): Promise<Result<void>> {
  return attempt(async () => {
    const actor = await auth.requireActor();
    await rollout.deleteMetalake(await getStore(), actor, asText(metalake));
  });
}
