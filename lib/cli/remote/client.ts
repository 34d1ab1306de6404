import type { ErrorBody } from '../../server/rest/errors';
import { Refusal } from '../../model/faults';
import { isMapping, listed, quote } from '../../model/values';

const badInput = (message: string): Refusal => new Refusal('invalid', message);

export interface ServerOptions {
  readonly metalake?: string;
  readonly json?: boolean;
}

type Body = string | FormData;
export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** A Tagwarden server, as TAGWARDEN_URL and TAGWARDEN_TOKEN name it. Whatever goes wrong is a Refusal. */
export class Client {
  readonly url: string;
  private readonly token: string;

  constructor(
    /** Without one, the server's only metalake is taken. */
    public chosen: string | undefined,
    private readonly signal?: AbortSignal,
  ) {
    const { TAGWARDEN_URL: address = '', TAGWARDEN_TOKEN: token = '' } = process.env;
    const url = URL.canParse(address) ? new URL(address) : undefined;
    // Neither value is quoted, as either may hold a secret.
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw badInput("Set TAGWARDEN_URL to the server's address, such as https://tagwarden.example.com.");
    }
    this.url = url.origin + url.pathname.replace(/\/$/, '');
    this.token = token.trim();
    if (!/^[ -~]+$/.test(this.token)) {
      throw badInput("Set TAGWARDEN_TOKEN to a token, such as the server's TAGWARDEN_ADMIN_TOKEN: one line of ASCII.");
    }
  }

  /** The name of the server's only metalake, or nothing if it has none. */
  async onlyMetalake(): Promise<string | undefined> {
    const { metalakes } = await this.exchange<{ metalakes: { name: string }[] }>(['metalakes'], 'GET', '');
    const names = metalakes.map(({ name }) => name);
    if (names.length <= 1) return names[0];
    throw badInput(`The server has several metalakes: ${listed(names.map(quote))}. Choose one with --metalake.`);
  }

  async metalake(): Promise<string> {
    this.chosen ??= await this.onlyMetalake();
    if (this.chosen === undefined) throw new Refusal('missing', `The server at ${this.url} has no metalake yet.`);
    return this.chosen;
  }

  /** Calls any route of the metalake. The reply must have one of the fields `expected`. */
  async call<T>(method: string, route: string, expected: readonly string[], query?: Query, body?: Body): Promise<T> {
    return this.exchange(expected, method, await this.pathOf(route, query), body);
  }

  /** As `call`, for the one field that is wanted of the reply. */
  async field<T>(method: string, route: string, field: string, query?: Query, body?: Body): Promise<T> {
    return (await this.call<Record<string, T>>(method, route, [field], query, body))[field] as T;
  }

  /** GETs a file, whose body comes at the pace at which it is read. */
  async download(route: string, query: Query): Promise<{ headers: Headers; body: AsyncIterable<Uint8Array> }> {
    const response = await this.send('GET', await this.pathOf(route, query));
    const { status, headers } = response;
    if (status !== 200 || !headers.has('Content-Disposition'))
      throw this.refusalOf(status, await this.replyIn(response));
    const cut = new Refusal('unavailable', `The download from ${this.url} broke off, so what came is not whole.`);
    async function* body(): AsyncIterable<Uint8Array> {
      try {
        yield* response.body as unknown as AsyncIterable<Uint8Array>;
      } catch {
        throw cut;
      }
    }
    return { headers, body: body() };
  }

  private async pathOf(route: string, query: Query = {}): Promise<string> {
    const metalake = await this.metalake();
    if (/^\.{0,2}$/.test(metalake)) throw badInput(`A metalake cannot be named ${quote(metalake)}.`);
    const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
    return `/${encodeURIComponent(metalake)}${route}?${new URLSearchParams(given)}`;
  }

  private async exchange<T>(expected: readonly string[], method: string, path: string, body?: Body): Promise<T> {
    const response = await this.send(method, path, body);
    const [{ status }, reply] = [response, await this.replyIn(response)];
    if ([200, 202].includes(status) && isMapping(reply) && expected.some((field) => field in reply)) return reply as T;
    throw this.refusalOf(status, reply);
  }

  private refusalOf(status: number, reply: unknown): Refusal {
    if (status === 431) return badInput('The message and the reason are too long for a URL. Shorten them.');
    const kind = status >= 500 ? 'unavailable' : status === 409 ? 'stale' : 'invalid';
    if (!isMapping(reply) || !Array.isArray(reply.faults)) {
      return new Refusal(
        kind,
        `${this.url} answered with HTTP ${status}, and not as Tagwarden does. Check TAGWARDEN_URL.`,
      );
    }
    if (status === 401) return badInput(`The server at ${this.url} does not accept the token in TAGWARDEN_TOKEN.`);
    return new Refusal(kind, reply.faults as ErrorBody['faults'], { proposable: reply.proposable === true });
  }

  private send(method: string, path: string, body?: Body): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.token}` };
    return this.reaching(
      fetch(`${this.url}/api/metalakes${path}`, { method, headers, body, signal: this.signal, redirect: 'manual' }),
    );
  }

  private async replyIn(response: Response): Promise<unknown> {
    return parsed(await this.reaching(response.text()));
  }

  private async reaching<T>(exchange: Promise<T>): Promise<T> {
    try {
      return await exchange;
    } catch (error) {
      const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Refusal('unavailable', `Cannot reach the server at ${this.url} (${message || code}).`);
    }
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
