import { createHmac, hash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's equivalent settings for scrypt; it takes 32 MB. A hash records its own, so these can be raised. */
const COST = [2 ** 15, 8, 3];

function derive(password: string, salt: string, [N, r, p]: readonly number[]): Promise<string> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key.toString('base64url')),
    ),
  );
}

export const randomText = (bytes: number): string => randomBytes(bytes).toString('base64url');

export const digest = (text: string): string => hash('sha256', text, 'base64url');

export const keyedDigest = (key: string, text: string): string =>
  createHmac('sha256', key).update(text).digest('base64url');

/** In constant time, whatever the lengths. */
export const sameSecret = (a: string, b: string): boolean =>
  timingSafeEqual(Buffer.from(digest(a)), Buffer.from(digest(b)));

export async function hashPassword(password: string): Promise<string> {
  const salt = randomText(16);
  return ['scrypt', COST.join(), salt, await derive(password, salt, COST)].join('$');
}

/** Without a hash the answer is no, but takes as long. */
export async function verifyPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [, cost = COST.join(), salt = '', key = ''] = stored?.split('$') ?? [];
  return sameSecret(await derive(password, salt, cost.split(',').map(Number)), key);
}
