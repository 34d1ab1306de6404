import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import type { Logger } from 'pino';
import type { Environment } from '../model/values';
import type { Database } from '../store/database';
import type { Decisions, Operations, RequestNote } from '.';
import { openDecisionLog } from './decision-log';
import { createLog } from './log';
import { Metrics } from './metrics';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
/** The status that nginx made customary for a caller who hung up. */
const HUNG_UP = 499;

/** For what the route table does not answer. */
const routeOf = (url: string): string => /^\/(api\/(health|auth|console)|api|_next)(?=[/?]|$)/.exec(url)?.[0] ?? 'page';

/** A read that succeeds is no news. Checks and the console's views are reads, though they are posted. */
function levelOf(method: string, route: string, status: number): 'debug' | 'info' | 'error' {
  if (status >= 500) return 'error';
  const isRead = method === 'GET' || method === 'HEAD' || route === '/api/console' || route.endsWith('/access/check');
  return isRead && (status < 400 || status === HUNG_UP) ? 'debug' : 'info';
}

/** The logs and metrics of one server process. */
export class Observer implements Operations {
  readonly requests = new AsyncLocalStorage<RequestNote>();
  readonly log: Logger;
  private readonly measures: Metrics;
  private readonly decisionLog?: ReturnType<typeof openDecisionLog>;

  /** Throws a Refusal for a setting that is wrong. */
  constructor(env: Environment, database: Database) {
    this.log = createLog(env, process.stderr, () => this.requests.getStore());
    this.decisionLog = env.TAGWARDEN_DECISION_LOG ? openDecisionLog(env.TAGWARDEN_DECISION_LOG) : undefined;
    this.measures = new Metrics(database);
  }

  /** Gives each request an id, a line in the log and a place in the metrics. */
  observing(handle: RequestListener): RequestListener {
    return (request, response) => {
      const start = performance.now();
      const method = METHODS.find((known) => known === request.method) ?? 'OTHER';
      const note: RequestNote = { requestId: randomUUID(), route: routeOf(request.url ?? '') };
      response.setHeader('X-Request-Id', note.requestId);
      response.once('close', () => {
        const ms = performance.now() - start;
        const status = response.headersSent ? response.statusCode : HUNG_UP;
        this.measures.requests.observe({ method, route: note.route, status }, ms / 1000);
        const level = levelOf(method, note.route, status);
        this.requests.run(note, () => this.log[level]({ method, status, ms: Math.round(ms) }, 'request'));
      });
      this.requests.run(note, handle, request, response);
    };
  }

  record(decisions: Decisions): void {
    this.decisionLog?.(decisions, this.requests.getStore()?.requestId);
    for (const { decision } of decisions.decided) this.measures.decisions.inc({ reason: decision.reason });
  }

  async metrics(): Promise<Response> {
    const { registry } = this.measures;
    return new Response(await registry.metrics(), { headers: { 'Content-Type': registry.contentType } });
  }
}
