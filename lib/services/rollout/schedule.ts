/** The work that nobody asks for: revocations, dates and the switch, the look at each system catalog, and verifying. */
import { setTimeout } from 'node:timers/promises';
import { isAppliedByServer } from '../../model/engines';
import { isRefusal, type Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { ADMINISTRATOR, type Store } from '../../store';
import { nextChange } from '../../targets/intended';
import { Requester } from '../requester';
import { check } from './check';
import { connect } from './compile';
import { follow, isFollowed } from './follow';
import { type InTurn, inTurn, type Open, type Opened, openTarget } from './opening';
import { isOut, isRetried, noteFailed, retryAfter } from './progress';
import { needsVerifying, verifyInForce } from './verify';
import { isOwedNoted, noteOwed } from './written';

const POLL_MS = 500;
/** How often a process asks whether a check is its to make. */
const CLAIM_MS = 10_000;
/** How long a process that lacks a target's password or key leaves its rollouts to the others. */
const YIELD_MS = 2000;

/** The next moment at which a target needs the server, if nothing is written meanwhile. */
function nextMoment({ live, target }: Opened, after: number): number {
  const { approved, failure } = target.progress;
  const moments = [
    nextChange(live.state, target.settings.mapping.catalog, after),
    approved?.dueAt,
    isRetried(target) ? failure?.retryAt : undefined,
  ];
  return Math.min(...moments.map((at) => (at !== undefined && at > after ? at : Infinity)));
}

const hasSecrets = (opened: Opened): Promise<boolean> =>
  connect(opened).then(
    ({ hashKey }) => hashKey !== undefined,
    () => false,
  );

/** The engine may have been left half changed, so the next rollout compares it again, and clears the failure. */
async function noteInterrupted(opened: InTurn, cause: Refusal): Promise<void> {
  const { settings, progress } = opened.target;
  if (!isAppliedByServer(settings)) return;
  const owed = progress.owed ?? (isOut(opened.target) ? { since: Date.now(), cause: 'restore' as const } : undefined);
  await noteFailed(opened, cause, { ...progress, owed });
}

/** What to do at once, whether or not its time has come. */
export interface Forced {
  readonly check?: boolean;
  readonly verify?: boolean;
}

/** Every server process runs one. They take turns on each target, and whoever comes second finds nothing to do. */
export class Scheduler {
  /** By target: when to look again, for as long as its version and its metalake's revision stay the same. */
  private plans = new Map<number, { stamp: string; at: number }>();
  private claims = new Map<number, number>();
  /** Each kind of work on each target goes on apart, so that a slow one holds up no other. */
  private readonly working = new Map<string, { id: number; done: Promise<void> }>();
  /** By target: until when it is left alone. */
  private readonly paused = new Map<number, number>();
  private readonly stopped = new AbortController();

  /** `onWork` is told the ids of the targets that are being worked on, whenever work begins or ends. */
  constructor(
    private readonly store: Store,
    private readonly onWork?: (ids: number[]) => void,
  ) {}

  /**
   * `losses` has, by target, how many processes in a row ran out of memory while they worked on it. Each such target
   * waits for a retry, so that work which never fits does not end every process as soon as it starts.
   */
  async pause(losses: ReadonlyMap<number, number>, cause: Refusal): Promise<void> {
    if (losses.size === 0) return;
    for (const [id, count] of losses) this.paused.set(id, retryAfter(count));
    for (const { name, metalake } of (await this.store.targets.heads()).filter(({ id }) => losses.has(id)))
      await inTurn(this.opener(metalake, name), (opened) => noteInterrupted(opened, cause));
  }

  async start(): Promise<void> {
    const { signal } = this.stopped;
    while (!signal.aborted) {
      await this.tend().catch(report);
      const now = Date.now();
      const waits = [...this.plans.values()].map(({ at }) => at - now).filter((wait) => wait > 0);
      await setTimeout(Math.min(POLL_MS, ...waits), undefined, { signal, ref: false }).catch(() => {});
    }
  }

  /** A rollout that is cut short by the end of the process is taken up again by the next. */
  stop(): void {
    this.stopped.abort();
  }

  /** Resolves when all that is due now has been tried. */
  async settle(forced: Forced = {}): Promise<void> {
    await this.idle();
    await this.tend(forced);
    await this.idle();
  }

  private opener(metalake: string, name: string): Open {
    return async () => openTarget(await Requester.open(ADMINISTRATOR, metalake, this.store), name);
  }

  private async idle(): Promise<void> {
    while (this.working.size > 0) await Promise.all([...this.working.values()].map(({ done }) => done));
  }

  private begin(kind: string, id: number, work: () => Promise<void>): void {
    const key = `${kind} ${id}`;
    if (this.working.has(key)) return;
    const tell = (): void => this.onWork?.([...this.working.values()].map((job) => job.id));
    const done = work().catch(report);
    this.working.set(key, { id, done: done.then(() => this.working.delete(key)).then(tell) });
    tell();
  }

  /** It waits for no target. */
  private async tend(forced: Forced = {}): Promise<void> {
    const heads = await this.store.targets.heads();
    const ids = new Set(heads.map(({ id }) => id));
    this.plans = new Map([...this.plans].filter(([id]) => ids.has(id)));
    this.claims = new Map([...this.claims].filter(([id]) => ids.has(id)));
    for (const { id, name, version, metalake, revision } of heads) {
      const open = this.opener(metalake, name);
      const [plan, stamp, now] = [this.plans.get(id), `${version} ${revision}`, Date.now()];
      if (now < (this.paused.get(id) ?? 0)) continue;
      if (plan?.stamp !== stamp || plan.at <= now) this.begin('follow', id, () => this.follow(open, stamp));
      if (forced.check || forced.verify || Math.abs(now - (this.claims.get(id) ?? 0)) >= CLAIM_MS)
        this.begin('check', id, () => this.check(open, id, forced));
    }
  }

  private async follow(open: Open, stamp: string): Promise<void> {
    const [now, opened] = [Date.now(), await open()];
    const { id, settings } = opened.target;
    try {
      if (!isAppliedByServer(settings)) {
        if (!(await isOwedNoted(opened, now))) await inTurn(open, noteOwed);
      } else if (!(await isFollowed(opened, now))) {
        if (!(await hasSecrets(opened))) await setTimeout(YIELD_MS);
        await inTurn(open, follow);
      }
      this.plans.set(id, { stamp, at: nextMoment(opened, now) });
    } catch (error) {
      // The failure may be one of our own database, and so be noted nowhere.
      this.plans.set(id, { stamp, at: Date.now() + LIMITS.firstRetrySeconds * 1000 });
      throw error;
    }
  }

  /** Of several processes, the one that claims a check or a verification makes it. */
  private async check(open: Open, id: number, forced: Forced): Promise<void> {
    this.claims.set(id, Date.now());
    const opened = await open();
    if (!opened.target.progress.inForce) return;
    const patience = (await hasSecrets(opened)) ? 1 : 2;
    const { targets } = this.store;
    const isClaimed = await targets.claim(id, 'checkBegunAt', LIMITS.catalogCheckSeconds * patience);
    if (!isClaimed && !forced.check && !forced.verify) return;
    await check(open);
    const isDue = needsVerifying((await open()).target, Date.now());
    if (forced.verify || (isDue && (await targets.claim(id, 'verifyBegunAt', LIMITS.reverifySeconds * patience))))
      this.begin('verify', id, () => verifyInForce(open));
  }
}

/** A refusal is on the target for all to see, or is a passing one of our own database. */
function report(error: unknown): void {
  if (!isRefusal(error)) console.error(error);
}
