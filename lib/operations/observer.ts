import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import type { Decision } from '../model/state';
import type { Environment } from '../model/values';
import type { Database } from '../store/database';
import { type Operations, REQUEST_ID, type RequestNote } from '.';
import { recorder } from './decision-log';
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

/** The logs and metrics of a server, which its front process keeps. */
export class Observer implements Operations {
  readonly log: Logger;
  readonly record: Operations['record'];
  private readonly measures: Metrics;

  /** Throws a Refusal for a setting that is wrong. */
  constructor(env: Environment, database: Database) {
    this.log = createLog(env, process.stderr);
    this.record = recorder(env, (reasons) => this.count(reasons));
    this.measures = new Metrics(database);
  }

  /** Gives a request an id, a line in the log and a place in the metrics. Whoever answers it adds to the note. */
  observe(request: IncomingMessage, response: ServerResponse): RequestNote {
    const start = performance.now();
    const method = METHODS.find((known) => known === request.method) ?? 'OTHER';
    const note: RequestNote = { requestId: randomUUID(), route: routeOf(request.url ?? '') };
    request.headers[REQUEST_ID] = note.requestId;
    response.setHeader('X-Request-Id', note.requestId).on('close', () => {
      const ms = performance.now() - start;
      const status = response.headersSent ? response.statusCode : HUNG_UP;
      this.measures.requests.observe({ method, route: note.route, status }, ms / 1000);
      const level = levelOf(method, note.route, status);
      if (this.log.isLevelEnabled(level)) this.log[level]({ ...note, method, status, ms: Math.round(ms) }, 'request');
    });
    return note;
  }

  count(reasons: readonly Decision['reason'][]): void {
    for (const reason of reasons) this.measures.decisions.inc({ reason });
  }

  metrics(): Promise<string> {
    return this.measures.registry.metrics();
  }
}
