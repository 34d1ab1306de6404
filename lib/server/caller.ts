import { parse } from 'hono/utils/cookie';
import { getToken, type GetTokenParams } from 'next-auth/jwt';
import { digest } from '../auth/hash';
import { actorOfProof, type Proof } from '../auth/sessions';
import { signInSetup } from '../auth/setup';
import { actorOfToken } from '../auth/tokens';
import { ApiRefusal } from '../model/api-refusal';
import { Refusal } from '../model/faults';
import { normalize } from '../model/names';
import { distinct, quote } from '../model/values';
import type { Actor } from '../store';

export const ACTIVE_ROLES = 'X-Gravitino-Active-Roles';

/** A browser sends its cookie whichever site asks it to, but it also says which site that is. */
function refuseOtherSites({ method, headers }: Request): void {
  // No page can make a browser add a bearer token, and a request that has one is not judged by its cookie.
  if (method === 'GET' || method === 'HEAD' || /^Bearer +\S/i.test(headers.get('authorization') ?? '')) return;
  const origin = headers.get('origin');
  const host = headers.get('x-forwarded-host')?.split(',')[0]?.trim() ?? headers.get('host');
  const isOurs =
    origin === null
      ? !/-site$/.test(headers.get('sec-fetch-site') ?? '')
      : URL.canParse(origin) && new URL(origin).host === host;
  if (isOurs) return;
  throw new Refusal('forbidden', `A page of ${origin ? quote(origin) : 'another site'} cannot change anything here.`);
}

/** Gravitino's syntax: names with commas between them, `NONE`, or `ALL`, which an empty header means too. */
function activeRolesIn(header: string | null): string[] | undefined {
  if (!header) return undefined;
  const text = Buffer.from(header, 'latin1').toString();
  const roles = text.split(',').map((role) => normalize(role.trim()));
  if (roles.length === 1 && (roles[0] === '' || roles[0] === 'ALL')) return undefined;
  if (roles.length === 1 && roles[0] === 'NONE') return [];
  if (!roles.some((role) => role === '' || role === 'ALL' || role === 'NONE')) return distinct(roles);
  const rule = 'takes ALL, NONE, or names of roles with commas between them';
  throw new ApiRefusal('IllegalActiveRoles', `The header ${ACTIVE_ROLES} ${rule}, not ${quote(text)}.`);
}

/** Whether cookies are for TLS alone, by next-auth's rule. */
export function hasSecureCookies(headers: Headers): boolean {
  const { NEXTAUTH_URL } = process.env;
  return NEXTAUTH_URL ? NEXTAUTH_URL.startsWith('https:') : (headers.get('x-forwarded-proto') ?? 'http') !== 'http';
}

/** What a request's cookie holds. Whether that still counts is for `actorOfProof` to say. */
export async function proofIn(headers: Headers): Promise<Proof | undefined> {
  // Given the headers, next-auth would take a bearer token for a cookie.
  const req = { cookies: parse(headers.get('cookie') ?? ''), headers: {} } as GetTokenParams['req'];
  return (await getToken({ req, secret: signInSetup().secret, secureCookie: hasSecureCookies(headers) }))?.proof;
}

/** A bearer token decides alone: a wrong one is not saved by a cookie. */
export async function actorOf(headers: Headers): Promise<Actor | undefined> {
  const [, scheme, value = ''] = /^(Bearer|Basic) +(.+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  if (scheme?.toLowerCase() === 'bearer') return actorOfToken(value);
  // A Basic password that is no token may be meant for a proxy in front, and then the cookie counts.
  const password = String(Buffer.from(value, 'base64')).replace(/^[^:]*:/, '');
  const byBasic = scheme && (await actorOfToken(password));
  if (byBasic) return byBasic;
  const proof = await proofIn(headers);
  const actor = proof && (await actorOfProof(proof));
  return actor && { ...actor, signIn: digest(`sign-in ${proof.session}`) };
}

/** Who is calling, with the roles that they ask to have active. */
export async function requireCaller(request: Request): Promise<Actor> {
  refuseOtherSites(request);
  const actor = await actorOf(request.headers);
  if (!actor) {
    throw new Refusal(
      'unauthenticated',
      request.headers.has('authorization')
        ? 'The server does not accept this token.'
        : 'Send a token as "Authorization: Bearer TOKEN", or sign in.',
    );
  }
  const activeRoles = activeRolesIn(request.headers.get(ACTIVE_ROLES));
  return activeRoles ? { ...actor, activeRoles } : actor;
}
