import * as z from 'zod';
import type { Identity, SignOnFault } from '../../model/accounts';
import { name as validName } from '../../model/definitions/fields';
import { LIMITS } from '../../model/limits';
import { isMapping, quote, type Mapping } from '../../model/values';
import type { Provider } from './settings';

/** A sign-on that is turned away. `fault` picks what the person is told, and the message goes to the security log. */
export class TurnedAway extends Error {
  constructor(
    readonly fault: SignOnFault,
    message: string,
  ) {
    super(message);
  }
}

/** As OpenID Connect defines one. It is compared as it is, never normalised. */
export const Subject = z.string().regex(/^[ -~]{1,255}$/, 'A subject has 1 to 255 ASCII characters.');

export interface Claims {
  readonly identity: Identity;
  /** Only ever the name of a new user. Absent if the provider gave none that can be used. */
  readonly name?: string;
  readonly groups: readonly string[];
}

function groupsIn(claims: Mapping, claim: string): string[] {
  // With too many groups, a provider sends a pointer to them. Reading that as "none" would lift their restrictions.
  if (isMapping(claims._claim_names) && claim in claims._claim_names) {
    throw new TurnedAway('BadClaims', `The claim ${quote(claim)} was left out, as it is too long`);
  }
  const groups = [claims[claim] ?? []].flat();
  if (groups.length > LIMITS.claimedGroups || groups.some((group) => typeof group !== 'string')) {
    throw new TurnedAway(
      'BadClaims',
      `The claim ${quote(claim)} is not a list of at most ${LIMITS.claimedGroups} names`,
    );
  }
  // What cannot be a name is the name of no group here.
  return groups.flatMap((group) => validName.safeParse(group).data ?? []);
}

/** `claims` have been verified to come from the provider. */
export function readClaims({ issuer, nameClaim, groupsClaim }: Provider, claims: Mapping): Claims {
  if (claims.iss !== issuer)
    throw new TurnedAway('BadClaims', `The issuer is ${quote(claims.iss)}, not ${quote(issuer)}`);
  const subject = Subject.safeParse(claims.sub).data;
  if (subject === undefined) throw new TurnedAway('BadClaims', `${quote(claims.sub)} is not a subject`);
  const isUnverified = nameClaim === 'email' && claims.email_verified !== true;
  const name = isUnverified ? undefined : validName.safeParse(claims[nameClaim]).data;
  return { identity: { issuer, subject }, name, groups: groupsIn(claims, groupsClaim) };
}
