import * as z from 'zod';
import type { ClaimedAttributes } from '../../changes/authority/claimed-attributes';
import type { Identity, SignOnFault } from '../../model/accounts';
import { name as validName } from '../../model/definitions/fields';
import { LIMITS } from '../../model/limits';
import { isMapping, numberText, quote, type Mapping } from '../../model/values';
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
  readonly attributes: ClaimedAttributes;
  /** Why each unreadable claim of an attribute could not be read. */
  readonly unreadAttributes: readonly string[];
}

const valueOf = (claims: Mapping, claim: string): unknown =>
  Object.hasOwn(claims, claim) ? (claims[claim] ?? undefined) : undefined;

const isPointedTo = ({ _claim_names: names }: Mapping, claim: string): boolean =>
  isMapping(names) && Object.hasOwn(names, claim);

function groupsIn(claims: Mapping, claim: string): Pick<IdentityClaims, 'groups' | 'unread'> {
  const given = valueOf(claims, claim);
  // With too many groups, Entra sends a pointer to them or only a flag.
  if (isPointedTo(claims, claim) || (given === undefined && claims.hasgroups)) {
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

const isUnverified = (claims: Mapping, claim: string): boolean => claim === 'email' && claims.email_verified !== true;

/** A claim's values, or the words that say why they cannot be read. Nothing if it is absent. */
function valuesIn(claims: Mapping, claim: string): string[] | string | undefined {
  if (isPointedTo(claims, claim)) return 'was left out by the provider, which sent only a pointer to it';
  const given = valueOf(claims, claim);
  if (given === undefined) return undefined;
  if (isUnverified(claims, claim)) return 'is not verified';
  const list: unknown[] = [given].flat();
  if (list.length > LIMITS.attributeValues) return `has more than ${numberText(LIMITS.attributeValues)} values`;
  const values = [];
  for (const each of list) {
    // JSON has already rounded a larger number, and the result could be someone else's value.
    const isScalar = typeof each === 'string' || typeof each === 'boolean' || Number.isSafeInteger(each);
    const text = isScalar ? String(each).trim() : undefined;
    if (text === '') continue;
    const value = validName.safeParse(text).data;
    if (value === undefined) return 'is not a value or a list of values';
    values.push(value);
  }
  return values;
}

function attributesIn(
  claims: Mapping,
  { attributeClaims }: Provider,
): Pick<IdentityClaims, 'attributes' | 'unreadAttributes'> {
  const read = Array.from(attributeClaims, ([name, claim]) => ({ name, claim, values: valuesIn(claims, claim) }));
  return {
    attributes: new Map(
      read.map(({ name, values }) => [name, typeof values === 'string' ? 'unreadable' : (values ?? 'absent')]),
    ),
    unreadAttributes: read.flatMap(({ claim, values }) =>
      typeof values === 'string' ? `The claim ${quote(claim)} ${values}` : [],
    ),
  };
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
  const name = isUnverified(claims, nameClaim) ? undefined : validName.safeParse(claims[nameClaim]).data;
  return { identity: { issuer, subject }, name, ...groupsIn(claims, groupsClaim), ...attributesIn(claims, provider) };
}
