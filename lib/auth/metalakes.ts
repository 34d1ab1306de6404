import type { User } from '../model/state';
import { getStore, type Actor, type MetalakeSummary, type Snapshot } from '../store';

/** A metalake as it is now, if the actor is an enabled user there. The administrator may look without being one. */
export async function openMetalake(actor: Actor, name: string): Promise<Snapshot & { user: User | undefined }> {
  return getStore().open(actor, name);
}

/** Those that `openMetalake` opens for the actor, by name. */
export async function metalakesOf(actor: Actor): Promise<MetalakeSummary[]> {
  const all = await getStore().listMetalakes();
  return all.filter(({ id }) => actor.isAdministrator || actor.accounts.some(({ metalakeId }) => metalakeId === id));
}
