'use server';

import type { ConnectionInput } from '@/lib/model/connections';
import type { Result } from '@/lib/model/faults';
import { actionIn } from '@/lib/server/action';
import { asId, asSecret, asText } from '@/lib/server/request';
import * as connections from '@/lib/services/imports/connections';
import * as reports from '@/lib/services/imports/reports';

export async function saveConnection(metalake: string, name: string, input: ConnectionInput): Promise<Result<void>> {
  return actionIn(
    metalake,
    async (requester) => void (await connections.saveConnection(requester, asSecret(name), input)),
    'connection',
  );
}

export async function deleteConnection(metalake: string, name: string): Promise<Result<void>> {
  return actionIn(
    metalake,
    async (requester) => void (await connections.deleteConnection(requester, asText(name))),
    'connection',
  );
}

/** Whether an import's draft also drops what has gone from its source, and removes what lifts a restriction. */
export async function chooseRemovals(
  metalake: string,
  id: number,
  drops: boolean,
  lifts: boolean,
): Promise<Result<void>> {
  const choices = { drops: drops === true, lifts: lifts === true };
  return actionIn(metalake, (requester) => reports.chooseRemovals(requester, asId(id), choices), 'import');
}
