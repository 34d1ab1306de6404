/**
 * Next redirects a path with a trailing or doubled slash, resolves `%2E%2E`, and answers a malformed escape or an
 * unusual method by itself, not in JSON. So the server hands the API its method and URL in a header, as they arrived.
 */
import type { IncomingMessage } from 'node:http';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';

const HEADER = 'x-tagwarden-target';
const PLAIN_PATH = /^\/api(\/\w[\w.-]*)*(\?|$)/;
const PLAIN_METHOD = /^(GET|HEAD|POST|PUT|PATCH|DELETE)$/;

/** Call it before Next sees the request. What Next might alter goes straight to the route table. */
export function keepRequestLine(request: IncomingMessage): void {
  const { method = '', url = '' } = request;
  delete request.headers[HEADER];
  if (!/^\/api([/?]|$)/.test(url)) return;
  request.headers[HEADER] = `${method} ${url}`;
  if (PLAIN_PATH.test(url) && PLAIN_METHOD.test(method)) return;
  request.url = '/api';
  if (!PLAIN_METHOD.test(method)) request.method = 'POST';
}

export interface RequestLine {
  readonly method: string;
  /** Still escaped, without a trailing slash. */
  readonly path: string;
  readonly search: string;
}

export function requestLineOf(request: Request): RequestLine {
  const { pathname, search } = new URL(request.url);
  const [method = request.method, url = pathname + search] = request.headers.get(HEADER)?.split(' ') ?? [];
  const [path = '', ...query] = url.split('?');
  return { method, path: path.replace(/\/$/, ''), search: query.join('?') };
}

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    const advice = 'Write "%" as "%25", and other letters as their bytes in UTF-8.';
    throw new Refusal('invalid', `${quote(text)} in the URL has a malformed percent escape. ${advice}`);
  }
}
