import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Environment } from '../model/values';

const HEADERS = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Permissions-Policy', 'camera=(), geolocation=(), microphone=(), payment=(), usb=()'],
  ['Referrer-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
  ['X-Frame-Options', 'DENY'],
]);

/** A year, for this host alone: those below it may be somebody else's. */
const ONLY_TLS = 'max-age=31536000';

const POLICY = [
  "default-src 'self'",
  // A nonce cannot cover style attributes, and the toasts add their sheet without one.
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** Gives a reply the headers that tell a browser what it may do. */
export function setSecurityHeaders(
  { headers, url }: IncomingMessage,
  response: ServerResponse,
  env: Environment,
): void {
  // Node draws the bytes of many ids at once, which is several times quicker than drawing for each request.
  const nonce = Buffer.from(randomUUID().replaceAll('-', ''), 'hex').toString('base64');
  const policy = `script-src 'self' 'nonce-${nonce}'; ${POLICY}`;
  // Next takes the nonce for its scripts from the request's policy, and app/layout.tsx from the other header.
  headers['content-security-policy'] = policy;
  headers['x-nonce'] = nonce;
  response.setHeaders(HEADERS).setHeader('Content-Security-Policy', policy);
  if (url?.startsWith('/api')) response.setHeader('Cache-Control', 'no-store');
  // A browser heeds it only over TLS, so a caller who lies about that gains nothing.
  if (env.NEXTAUTH_URL?.startsWith('https:') || headers['x-forwarded-proto']?.includes('https')) {
    response.setHeader('Strict-Transport-Security', ONLY_TLS);
  }
}
