import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import type { Contract } from './contract';

export const ADMIN_TOKEN = 'a-token-for-tests';

/** Not `fetch`, which tidies a URL and refuses some methods. */
export async function exchange(origin, method, path, headers, body?) {
  const payload = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const sized = payload === undefined ? {} : { 'Content-Length': Buffer.byteLength(payload) };
  const given = Object.entries({ ...sized, ...headers }).filter(([, value]) => value !== undefined);
  const sent = request(origin, { method, path, headers: Object.fromEntries(given), agent: false });
  const [response] = await once(sent.end(payload), 'response');
  // A server that refuses a body unread may hang up before all of it is sent.
  sent.on('error', () => {});
  const type = response.headers['content-type']?.split(';')[0];
  const reply = await text(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    type,
    body: reply && type?.endsWith('json') ? JSON.parse(reply) : reply,
  };
}

/** Checks every reply against the OpenAPI document. A path that does not start with /api is within the metalake. */
export class Api {
  constructor(
    readonly origin: string,
    readonly contract: Contract,
    readonly metalake = '',
    private readonly headers = {},
  ) {}

  /** An undefined header is not sent. */
  with(headers) {
    return new Api(this.origin, this.contract, this.metalake, { ...this.headers, ...headers });
  }

  as(token) {
    return this.with({ Authorization: token && `Bearer ${token}` });
  }

  in(metalake) {
    return new Api(this.origin, this.contract, metalake, this.headers);
  }

  private urlOf(path) {
    return path.startsWith('/api') ? path : `/api/metalakes/${encodeURIComponent(this.metalake)}${path}`;
  }

  /** Gives `{ status, headers, type, body }`, whatever the status. */
  async send(method, path, body?) {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}`, 'Content-Type': 'application/json', ...this.headers };
    const reply = await exchange(this.origin, method, this.urlOf(path), headers, body);
    this.contract.check(method, this.urlOf(path), reply);
    return reply;
  }

  /** Expects success, and gives the body. A write is first sent as a dry run, which must change nothing. */
  async ok(method, path, body?) {
    if (this.contract.operationFor(method, this.urlOf(path))?.hasDryRun && !path.includes('dryRun=')) {
      const before = await this.everything();
      await this.ok(method, `${path}${path.includes('?') ? '&' : '?'}dryRun=true`, body);
      expect(await this.everything(), `the dry run of ${method} ${path}`).toEqual(before);
    }
    const reply = await this.send(method, path, body);
    expect(reply.status, `${method} ${path}: ${reply.body.message}`).toBeLessThan(300);
    return reply.body;
  }

  get = (path) => this.ok('GET', path);
  post = (path, body?) => this.ok('POST', path, body);
  put = (path, body?) => this.ok('PUT', path, body);
  patch = (path, body?) => this.ok('PATCH', path, body);
  delete = (path) => this.ok('DELETE', path);

  /** Expects an error such as `404 NoSuchTag`, and gives its body. */
  async fails(expected, method, path, body?) {
    const reply = await this.send(method, path, body);
    expect(`${reply.status} ${reply.body.type}`, `${method} ${path}: ${reply.body.message}`).toBe(
      `${expected}Exception`,
    );
    return reply.body;
  }

  /** The metalake's content and the time of its last write, as the administrator sees them. */
  private async everything() {
    const admin = new Api(this.origin, this.contract, this.metalake);
    return [(await admin.send('GET', '/bundle')).body, (await admin.send('GET', '')).body];
  }
}
