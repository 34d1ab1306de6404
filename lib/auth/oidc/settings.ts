import { name as validName } from '../../model/definitions/fields';
import { Refusal } from '../../model/faults';
import { type Environment, quote } from '../../model/values';

export interface Provider {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret: string;
  readonly scope: string;
  readonly nameClaim: string;
  readonly groupsClaim: string;
  /** For each attribute that single sign-on gives, its claim. */
  readonly attributeClaims: ReadonlyMap<string, string>;
  /** On the button. */
  readonly label: string;
  /** Where anyone whom the provider knows becomes a user, whatever their groups. */
  readonly metalake?: string;
  /** In lower case. The ID token's `hd` must be one of them. */
  readonly hostedDomains?: readonly string[];
}

const PREFIX = 'TAGWARDEN_OIDC_';
const NAMES = [
  'ISSUER',
  'CLIENT_ID',
  'CLIENT_SECRET',
  'SCOPE',
  'NAME_CLAIM',
  'GROUPS_CLAIM',
  'ATTRIBUTE_CLAIMS',
  'LABEL',
  'METALAKE',
  'HOSTED_DOMAIN',
] as const;

function refuse(message: string): never {
  throw new Refusal('invalid', message);
}

/** Google's issuer is the same for everyone who has an account there, so it takes a domain as well. */
function domainsIn(given: string | undefined, issuer: string): string[] | undefined {
  const setting = `${PREFIX}HOSTED_DOMAIN`;
  if (given === undefined) {
    if (new URL(issuer).hostname !== 'accounts.google.com') return undefined;
    refuse(`Single sign-on with Google needs ${setting}, such as example.com. Otherwise any Google account would do.`);
  }
  const domains = given.split(',').map((domain) => domain.trim().toLowerCase());
  if (domains.every((domain) => /^[a-z\d-]+(\.[a-z\d-]+)+$/.test(domain))) return domains;
  refuse(`${setting} must be a domain such as example.com, or several with commas between, not ${quote(given)}.`);
}

/** Reads `department, region=sales_regions`. */
function attributeClaimsIn(given: string | undefined): Map<string, string> {
  const setting = `${PREFIX}ATTRIBUTE_CLAIMS`;
  const claims = new Map<string, string>();
  for (const entry of given?.split(',').filter((each) => each.trim()) ?? []) {
    const [written, claim = written] = entry.split(/=(.*)/s).map((part) => part.trim());
    const attribute = validName.safeParse(written).data;
    if (attribute === undefined || !claim)
      refuse(`${setting} must list claims, as in department,region=sales_regions, but has ${quote(entry.trim())}.`);
    if (claims.has(attribute)) refuse(`${setting} names the attribute ${quote(attribute)} twice.`);
    claims.set(attribute, claim);
  }
  return claims;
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
  const hostedDomains = domainsIn(optional('HOSTED_DOMAIN'), issuer);
  return {
    issuer,
    hostedDomains,
    clientId: required('CLIENT_ID'),
    clientSecret: required('CLIENT_SECRET'),
    scope,
    // Google sends no `preferred_username`.
    nameClaim: optional('NAME_CLAIM') ?? (hostedDomains ? 'email' : 'preferred_username'),
    groupsClaim: optional('GROUPS_CLAIM') ?? 'groups',
    attributeClaims: attributeClaimsIn(optional('ATTRIBUTE_CLAIMS')),
    label: optional('LABEL') ?? 'single sign-on',
    metalake: optional('METALAKE'),
  };
}
