import type { Database } from './database';
import { OPEN } from './proposals/closing';

/** How often the database is asked what other servers have done, while anyone waits to know. */
const INTERVAL_MS = 500;

/**
 * For each metalake's name, a text that changes with its revision, drafts, proposals and targets, and whenever a
 * session or a token may have ended. It is the same for everyone, so it must never be sent to a caller.
 */
type Fingerprints = ReadonlyMap<string, string>;

async function read(database: Database): Promise<Fingerprints> {
  const now = new Date();
  // Whatever ends a session or a token early is in the security log, whose ids may be committed out of order.
  const rows = await database.prisma.$queryRaw<{ name: string; fingerprint: string }[]>`
      SELECT m.name, md5(ROW(m.id, m.revision,
        ARRAY(SELECT (id, version) FROM drafts WHERE "metalakeId" = m.id AND "appliedAs" IS NULL ORDER BY id),
        ARRAY(SELECT (id, until > ${now}, (SELECT count(*) FROM first_approvals WHERE "proposalId" = p.id))
          FROM proposals p WHERE "metalakeId" = m.id AND status = ${OPEN} ORDER BY id),
        ARRAY(SELECT (id, version) FROM targets WHERE "metalakeId" = m.id ORDER BY id),
        ARRAY(SELECT id FROM security_events ORDER BY id DESC LIMIT 100),
        (SELECT min("expiresAt") FROM sessions WHERE "expiresAt" > ${now}),
        (SELECT min("expiresAt") FROM tokens WHERE "expiresAt" > ${now})
      )::text) AS fingerprint FROM metalakes m`;
  return new Map(rows.map(({ name, fingerprint }) => [name, fingerprint]));
}

/** Watches the database with one query for all who wait, and with none while nobody does. */
export class Activity {
  private pending: Promise<Fingerprints> | undefined;
  private readNow: (() => void) | undefined;
  private hurriedAt = -Infinity;

  constructor(private readonly database: Database) {
    // In a run of writes only the first is hurried, or a screen would never finish reading.
    database.events.on('head', () => {
      if (!this.readNow || performance.now() - this.hurriedAt < INTERVAL_MS) return;
      this.hurriedAt = performance.now();
      this.readNow();
    });
  }

  /** The result of the next query, which is made after the interval, or as soon as this process has a new revision. */
  next(): Promise<Fingerprints> {
    return (this.pending ??= new Promise((resolve) => {
      this.readNow = () => {
        clearTimeout(timer);
        this.pending = this.readNow = undefined;
        resolve(read(this.database));
      };
      const timer = setTimeout(this.readNow, INTERVAL_MS).unref();
    }));
  }
}
