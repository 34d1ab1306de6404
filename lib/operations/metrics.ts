import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { REASONS } from '../model/vocabulary';
import type { Database } from '../store/database';

/** Every label takes its values from a fixed set, and none holds a name that a user chose. */
export class Metrics {
  readonly registry = new Registry();

  readonly requests = new Histogram({
    name: 'tagwarden_http_request_duration_seconds',
    help: 'How long requests took to answer.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers: [this.registry],
  });

  readonly decisions = new Counter({
    name: 'tagwarden_decisions_total',
    help: 'Decisions given by the check route.',
    labelNames: ['reason'],
    registers: [this.registry],
  });

  constructor(database: Database) {
    const registers = [this.registry];
    collectDefaultMetrics({ register: this.registry });
    for (const reason of REASONS) this.decisions.inc({ reason }, 0);
    new Gauge({
      name: 'tagwarden_database_up',
      help: 'Whether the database answers.',
      registers,
      async collect() {
        this.set(Number(await database.isUp()));
      },
    });
    new Counter({
      name: 'tagwarden_revision_lookups_total',
      help: 'Queries for the current revision. Requests that arrive together share one.',
      registers,
      collect() {
        this.reset();
        this.inc(database.counts.lookUps);
      },
    });
    new Counter({
      name: 'tagwarden_catch_ups_total',
      help: 'Times that this process was behind, by whether it replayed the log or read all the rows.',
      labelNames: ['source'],
      registers,
      collect() {
        this.reset();
        this.inc({ source: 'log' }, database.counts.replays);
        this.inc({ source: 'rows' }, database.counts.loads);
      },
    });
  }
}
