import { getStore, type Actor, type MetalakeSummary } from '../store';

/** The metalakes that the actor may open, by name. */
export async function metalakesOf(actor: Actor): Promise<MetalakeSummary[]> {
  const all = await getStore().listMetalakes();
  return all.filter(({ id }) => actor.isAdministrator || actor.accounts.some(({ metalakeId }) => metalakeId === id));
}
