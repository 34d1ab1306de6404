import { currentActor, type Actor } from '../../auth';
import { ApiRefusal } from '../../model/api-refusal';
import { Refusal } from '../../model/faults';
import { normalize } from '../../model/names';
import { distinct, quote } from '../../model/values';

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
  const text = Buffer.from(header ?? '', 'latin1').toString();
  const roles = text.split(',').map((role) => normalize(role.trim()));
  if (roles.length === 1 && (roles[0] === '' || roles[0] === 'ALL')) return undefined;
  if (roles.length === 1 && roles[0] === 'NONE') return [];
  if (!roles.some((role) => role === '' || role === 'ALL' || role === 'NONE')) return distinct(roles);
  const rule = 'takes ALL, NONE, or names of roles with commas between them';
  throw new ApiRefusal('IllegalActiveRoles', `The header ${ACTIVE_ROLES} ${rule}, not ${quote(text)}.`);
}

/** Who is calling, with the roles that they ask to have active. */
export async function requireCaller(request: Request): Promise<Actor> {
  refuseOtherSites(request);
  const actor = await currentActor();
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
