import * as z from 'zod';
import { ENGINE_KINDS, type EngineKind, ENGINES } from './engines';
import { type EntitlementTable, EntitlementTables } from './entitlements';
import { Refusal } from './faults';
import { LIMITS } from './limits';

/** How to reach an engine, as the administrator gives it. The URL may hold the password. */
export const loginInput = z.object({
  url: z.string().describe('`postgresql://USER@HOST:PORT/DATABASE`, or for Trino `https://USER@HOST:PORT[/CATALOG]`.'),
  password: z.string().optional().describe('Kept encrypted, and never shown. It may also be given in the URL.'),
  passwordVariable: z.string().optional().describe("Or the variable of the server's environment that holds it."),
});
export type LoginInput = z.output<typeof loginInput>;

/** What a connector takes. Never show, log or store it whole. */
export interface Login {
  /** It may hold the password. */
  readonly url: string;
  readonly password?: string;
}

/** All that may be shown of a login. */
const ShownLogin = z.object({
  url: z.string().describe('Without the password.'),
  hasPassword: z.boolean().describe('A password is kept, encrypted.'),
  passwordVariable: z.string().optional(),
});
export type ShownLogin = Readonly<z.output<typeof ShownLogin>>;

export interface Address {
  readonly kind: EngineKind;
  /** Without the password: safe to show. */
  readonly url: string;
  readonly host: string;
  readonly port: number;
  readonly user: string;
  /** PostgreSQL's database, or Trino's catalog. Only Trino's can be empty. */
  readonly database: string;
  readonly settings: ReadonlyMap<string, string>;
  readonly password?: string;
}

const SCHEMES = new Map(
  ENGINE_KINDS.flatMap((kind) => {
    const { url } = ENGINES[kind];
    return Object.entries(url.ports).map(([scheme, port]) => [scheme, { ...url, kind, port }] as const);
  }),
);

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

const FORMS = 'Write postgresql://USER@HOST:PORT/DATABASE, or for Trino https://USER@HOST:PORT.';
const ESCAPE = 'If the password holds any of / ? # & % @, give it apart from the URL, or percent-encode it.';

/** Like an "@" in the path, these show that a password was cut in two, or stands where it would be shown. */
const MISPLACED_PASSWORD = /#|%00|\0|[^?&]password\s*=|^[^?]*&password=/i;

/** No message quotes any part of the URL: in one that is mistyped, any part may be the password. */
const invalid = (message: string): Refusal => new Refusal('invalid', [{ message, path: ['url'] }]);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid(`The URL has a "%" that starts no escape. ${ESCAPE}`);
  }
}

/** Not `searchParams`, which would read a password's "+" as a space. */
function settingsIn({ search }: URL, known: readonly string[]): Map<string, string> {
  const settings = new Map<string, string>();
  for (const pair of search.slice(1).split('&').filter(Boolean)) {
    const [name = '', ...value] = pair.split('=');
    if (!known.includes(name) || settings.has(name))
      throw invalid(`After "?" the URL may give only ${known.join(', ')}, each once. ${ESCAPE}`);
    settings.set(name, decoded(value.join('=')));
  }
  if (settings.has('sslmode') && !SSL_MODES.some((mode) => mode === settings.get('sslmode')))
    throw invalid(`The URL's sslmode must be one of ${SSL_MODES.join(', ')}.`);
  return settings;
}

/** Gives a URL that names no user the default one of its engine, if there is one. */
export function withDefaultUser(url: string): string {
  const [start = '', scheme = ''] = /^\s*(\w+:)\/\//.exec(url) ?? [];
  const user = SCHEMES.get(scheme.toLowerCase())?.defaultUser;
  return user && !/[@?]/.test(url) ? `${start}${user}@${url.slice(start.length)}` : url;
}

/** Takes a login apart, or refuses it. Nothing is left for a driver to fill in from the environment. */
export function addressOf(login: Login): Address {
  if (login.url.length > LIMITS.connectionUrlLength)
    throw invalid(`The URL is longer than ${LIMITS.connectionUrlLength} characters.`);
  const text = login.url.trim().replace(/^(jdbc:)?postgres(ql)?:/i, 'postgresql:');
  const url = URL.parse(text);
  const scheme = url && SCHEMES.get(url.protocol);
  if (!scheme || !/^[\w.:[\]-]+$/.test(url.hostname) || MISPLACED_PASSWORD.test(text) || url.pathname.includes('@'))
    throw invalid(`The URL cannot be read. ${FORMS} ${ESCAPE}`);

  const settings = settingsIn(url, ['user', 'password', ...scheme.settings]);
  const user = settings.get('user') ?? decoded(url.username);
  const passwords = new Set([login.password, decoded(url.password), settings.get('password')].filter(Boolean));
  const [password] = passwords;
  const database = decoded(url.pathname.replace(/^\/|\/$/g, ''));
  settings.delete('user');
  settings.delete('password');
  if (!user) throw invalid(`The URL names no user. ${FORMS}`);
  if (!database && scheme.needsDatabase) throw invalid(`The URL names no database. ${FORMS}`);
  if (passwords.size > 1) throw invalid('Two different passwords are given. Give one, in the URL or apart from it.');
  if (password && (password.length > LIMITS.longestPassword || password.includes('\0')))
    throw invalid(`The password is longer than ${LIMITS.longestPassword} characters, or holds a NUL.`);

  const path = database && `/${encodeURIComponent(database)}`;
  const query = [...settings].map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
  return {
    kind: scheme.kind,
    url: `${url.protocol}//${encodeURIComponent(user)}@${url.host}${path}${query && `?${query}`}`,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || scheme.port),
    user,
    database,
    settings,
    password,
  };
}

/** A connection, as it may be shown. */
export const ConnectionSummary = z.strictObject({
  name: z.string(),
  kind: z.enum(ENGINE_KINDS),
  ...ShownLogin.shape,
  /** Our name for the database, or for the one Trino catalog that the URL names. Absent: its own. */
  catalog: z.string().optional(),
  entitlements: EntitlementTables.optional(),
});
export type ConnectionSummary = Readonly<z.output<typeof ConnectionSummary>>;

export interface ConnectionInput extends LoginInput {
  readonly catalog?: string;
  readonly entitlements?: readonly EntitlementTable[];
}
