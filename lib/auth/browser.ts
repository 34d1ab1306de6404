/**
 * Device cookies, as OWASP describes them. A browser that has given the right password gets a mark for it, and is no
 * stranger at its next sign-in. A mark signs nobody in, and a new password voids it.
 */
import { LIMITS } from '../model/limits';
import { DAY_MS } from '../model/time';
import { keyedDigest, sameSecret } from './hash';
import { signInSetup } from './setup';

/** Where a password comes from. */
export interface Browser {
  readonly address: string;
  /** The marks in its cookie, the newest first. */
  readonly marks: readonly string[];
  /** The mark of the unlock link by which it came. */
  readonly link?: string;
  /** Replaces the marks in its cookie. */
  keep(marks: readonly string[]): void;
}

export const STRANGER: Browser = { address: '', marks: [], keep: () => {} };

type Carrier = 'browser' | 'link';

/** `stamp` stands for the password as it is stored. */
export const markFor = (stamp: string, carrier: Carrier, expiresAt: number): string =>
  `${expiresAt}.${keyedDigest(signInSetup().secret, `mark ${carrier} ${expiresAt} ${stamp}`)}`;

function fits(mark: string, stamp: string, carrier: Carrier): boolean {
  const expiresAt = parseInt(mark);
  return expiresAt > Date.now() && sameSecret(mark, markFor(stamp, carrier, expiresAt));
}

/** What the browser has to show for this password. */
export function shownBy({ marks, link }: Browser, stamp: string): Carrier[] {
  const held = { browser: marks, link: link === undefined ? [] : [link] };
  return (['browser', 'link'] as const).filter((carrier) => held[carrier].some((mark) => fits(mark, stamp, carrier)));
}

export function remember(browser: Browser, passwords: readonly { stamp: string }[]): void {
  const expiresAt = Date.now() + LIMITS.knownBrowserDays * DAY_MS;
  const others = browser.marks.filter((mark) => !passwords.some(({ stamp }) => fits(mark, stamp, 'browser')));
  const marks = [...passwords.map(({ stamp }) => markFor(stamp, 'browser', expiresAt)), ...others];
  browser.keep(marks.slice(0, LIMITS.knownBrowserPasswords));
}
