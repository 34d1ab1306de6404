'use server';

import { asId, asSecret, asText } from '@/lib/server/request';
import { attempt } from '@/lib/server/failure';
import { saveConnection as save } from '@/lib/services/imports/connections';
import { type Actor, requireActor } from '@/lib/auth';
import type { ConnectionInput } from '@/lib/model/connections';
import type { Result } from '@/lib/model/faults';
import { getStore, type Snapshot, type Store } from '@/lib/store';

const watched = (
  metalake: string,
  route: string,
  work: (store: Store, actor: Actor, live: Snapshot) => Promise<unknown>,
): Promise<Result<void>> =>
  attempt(async () => {
    const actor = await requireActor();
    const store = await getStore();
    const live = await store.open(actor, asText(metalake));
    await store.securityLog.watch(actor, metalake, route, () => work(store, actor, live));
  });

export async function saveConnection(metalake: string, name: string, input: ConnectionInput): Promise<Result<void>> {
  return watched(metalake, 'connection', (_, actor, live) => save(actor, live, asSecret(name), input, {}));
}

export async function deleteConnection(metalake: string, name: string): Promise<Result<void>> {
  return watched(metalake, 'connection', (store, actor, live) => store.connections.delete(actor, live, asText(name)));
}

/** Whether an import's draft also drops what has gone from its source, and removes what lifts a restriction. */
export async function chooseRemovals(
  metalake: string,
  id: number,
  drops: boolean,
  lifts: boolean,
): Promise<Result<void>> {
  return watched(metalake, 'import', (store, actor, live) =>
    store.imports.choose(actor, live, asId(id), { drops: drops === true, lifts: lifts === true }),
  );
}
