/** What `sslmode` means, for the store, imports and targets alike. `pg` gives the words other meanings than libpq does. */
import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions, type PeerCertificate } from 'node:tls';
import { SSL_MODES, type SslMode } from '../../model/connections';

export interface TlsSettings {
  readonly sslmode?: string;
  /** A file, or `system`. */
  readonly sslrootcert?: string;
  /** The files of the client's own certificate. */
  readonly sslcert?: string;
  readonly sslkey?: string;
  readonly sslnegotiation?: string;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export const isLoopback = (host: string): boolean =>
  isIP(host) ? LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : host.toLowerCase() === 'localhost';

/** The mode in force. Unlike libpq's default, ours is verified TLS wherever a connection can leave the machine. */
export function sslModeOf(host: string, { sslmode, sslrootcert }: TlsSettings): SslMode {
  const mode = sslmode ?? (sslrootcert || !isLoopback(host) ? 'verify-full' : 'disable');
  const known = SSL_MODES.find((each) => each === mode);
  if (!known) throw new Error(`sslmode must be one of ${SSL_MODES.join(', ')}`);
  if (sslrootcert === 'system' && known !== 'verify-full')
    throw new Error(
      'sslrootcert=system needs sslmode=verify-full, as anyone can get a certificate from those authorities',
    );
  // A Unix socket carries no TLS.
  return host.startsWith('/') ? 'disable' : known;
}

function fileIn(settings: TlsSettings, name: keyof TlsSettings): Buffer | undefined {
  const file = settings[name];
  try {
    return file ? readFileSync(file) : undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`the file that ${name} names ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}`);
  }
}

/** Unlike Node, libpq also finds an IP address among a certificate's names, if it lists no address as such. */
function checkName(host: string, certificate: PeerCertificate): Error | undefined {
  const names = certificate.subjectaltname?.split(', ') ?? [];
  const isNamed = names.includes(`DNS:${host}`) || certificate.subject?.CN === host;
  if (isIP(host) && isNamed && !names.some((name) => name.startsWith('IP Address:'))) return undefined;
  return checkServerIdentity(host, certificate);
}

/** The ways to connect, in the order in which to try them. `false` is without TLS. */
export function waysOf(host: string, settings: TlsSettings): (ConnectionOptions | false)[] {
  const mode = sslModeOf(host, settings);
  if (mode === 'disable') return [false];
  const ca = settings.sslrootcert === 'system' ? undefined : fileIn(settings, 'sslrootcert');
  // Without a root certificate libpq would refuse. Node's authorities stand in, and their word counts only with the name.
  const checksName = mode === 'verify-full' || (mode === 'verify-ca' && !ca);
  const tls: ConnectionOptions = {
    ca,
    cert: fileIn(settings, 'sslcert'),
    key: fileIn(settings, 'sslkey'),
    rejectUnauthorized: checksName || ca !== undefined,
    checkServerIdentity: checksName ? checkName : () => undefined,
  };
  if (mode === 'allow') return [false, tls];
  return mode === 'prefer' ? [tls, false] : [tls];
}

/** These messages are `pg`'s own. */
export const NO_TLS = 'The server does not support SSL connections';

const UNTRUSTED = /SELF_SIGNED|^UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|^CERT_(UNTRUSTED|SIGNATURE_FAILURE)/;

/** The cause of a failure of TLS and the setting that mends it, as it reads after a colon. */
export function tlsAdviceFor({ code = '', message }: NodeJS.ErrnoException): string | undefined {
  if (message === NO_TLS)
    return 'it does not support SSL. Turn TLS on there, or, on a network that you trust, put sslmode=disable in the URL';
  if (UNTRUSTED.test(code))
    return "its certificate is not signed by a trusted authority. Put sslrootcert=FILE in the URL, with the file of that authority's certificate";
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return 'its certificate is for another host name. Connect by that name, or put sslmode=verify-ca and sslrootcert=FILE in the URL';
  if (code === 'CERT_HAS_EXPIRED')
    return 'its certificate has expired. Renew it, or put sslmode=require in the URL, without sslrootcert, to check no certificate';
  if (code === '28000' && /(no encryption|SSL off)$/.test(message))
    return `${message}. If it takes only TLS, put sslmode=verify-full in the URL`;
  return undefined;
}
