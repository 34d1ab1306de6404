import { runInSlices } from '../../changes/slices';
import { type PostgresSession, sqlStateOf, withPostgres } from '../../connectors/postgresql';
import { readPostgresViews } from '../../connectors/postgresql-views';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { loadSqlParser } from '../../model/sql';
import { counted, quote } from '../../model/values';
import type { Intended } from '../intended';
import { type Driver, inDoubt, type Rollout, type Target } from '../target';
import { fingerprintOf } from './fingerprint';
import type { Role } from './held';
import { isOfAnyTarget } from './names';
import { asReport, type Note } from './notes';
import { planRollout } from './plan';
import { ROLES } from './queries';
import { readHeld } from './read';
import { verify } from './verify';

export interface PostgresqlOptions {
  readonly lockSeconds?: number;
  readonly otherRolloutSeconds?: number;
  /** Cuts the connection, which leaves the database as it was. */
  readonly signal?: AbortSignal;
}

/** One for all the targets of a database, as two may share a table. It spells "tagwardn". */
export const ADVISORY_LOCK = '8386097743574230126';

const NOTHING: Intended = { tables: [], logins: [], usersOf: new Map(), skipped: [], reports: [] };
const SHOWN_OBSTACLES = 20;
const LOCK_TIMED_OUT = '55P03';

const ADVICE = new Map([
  [LOCK_TIMED_OUT, 'Another transaction is using that table. Try again when it has ended.'],
  ['53200', 'One transaction cannot lock so many tables. Raise max_locks_per_transaction and restart PostgreSQL.'],
  ['54000', 'The table has more grantees than PostgreSQL can hold.'],
  ['42501', "The target's role needs CREATEROLE, CREATE on the database, and the rights of the tables' owner."],
  ['2BP01', 'Drop what is built on it first.'],
  ['42P01', 'It has just gone. Try again.'],
]);

const isLogin = ({ canLogin, name }: Role): boolean => canLogin && !isOfAnyTarget(name);

function refuse(obstacles: readonly Note[]): never {
  const messages = obstacles.slice(0, SHOWN_OBSTACLES).map(({ message }) => message);
  const more = obstacles.length - messages.length;
  if (more > 0) messages.push(`And so for ${counted(more, 'more table')}.`);
  throw new Refusal('invalid', `Nothing was rolled out. ${messages.join(' ')}`);
}

async function execute(session: PostgresSession, statement: string): Promise<void> {
  try {
    await session.query(statement);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const parts = [
      error.message,
      `It was ${quote(statement)}.`,
      'Nothing was changed.',
      ADVICE.get(sqlStateOf(error) ?? ''),
    ];
    throw new Refusal(error.kind, parts.filter(Boolean).join(' '));
  }
}

async function commit(session: PostgresSession, statements: readonly string[]): Promise<void> {
  for (const statement of statements) await execute(session, statement);
  await session.query('COMMIT').catch(({ message }: Error) => {
    const doubt = 'That was its commit, so the rollout may have taken effect. The server runs it again until it knows.';
    throw inDoubt(new Refusal('unavailable', `${message} ${doubt}`));
  });
}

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
    await setSeconds(session, 'lock_timeout', lockSeconds);
  }

  const rollOut = (intended: Intended, dryRun: boolean, approve?: (rollout: Rollout) => void): Promise<Rollout> =>
    connected(dryRun, async (session) => {
      await (dryRun ? session.query('BEGIN ISOLATION LEVEL REPEATABLE READ') : takeTurn(session));
      const held = await readHeld(session, target, intended);
      const plan = await runInSlices(planRollout(intended, held, intended === NOTHING), signal);
      if (plan.obstacles.length > 0) refuse(plan.obstacles);
      const rollout = {
        steps: plan.statements,
        rowSecurity: plan.rowSecurity,
        reports: plan.notes.map(asReport),
        viewSchemas: Array.from(plan.viewSchemas, ([schema, views]) => ({ schema, views })),
      };
      if (dryRun) return rollout;
      approve?.(rollout);
      await commit(session, plan.statements);
      return rollout;
    });

  return {
    survey: () =>
      connected(true, async (session) => {
        await session.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
        const logins = (await session.query<Role>(ROLES)).filter(isLogin);
        const superusers = logins.filter(({ isSuperuser }) => isSuperuser).map(({ name }) => name);
        return {
          logins: new Set(logins.map(({ name }) => name)),
          privileged: new Set([session.address.user, ...superusers]),
          views: await readPostgresViews(session),
        };
      }),
    fingerprint: () => connected(true, fingerprintOf),
    preview: (intended) => rollOut(intended, true),
    apply: (intended, approve) => rollOut(intended, false, approve),
    remove: ({ dryRun, approve }) => rollOut(NOTHING, dryRun, approve),
    verify: (intended) => connected(true, (session) => verify(session, target, intended, signal)),
  };
}
