/** Runs a plan. A part that the database refuses is given up, and the rest is planned anew without it. */
import { isRefusal, Refusal } from '../../../model/faults';
import { quote } from '../../../model/values';
import { inDoubt } from '../../../targets/target';
import { type PostgresSession, sqlStateOf } from '../session';
import type { RolloutPart, FailedParts, RolloutStep } from './steps';

export const LOCK_TIMED_OUT = '55P03';
const OUT_OF_LOCKS = '53200';

/** When locks run out, this share of the steps that had run is kept, to leave room for closing the rest. */
const SHARE_KEPT = 1 / 2;

const LOCKED = 'Another transaction is using that table. Try again when it has ended.';

const ADVICE = new Map([
  [LOCK_TIMED_OUT, LOCKED],
  [OUT_OF_LOCKS, 'One transaction cannot lock so many tables. Raise max_locks_per_transaction and restart PostgreSQL.'],
  ['54000', 'The table has more grantees than PostgreSQL can hold.'],
  ['42501', "The target's role needs CREATEROLE, CREATE on the database, and the rights of the tables' owner."],
  ['2BP01', 'Drop what is built on it first.'],
  ['42P01', 'It has just gone. Try again.'],
]);

/** Faults of the connection or the server, and not of one object. */
const GENERAL = /^(08|25|53|57|58)/;

/** Something has gone or changed since the system catalog was read. */
const CONCURRENT_CHANGE = /^(3F000|42P01|42703|42704|XX000)$/;

const OTHERS_LOCKS = `
  SELECT relation AS oid, virtualtransaction AS holder, mode = 'AccessExclusiveLock' AS "isExclusive" FROM pg_locks
  WHERE locktype = 'relation' AND granted AND mode <> 'SIReadLock' AND pid IS DISTINCT FROM pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

interface Lock {
  readonly oid: number;
  readonly holder: string;
  readonly isExclusive: boolean;
}

const keyOf = ({ oid, holder }: Lock): string => `${oid} ${holder}`;

/** Changes of membership are never given up, because they carry the revocations. */
const laterParts = (steps: readonly RolloutStep[], failed: RolloutStep): RolloutPart[] =>
  steps
    .slice(Math.floor(steps.indexOf(failed) * SHARE_KEPT))
    .flatMap(({ parts }) => parts.filter((part) => !part.startsWith('role ')));

/** Runs a rollout's attempts within one transaction, which keeps the advisory lock. */
export class Execution {
  private readonly retried = new Set<string>();

  /**
   * Without `failures`, any failure ends the rollout. An urgent rollout is applied even if there are locks for only a
   * part of it.
   */
  constructor(
    private readonly session: PostgresSession,
    private readonly failures: FailedParts | undefined,
    private readonly isUrgent = false,
  ) {}

  /** Returns false if it has rolled the steps back and recorded why. A failure that cannot be worked round is thrown. */
  async attempt(steps: readonly RolloutStep[]): Promise<boolean> {
    if (steps.length === 0) return true;
    const { session } = this;
    const before = await session.query<Lock>(OTHERS_LOCKS);
    await session.query('SAVEPOINT attempt');
    for (const step of steps) {
      try {
        await session.query(step.sql);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        await this.recover(step, steps, error, before);
        return false;
      }
    }
    return true;
  }

  private async recover(
    step: RolloutStep,
    steps: readonly RolloutStep[],
    error: Refusal,
    before: readonly Lock[],
  ): Promise<void> {
    const [{ sql }, state] = [step, sqlStateOf(error)];
    const isTooLarge = state === OUT_OF_LOCKS && this.isUrgent;
    const parts = isTooLarge ? laterParts(steps, step) : step.parts;
    const said = [error.message, `It was ${quote(sql)}.`];
    const advice = ADVICE.get(state ?? '') ?? [];
    const refusal = new Refusal(error.kind, [...said, 'Nothing was changed.'].concat(advice).join(' '));
    if (!this.failures || state === undefined || (GENERAL.test(state) && !isTooLarge)) throw refusal;
    const isConcurrentChange = CONCURRENT_CHANGE.test(state) && !this.retried.has(sql);
    this.retried.add(sql);
    if (!isConcurrentChange && !this.failures.add(parts, said.concat(advice).join(' '))) throw refusal;
    await this.session.query('ROLLBACK TO attempt');
    if (state === LOCK_TIMED_OUT) this.failures.add(await this.lockedSince(before), LOCKED);
  }

  /** A lock that has outlasted one wait would cost another, so all such relations are given up at once. */
  private async lockedSince(before: readonly Lock[]): Promise<RolloutPart[]> {
    const earlier = new Set(before.map(keyOf));
    return (await this.session.query<Lock>(OTHERS_LOCKS))
      .filter((lock) => earlier.has(keyOf(lock)))
      .map(({ oid, isExclusive }): RolloutPart => `${isExclusive ? 'grants' : 'definition'} ${oid}`);
  }

  async commit(): Promise<void> {
    await this.session.query('COMMIT').catch(({ message }: Error) => {
      const doubt =
        'That was its commit, so the rollout may have taken effect. The server runs it again until it knows.';
      throw inDoubt(new Refusal('unavailable', `${message} ${doubt}`));
    });
  }
}
