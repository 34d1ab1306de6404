import { headers } from 'next/headers';
import { cache } from 'react';
import { Refusal } from '../model/faults';
import type { Actor } from '../store';
import { currentProof } from './options';
import { actorOfProof } from './sessions';
import { actorOfToken } from './tokens';

/** Who is calling this page, action or route. A bearer token decides alone: a wrong one is not saved by a cookie. */
export const currentActor = cache(async (): Promise<Actor | undefined> => {
  const [, scheme, value = ''] = /^(Bearer|Basic) +(.+)$/i.exec((await headers()).get('authorization') ?? '') ?? [];
  if (scheme?.toLowerCase() === 'bearer') return actorOfToken(value);
  // A Basic password that is no token may be meant for a proxy in front, and then the cookie counts.
  const byBasic =
    scheme &&
    (await actorOfToken(
      Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, ''),
    ));
  if (byBasic) return byBasic;
  const proof = await currentProof();
  return proof && actorOfProof(proof);
});

export async function requireActor(): Promise<Actor> {
  const actor = await currentActor();
  if (!actor) throw new Refusal('unauthenticated', 'Sign in first.');
  return actor;
}
