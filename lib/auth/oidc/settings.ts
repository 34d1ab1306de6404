import { Refusal } from '../../model/faults';
import { type Environment, quote } from '../../model/values';

export interface Provider {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret: string;
  readonly scope: string;
  readonly nameClaim: string;
  readonly groupsClaim: string;
  /** On the button. */
  readonly label: string;
  /** Where anyone whom the provider knows becomes a user, whatever their groups. */
  readonly metalake?: string;
}

const PREFIX = 'TAGWARDEN_OIDC_';
const NAMES = [
  'ISSUER',
  'CLIENT_ID',
  'CLIENT_SECRET',
  'SCOPE',
  'NAME_CLAIM',
  'GROUPS_CLAIM',
  'LABEL',
  'METALAKE',
] as const;

function refuse(message: string): never {
  throw new Refusal('invalid', message);
}

/** Nothing if no variable is set. Half a setting, or a misspelt one, is refused. */
export function providerIn(env: Environment): Provider | undefined {
  const given = Object.keys(env).filter((name) => name.startsWith(PREFIX) && env[name]);
  if (given.length === 0) return undefined;
  const unknown = given.find((name) => !NAMES.some((known) => name === PREFIX + known));
  if (unknown) refuse(`There is no setting ${unknown}. After ${PREFIX} comes one of ${NAMES.join(', ')}.`);
  const optional = (name: (typeof NAMES)[number]): string | undefined => env[PREFIX + name] || undefined;
  const required = (name: (typeof NAMES)[number]): string =>
    optional(name) ?? refuse(`Single sign-on needs ${PREFIX}${name} as well as ${given[0]}.`);

  const issuer = required('ISSUER');
  if (!URL.canParse(issuer) || !/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(issuer)) {
    refuse(`${PREFIX}ISSUER must be an https URL, or one on this machine, not ${quote(issuer)}.`);
  }
  const scope = optional('SCOPE') ?? 'openid profile email';
  if (!scope.split(' ').includes('openid'))
    refuse(`${PREFIX}SCOPE must hold "openid", which ${quote(scope)} does not.`);
  return {
    issuer,
    clientId: required('CLIENT_ID'),
    clientSecret: required('CLIENT_SECRET'),
    scope,
    nameClaim: optional('NAME_CLAIM') ?? 'preferred_username',
    groupsClaim: optional('GROUPS_CLAIM') ?? 'groups',
    label: optional('LABEL') ?? 'single sign-on',
    metalake: optional('METALAKE'),
  };
}
