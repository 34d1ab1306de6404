import { z } from 'zod';
import { metalakesOf } from '../../../auth';
import { formatTime } from '../../../model/time';
import { getStore, type MetalakeSummary } from '../../../store';
import { route, success } from '../route';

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

const Metalake = z.strictObject({ name: z.string(), comment: z.string().optional(), audit: z.unknown() });

export const METALAKE_ROUTES = [
  route(
    {
      method: 'GET',
      path: '/api/metalakes',
      summary: 'List your metalakes',
      reply: success({ metalakes: z.array(Metalake) }),
    },
    async ({ actor }) => {
      const metalakes = [];
      for (const metalake of await metalakesOf(actor)) {
        metalakes.push({ name: metalake.name, comment: metalake.comment, audit: await auditOf(metalake) });
      }
      return { metalakes };
    },
  ),
];
