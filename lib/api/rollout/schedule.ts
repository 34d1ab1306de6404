/** Rollouts that nobody asks for: when a policy starts or runs out, and with the switch on, at each revision. */
import { setTimeout } from 'node:timers/promises';
import { isRefusal } from '../../model/faults';
import { isEqual } from '../../model/values';
import { ADMINISTRATOR, type Store } from '../../store';
import { nextChange } from '../../targets/intended';
import { digestAt, liveSource } from './compile';
import { inTurn, type Opened, openTarget } from './opening';
import { inForceAfter, type Job, latest, run } from './run';

const POLL_MS = 500;

/** When a policy next starts or runs out after the last rollout, by its revision's dates or by today's. */
export function changesAt({ live, target }: Opened): number {
  const { inForce } = target.progress;
  if (!inForce) return Infinity;
  return Math.min(inForce.dueAt ?? Infinity, nextChange(live.state, inForce.mapping.catalog, inForce.asOf) ?? Infinity);
}

/** What the server will do by itself, and when. Trino's rules are written by the command. */
export function nextJob(opened: Opened): { job: Job; at: number } | undefined {
  const { settings, progress } = opened.target;
  const { inForce, begun, failure } = progress;
  if (settings.kind !== 'postgresql') return undefined;
  const at = changesAt(opened);
  // A date that comes after a failure does not wait for the retry.
  const notBefore = !failure ? 0 : Math.min(failure.retryAt ?? 0, at > failure.at ? at : Infinity);
  const when = (job: Job, due = 0): { job: Job; at: number } => ({ job, at: Math.max(due, notBefore) });
  if (begun && !settings.automatic) return when(begun);
  const basis = inForce && { revision: inForce.revision, mapping: inForce.mapping };
  if (settings.automatic && (begun || failure || !isEqual(basis, latest(opened))))
    return when({ ...latest(opened), cause: 'revision' });
  return basis && at < Infinity ? when({ ...basis, cause: 'time' }, at) : undefined;
}

async function runIfDue(opened: Opened): Promise<void> {
  const { store, target } = opened;
  const { inForce, begun, failure } = target.progress;
  const [next, now] = [nextJob(opened), Date.now()];
  if (!next || next.at > now) return;
  const { job } = next;
  // Most revisions leave a target as it is, and the engine is then not troubled.
  if (inForce && !begun && !failure && job.cause === 'revision') {
    const digest = await digestAt(liveSource(opened), now);
    if (digest === inForce.digest) {
      const { cause, by, at, steps } = inForce;
      const same = inForceAfter({ ...job, cause, by }, liveSource(opened), { at: now, digest }, steps);
      return store.targets.note(target.id, { inForce: { ...same, at } });
    }
  }
  await run(opened, job).catch(async (error: unknown) => {
    // A revision that cannot go out must not hold up an expiry.
    if (job.cause === 'time' || !inForce || changesAt(opened) > Date.now()) throw error;
    await run(opened, { revision: inForce.revision, mapping: inForce.mapping, cause: 'time' });
  });
}

/** Every server process runs one. They take turns on each target, and whoever comes second finds nothing to do. */
export class Scheduler {
  /** By target: when to look again, for as long as its version and its metalake's revision stay the same. */
  private plans = new Map<number, { stamp: string; at: number }>();
  private readonly working = new Map<number, Promise<void>>();
  private readonly stopped = new AbortController();

  constructor(private readonly store: Store) {}

  async start(): Promise<void> {
    const { signal } = this.stopped;
    while (!signal.aborted) {
      await this.look().catch(report);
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
  async settle(): Promise<void> {
    await this.look();
    await Promise.all(this.working.values());
  }

  /** It waits for no target, so that one slow engine holds up no other. */
  private async look(): Promise<void> {
    const heads = await this.store.targets.heads();
    const ids = new Set(heads.map(({ id }) => id));
    this.plans = new Map([...this.plans].filter(([id]) => ids.has(id)));
    for (const { id, name, version, metalake, revision } of heads) {
      const [plan, stamp] = [this.plans.get(id), `${version} ${revision}`];
      if (this.working.has(id) || (plan?.stamp === stamp && plan.at > Date.now())) continue;
      const open = (): Promise<Opened> => openTarget(this.store, ADMINISTRATOR, metalake, name);
      const tend = async (): Promise<void> => {
        const at = nextJob(await open())?.at ?? Infinity;
        this.plans.set(id, { stamp, at });
        if (at <= Date.now()) await inTurn(open, runIfDue);
      };
      this.working.set(
        id,
        tend()
          .catch(report)
          .finally(() => this.working.delete(id)),
      );
    }
  }
}

/** A refusal is on the target for all to see, or is a passing one of our own database. */
function report(error: unknown): void {
  if (!isRefusal(error)) console.error(error);
}
