import { cookies, headers } from 'next/headers';
import { ADDRESS_HEADER } from '../../model/accounts';
import { LIMITS } from '../../model/limits';
import { DAY_MS } from '../../model/time';
import type { Browser } from '../../auth/browser';
import { hasSecureCookies } from '../caller';

/** The browser that calls this action or route. Its cookie is for TLS alone whenever the session's is. */
export async function currentBrowser(): Promise<Browser> {
  const [sent, jar] = [await headers(), await cookies()];
  const secure = hasSecureCookies(sent);
  const name = `${secure ? '__Host-' : ''}tagwarden.browser`;
  const maxAge = (LIMITS.knownBrowserDays * DAY_MS) / 1000;
  return {
    address: sent.get(ADDRESS_HEADER) ?? '',
    marks: jar.get(name)?.value.split('~', LIMITS.knownBrowserPasswords) ?? [],
    keep: (marks) =>
      void jar.set(name, marks.join('~'), { secure, httpOnly: true, sameSite: 'lax', path: '/', maxAge }),
  };
}
