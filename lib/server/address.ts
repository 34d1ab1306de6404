import type { IncomingMessage } from 'node:http';
import { isIPv4, isIPv6 } from 'node:net';
import { ADDRESS_HEADER } from '../model/accounts';
import { Refusal } from '../model/faults';
import { type Environment, quote } from '../model/values';

/** How many proxies in front of the server each add an entry to `X-Forwarded-For`. */
export function proxiesIn({ TAGWARDEN_PROXIES: given }: Environment): number {
  if (!given || /^\d$/.test(given)) return Number(given ?? 0);
  throw new Refusal('invalid', `TAGWARDEN_PROXIES must be a number of proxies from 0 to 9, not ${quote(given)}.`);
}

/** An IPv6 address counts by its first 64 bits, because one subscriber can choose the rest. */
function networkOf(entry: string): string | undefined {
  // Some proxies add the port.
  const address = entry.replace(/^\[(.*)\](?::\d+)?$/, '$1').replace(/^(?:::ffff:)?([\d.]+)(?::\d+)?$/i, '$1');
  if (isIPv4(address)) return address;
  if (!isIPv6(address)) return undefined;
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  const prefix = groups.slice(0, 4).map((group) => parseInt(group, 16).toString(16));
  return `${prefix.join(':')}::/64`;
}

/** A caller can write any entries at the start of `X-Forwarded-For`, so they are counted from its end. */
export function addressOf(peer: string, forwardedFor: string, proxies: number): string {
  const forwarded = proxies > 0 ? forwardedFor.split(',').at(-proxies)?.trim() : undefined;
  return networkOf(forwarded ?? '') ?? networkOf(peer) ?? '';
}

/** Tells sign-in where a request comes from, as Next gives a route no socket. It replaces a caller's own such header. */
export function setAddress({ headers, socket, url }: IncomingMessage, proxies: number): void {
  const isSignIn = url?.startsWith('/api/auth/');
  headers[ADDRESS_HEADER] = isSignIn
    ? addressOf(socket.remoteAddress ?? '', String(headers['x-forwarded-for']), proxies)
    : '';
}
