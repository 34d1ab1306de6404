import { headers } from 'next/headers';
import { cache } from 'react';
import type { Proof } from '../../auth/sessions';
import { Refusal } from '../../model/faults';
import type { Actor } from '../../store';
import { actorOf, proofIn } from '../caller';

/** Who is calling this page or action. */
export const currentActor = cache(async (): Promise<Actor | undefined> => actorOf(await headers()));

export const currentProof = async (): Promise<Proof | undefined> => proofIn(await headers());

export async function requireActor(): Promise<Actor> {
  const actor = await currentActor();
  if (!actor) throw new Refusal('unauthenticated', 'Sign in first.');
  return actor;
}
