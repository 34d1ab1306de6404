/** What the server lets a browser do, on plain HTTP and behind a proxy with TLS. */
import { expect, test } from '@playwright/test';
import { findProgram } from '../../scripts/project.js';
import { Operator } from '../support/operator';
import { startProvider } from '../support/provider';
import { act, outgoingOf, startServer, WATCH_OUTGOING } from '../support/server';
import { startTlsProxy } from '../support/tls-proxy';

let server;
test.beforeAll(async () => {
  server = await startServer({ bundle: 'public/sample-company.yaml', env: WATCH_OUTGOING });
});
test.afterAll(() => server.dispose());
test.use({ ignoreHTTPSErrors: true });

/** Gives a list that grows by the directive and the culprit of each violation of the policy. */
async function violationsIn(page) {
  const violations = [];
  await page.exposeFunction('violated', (violation) => violations.push(violation));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => violated(`${event.effectiveDirective} ${event.blockedURI}`)),
  );
  return violations;
}

// e2e/screens holds every screen and dialog to the same.
test('from its start to an edit, the policy holds, and neither browser nor server calls another host', async ({
  page,
  context,
}) => {
  const violations = await violationsIn(page);
  const origins = new Set();
  context.on('request', (request) => origins.add(new URL(request.url()).origin));
  const me = new Operator(page, server);
  await me.signInByForm();
  await me.newTag('watched', 'closely');

  expect(violations).toEqual([]);
  expect([...origins]).toEqual([server.url]);
  expect(outgoingOf(server)).toEqual([]);
});

test('the policy stops a script that is not ours, and a call to another origin', async ({ page }) => {
  const violations = await violationsIn(page);
  await page.goto(`${server.url}/signin`);
  const elsewhere = `${server.url.replace('127.0.0.1', 'localhost')}/api/health`;
  await page.evaluate((url) => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    document.body.insertAdjacentHTML('beforeend', '<img src="/no-such-picture" onerror="window.ran = true">');
    setTimeout('window.ran = true');
    fetch(url).catch(() => {});
  }, elsewhere);
  await expect
    .poll(() => violations.toSorted())
    .toEqual([`connect-src ${elsewhere}`, 'script-src eval', 'script-src-attr inline', 'script-src-elem inline']);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test('every kind of reply has the headers, and a nonce of its own that no caller can choose', async ({ request }) => {
  const headers = { 'x-nonce': 'chosen', 'content-security-policy': "script-src 'nonce-chosen'" };
  const html = await (await request.get(`${server.url}/signin`, { headers })).text();
  expect(html).not.toContain('"chosen');
  const script = /\/_next\/static\/[^"]+\.js/.exec(html)[0];
  const paths = ['/', '/signin', '/no-such-page', '/api/health', '/api/metalakes', '/sample-company.yaml', script];
  const nonces = new Set();
  for (const path of paths) {
    const replied = (await request.get(server.url + path, { maxRedirects: 0 })).headers();
    expect(replied, path).toMatchObject({
      'content-security-policy': expect.stringMatching(/script-src 'self' 'nonce-[^']{24}';.*frame-ancestors 'none'/),
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-resource-policy': 'same-origin',
      'referrer-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    });
    expect(Object.keys(replied).join()).not.toMatch(/strict-transport-security|x-powered-by|access-control/);
    nonces.add(/nonce-[^']+/.exec(replied['content-security-policy'])[0]);
  }
  expect(nonces.size).toBe(paths.length);
});

test.describe('behind a proxy with TLS', () => {
  test.skip(!findProgram(['openssl']), 'OpenSSL is not installed');

  async function expectSafeCookies(context, names) {
    const cookies = (await context.cookies()).filter(({ name }) => name.includes('next-auth'));
    expect(cookies.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    for (const cookie of cookies) {
      const name = expect.stringMatching(/^__(Host|Secure)-/);
      expect(cookie).toMatchObject({ name, secure: true, httpOnly: true, sameSite: 'Lax' });
    }
  }

  const hstsAt = async (page, url) => (await page.request.get(url)).headers()['strict-transport-security'];

  test('that says so, cookies are for TLS alone and the console works', async ({ page, context }) => {
    const proxy = await startTlsProxy(() => server.url, { 'x-forwarded-proto': 'https' });
    try {
      const me = new Operator(page, proxy);
      await me.signInByForm();
      await me.newTag('proxied');
      expect(new URL(page.url()).origin).toBe(proxy.url);
      await expectSafeCookies(context, ['__Secure-next-auth.session-token', '__Host-next-auth.csrf-token']);
      expect(await hstsAt(page, `${proxy.url}/api/health`)).toBe('max-age=31536000');

      // As when someone leaves a page just as its action is sent: Next then passes the action on by itself.
      expect(await act(page.request, `${proxy.url}/signin`, 'readInvitation', 'x')).toContain('This link has expired');
    } finally {
      proxy.close();
    }
  });

  test('that does not, NEXTAUTH_URL has the same effect, on single sign-on too @thorough', async ({
    page,
    context,
  }) => {
    const provider = await startProvider();
    const proxy = await startTlsProxy(() => server.url);
    try {
      await server.stop();
      await server.start({ ...provider.env, TAGWARDEN_OIDC_METALAKE: 'larkspur', NEXTAUTH_URL: proxy.url });
      provider.allow(proxy.url);
      provider.people.set('u-1', { preferred_username: 'zoe' });
      const violations = await violationsIn(page);
      await page.goto(proxy.url);
      await page.getByRole('button', { name: 'Continue with Acme ID' }).click();
      await page.getByLabel('Login').fill('u-1');
      await expectSafeCookies(context, ['__Secure-next-auth.state', '__Secure-next-auth.pkce.code_verifier']);
      await page.getByRole('button', { name: 'Continue' }).click();
      await expect(page.getByRole('link', { name: 'Account of zoe' })).toBeVisible();
      await expectSafeCookies(context, ['__Secure-next-auth.session-token']);
      expect(await hstsAt(page, `${proxy.url}/signin`)).toBe('max-age=31536000');
      expect(violations).toEqual([]);
    } finally {
      proxy.close();
      provider.close();
    }
  });
});
