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

export interface IdentityClaims {
  readonly identity: Identity;
  /** Only ever the name of a new user. Absent if the provider gave none that can be used. */
  readonly name?: string;
  /** Absent if the provider did not say, or not so that it can be read. No group changes then. */
  readonly groups?: readonly string[];
  /** Why the provider's list of groups could not be read, if it has one. */
  readonly unread?: string;
}

function groupsIn(claims: Mapping, claim: string): Pick<IdentityClaims, 'groups' | 'unread'> {
  const given = Object.hasOwn(claims, claim) ? (claims[claim] ?? undefined) : undefined;
  // With too many groups, Entra sends a pointer to them or only a flag.
  const isPointedTo = isMapping(claims._claim_names) && Object.hasOwn(claims._claim_names, claim);
  if (isPointedTo || (given === undefined && claims.hasgroups)) {
    return { unread: `The provider left out the claim ${quote(claim)}, as there are too many groups` };
  }
  if (given === undefined) return {};
  const values = [given].flat();
  const malformed = { unread: `The claim ${quote(claim)} is not a list of at most ${LIMITS.claimedGroups} names` };
  if (values.length > LIMITS.claimedGroups || values.some((value) => typeof value !== 'string')) return malformed;
  // What cannot be a name is the value of no group here, but a list of nothing else is not an empty list.
  const groups = values.flatMap((value) => validName.safeParse(value).data ?? []);
  return groups.length === 0 && values.length > 0 ? malformed : { groups };
}

/** Only `hd` says that an organization manages a Google account: anyone can make one with an address of any domain. */
function requireDomain({ hostedDomains }: Provider, { hd }: Mapping): void {
  if (!hostedDomains || (typeof hd === 'string' && hostedDomains.includes(hd.toLowerCase()))) return;
  const has = hd === undefined ? 'no hosted domain' : `the hosted domain ${quote(hd)}`;
  throw new TurnedAway('OtherDomain', `The ID token has ${has}, not ${hostedDomains.join(' or ')}`);
}

/** Some providers put names and groups in the ID token, and others only in UserInfo. `hd` counts only in the token. */
export const mergeClaims = (idToken: Mapping, { hd, ...userInfo }: Mapping): Mapping => ({ ...userInfo, ...idToken });

/** `claims` have been verified to come from the provider. */
export function readClaims(provider: Provider, claims: Mapping): IdentityClaims {
  const { issuer, nameClaim, groupsClaim } = provider;
  if (claims.iss !== issuer)
    throw new TurnedAway('BadClaims', `The issuer is ${quote(claims.iss)}, not ${quote(issuer)}`);
  const subject = Subject.safeParse(claims.sub).data;
  if (subject === undefined) throw new TurnedAway('BadClaims', `${quote(claims.sub)} is not a subject`);
  requireDomain(provider, claims);
  const isUnverified = nameClaim === 'email' && claims.email_verified !== true;
  const name = isUnverified ? undefined : validName.safeParse(claims[nameClaim]).data;
  return { identity: { issuer, subject }, name, ...groupsIn(claims, groupsClaim) };
}
