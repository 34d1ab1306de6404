import { metalakesOf, type Actor } from '../auth';
import { formatTime } from '../model/time';
import { getStore, type MetalakeSummary } from '../store';
import { success } from './rest';

async function auditOf({ id, revision }: MetalakeSummary): Promise<object> {
  const { history } = await getStore();
  const entryAt = async (at: number): Promise<{ actor: string; at: number } | undefined> =>
    (await history.entries({ metalakeId: id, revision }, { revision: at, take: 1 })).entries[0];
  const [first, last] = [await entryAt(1), revision > 1 ? await entryAt(revision) : undefined];
  return {
    ...(first && { creator: first.actor, createTime: formatTime(first.at) }),
    ...(last && { lastModifier: last.actor, lastModifiedTime: formatTime(last.at) }),
  };
}

/** Those in which the actor is a user, by name. */
export async function listMetalakes(actor: Actor): Promise<Response> {
  const metalakes = [];
  for (const metalake of await metalakesOf(actor)) {
    metalakes.push({ name: metalake.name, comment: metalake.comment, audit: await auditOf(metalake) });
  }
  return success({ metalakes });
}
