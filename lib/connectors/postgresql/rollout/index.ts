import { runInSlices } from '../../../changes/slices';
import type { EngineRelation } from '../../../model/engine-views';
import { Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { loadSqlParser } from '../../../model/sql';
import type { Intended } from '../../../targets/intended';
import { isLimited } from '../../../targets/outcomes';
import { asReport, type Driver, type Rollout, type Target } from '../../../targets/target';
import { type PostgresSession, sqlStateOf, withPostgres } from '../session';
import { readPostgresViews } from '../views';
import { cutOff } from './cut-off';
import { Execution, LOCK_TIMED_OUT } from './execute';
import { fingerprintOf } from './fingerprint';
import { sendKey } from './hash-key';
import type { PgRole } from './installed';
import { isOfAnyTarget, qualified } from './names';
import { type RolloutPlan, planRollout } from './plan';
import { RELATION_NAMES, ROLES } from './queries';
import { readInstalled } from './read';
import { FailedParts } from './steps';
import { verify } from './verify';

export interface PostgresqlOptions {
  readonly lockSeconds?: number;
  readonly otherRolloutSeconds?: number;
  /** Cuts the connection, which leaves the database as it was. */
  readonly signal?: AbortSignal;
}

/** One lock serves all the targets of a database, as two may share a table. It spells "tagwardn". */
export const ADVISORY_LOCK = '8386097743574230126';

const NOTHING: Intended = { tables: [], logins: [], usersOf: new Map(), skipped: [], reports: [] };

const isLogin = ({ canLogin, name }: PgRole): boolean => canLogin && !isOfAnyTarget(name);

/** After one part has waited in vain, each other gets this share of the time. */
const LATER_WAITS = 1 / 4;

function queryNamesOf({ tables, viewSchemas }: Pick<RolloutPlan, 'tables' | 'viewSchemas'>): Rollout['queryNames'] {
  const limited = tables.filter(({ cases }) => cases.some(({ outcome }) => isLimited(outcome)));
  return Object.fromEntries(
    limited.map(({ table, relation, needsView }) => {
      const schema = (needsView && viewSchemas.get(relation.schema)) || relation.schema;
      return [table.fullName, { name: qualified({ schema, name: relation.name }), isView: needsView }];
    }),
  );
}

const rolloutOf = ({ steps, rowSecurity, notes, viewSchemas, tables }: RolloutPlan): Rollout => ({
  steps: steps.map(({ sql }) => sql),
  rowSecurity,
  reports: notes.map(asReport),
  viewSchemas: Array.from(viewSchemas, ([schema, views]) => ({ schema, views })),
  queryNames: queryNamesOf({ tables, viewSchemas }),
});

export function postgresqlDriver(target: Target, options: PostgresqlOptions = {}): Driver {
  const { lockSeconds = LIMITS.lockSeconds, otherRolloutSeconds = LIMITS.otherRolloutSeconds, signal } = options;

  const setSeconds = (session: PostgresSession, setting: string, seconds: number): Promise<unknown> =>
    session.query('SELECT set_config($1, $2, false)', [setting, `${Math.ceil(seconds * 1000)}ms`]);

  async function connected<T>(readOnly: boolean, work: (session: PostgresSession) => Promise<T>): Promise<T> {
    await loadSqlParser();
    const prepared = async (session: PostgresSession): Promise<T> => {
      // Compiling a query on the catalog takes longer than running it.
      await session.query('SET jit = off');
      await setSeconds(session, 'lock_timeout', lockSeconds);
      // If the network fails, the server gives up the locks by itself.
      await setSeconds(session, 'idle_in_transaction_session_timeout', LIMITS.statementSeconds);
      return work(session);
    };
    return withPostgres(target, prepared, { readOnly, signal });
  }

  /** The catalog is read only after this, and so as the rollout before has left it. */
  async function takeTurn(session: PostgresSession): Promise<void> {
    await session.query('BEGIN ISOLATION LEVEL READ COMMITTED');
    await setSeconds(session, 'lock_timeout', otherRolloutSeconds);
    await session.query('SELECT pg_advisory_xact_lock($1)', [ADVISORY_LOCK]).catch((error: unknown) => {
      if (sqlStateOf(error) !== LOCK_TIMED_OUT) throw error;
      throw new Refusal(
        'unavailable',
        `Another rollout to ${session.address.url} is still running. Nothing was changed. Try again.`,
      );
    });
  }

  const preview = (intended: Intended): Promise<Rollout> =>
    connected(true, async (session) => {
      await session.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
      const installed = await readInstalled(session, target, intended);
      return rolloutOf(
        await runInSlices(planRollout(intended, installed, { isRemoval: intended === NOTHING }), signal),
      );
    });

  /** `approve` sees the first plan. A later one leaves out what has failed, and closes it. A removal is whole or not at all. */
  const rollOut = (intended: Intended, approve?: (rollout: Rollout) => void): Promise<Rollout> =>
    connected(false, async (session) => {
      await takeTurn(session);
      const [isRemoval, failures] = [intended === NOTHING, new FailedParts()];
      const execution = new Execution(session, isRemoval ? undefined : failures, intended.isUrgent);
      const seconds = intended.isUrgent ? Math.min(lockSeconds, LIMITS.urgentLockSeconds) : lockSeconds;
      for (let isFirst = true; ; isFirst = false) {
        await setSeconds(session, 'lock_timeout', isFirst ? seconds : seconds * LATER_WAITS);
        const installed = await readInstalled(session, target, intended);
        const plan = await runInSlices(planRollout(intended, installed, { isRemoval, failures }), signal);
        if (isFirst) approve?.(rolloutOf(plan));
        if (plan.needsKey && installed.key === 'missing' && target.hashKey) await sendKey(session, target.hashKey);
        if (!(await execution.attempt(plan.steps))) continue;
        await execution.commit();
        return rolloutOf(plan);
      }
    });

  return {
    survey: () =>
      connected(true, async (session) => {
        await session.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
        const logins = (await session.query<PgRole>(ROLES)).filter(isLogin);
        const superusers = logins.filter(({ isSuperuser }) => isSuperuser).map(({ name }) => name);
        const views = await readPostgresViews(session);
        return {
          logins: new Set(logins.map(({ name }) => name)),
          privileged: new Set([session.address.user, ...superusers]),
          views,
          relations: views.length > 0 ? await session.query<EngineRelation>(RELATION_NAMES) : undefined,
        };
      }),
    fingerprint: () => connected(true, (session) => fingerprintOf(session, target)),
    preview,
    apply: rollOut,
    cutOff: (logins) =>
      connected(false, async (session) => {
        await setSeconds(session, 'lock_timeout', LIMITS.urgentLockSeconds);
        return cutOff(session, target, logins);
      }),
    remove: ({ dryRun, approve }) => (dryRun ? preview(NOTHING) : rollOut(NOTHING, approve)),
    verify: (intended) => connected(true, (session) => verify(session, target, intended, signal)),
  };
}
