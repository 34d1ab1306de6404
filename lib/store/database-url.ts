import type { TlsSettings } from '../connectors/postgresql/tls';
import type { Environment } from '../model/values';

const SETTINGS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslnegotiation'] as const;

/** The spellings of `pg` that hosting providers hand out, as values of `ssl` or `sslmode`. */
const ALIASES = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
  ['no-verify', 'require'],
]);

/** Takes the settings of TLS out of `DATABASE_URL`, where `pg` would act on them. As in libpq, PG* variables fill the gaps. */
export function splitTls(url: string, env: Environment): { connectionString: string; tls: TlsSettings } {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error('it does not start with postgresql://');
  // Not `URL`, which refuses the empty host of a URL that names a Unix socket.
  const [, base, query] = /^([^?]*)\??([^#]*)/.exec(url)!;
  const given = new URLSearchParams(query);
  const valueOf = (name: string): string | undefined => given.getAll(name).at(-1) || undefined;
  const tls = Object.fromEntries(
    SETTINGS.map((name) => [name, valueOf(name) ?? (env[`PG${name.toUpperCase()}`] || undefined)]),
  );
  const mode = valueOf('sslmode') ?? valueOf('ssl') ?? tls.sslmode;
  const rest = query!
    .split('&')
    .filter((pair) => ![...SETTINGS, 'ssl'].some((name) => new URLSearchParams(pair).has(name)));
  return {
    connectionString: `${base}?${rest.join('&')}`,
    tls: { ...tls, sslmode: mode && (ALIASES.get(mode) ?? mode) },
  };
}
