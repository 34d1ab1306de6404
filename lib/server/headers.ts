import { randomBytes } from 'node:crypto';
import type { RequestListener } from 'node:http';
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

const policyFor = (nonce: string, dev: boolean): string =>
  [
    "default-src 'self'",
    // In development React evaluates text to show the server's stacks.
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ''}`,
    // A nonce cannot cover style attributes, and the toasts add their sheet without one.
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Gives every reply the headers that tell a browser what it may do. */
export function withSecurityHeaders(handle: RequestListener, env: Environment, dev: boolean): RequestListener {
  const isPublicUrlSecure = env.NEXTAUTH_URL?.startsWith('https:');
  return (request, response) => {
    const nonce = randomBytes(16).toString('base64');
    const policy = policyFor(nonce, dev);
    // Next takes the nonce for its scripts from the request's policy, and app/layout.tsx from the other header.
    Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
    response.setHeaders(HEADERS).setHeader('Content-Security-Policy', policy);
    // A browser heeds it only over TLS, so a caller who lies about that gains nothing.
    if (isPublicUrlSecure || request.headers['x-forwarded-proto']?.includes('https')) {
      response.setHeader('Strict-Transport-Security', ONLY_TLS);
    }
    handle(request, response);
  };
}
