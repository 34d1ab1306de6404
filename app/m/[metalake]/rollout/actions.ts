'use server';

import { z } from 'zod';
import { asText } from '@/lib/server/request';
import { actionIn } from '@/lib/server/action';
import * as rollout from '@/lib/services/rollout';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import type { Requester } from '@/lib/services/requester';

const asFlag = (value: boolean): boolean => parseOrRefuse(z.boolean(), value);

const acting = <T>(metalake: string, work: (requester: Requester) => Promise<T>): Promise<Result<T>> =>
  actionIn(metalake, work, 'console');

export async function linkTarget(metalake: string, name: string, def: unknown, isNew: boolean): Promise<Result<void>> {
  return acting(metalake, (requester) => rollout.linkTarget(requester, { name, def, isNew: asFlag(isNew) }));
}

export async function unlinkTarget(metalake: string, name: string, force: boolean): Promise<Result<void>> {
  return acting(metalake, (requester) => rollout.unlinkTarget(requester, { name: asText(name), force: asFlag(force) }));
}

export async function setAutomatic(metalake: string, name: string, isOn: boolean): Promise<Result<void>> {
  return acting(metalake, (requester) => rollout.setAutomatic(requester, asText(name), asFlag(isOn)));
}

/** Gives the number of parts that the engine refused. */
export async function rollOut(
  metalake: string,
  name: string,
  digest: string,
  remove: boolean,
): Promise<Result<number>> {
  return acting(metalake, async (requester) => {
    const asked = { name: asText(name), digest: asText(digest), remove: asFlag(remove) };
    return (await rollout.rollOut(requester, asked)).reports.filter(({ isFault }) => isFault).length;
  });
}

export async function verifyTarget(metalake: string, name: string): Promise<Result<void>> {
  return acting(metalake, async (requester) => void (await rollout.verifyTarget(requester, asText(name))));
}
