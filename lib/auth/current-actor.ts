import { getServerSession } from 'next-auth';
import { headers } from 'next/headers';
import { cache } from 'react';
import { Refusal } from '../model/faults';
import type { Actor } from '../store';
import { authOptions } from './options';
import { actorOfProof, actorOfToken } from './sign-in';

/** Who is calling this page, action or route. A bearer token decides alone: a wrong one is not saved by a cookie. */
export const currentActor = cache(async (): Promise<Actor | undefined> => {
  const token = /^Bearer +(.+)$/i.exec((await headers()).get('authorization') ?? '')?.[1];
  if (token) return actorOfToken(token);
  const proof = (await getServerSession(authOptions()))?.proof;
  return proof && actorOfProof(proof);
});

export async function requireActor(): Promise<Actor> {
  const actor = await currentActor();
  if (!actor) throw new Refusal('unauthenticated', 'Sign in first.');
  return actor;
}
