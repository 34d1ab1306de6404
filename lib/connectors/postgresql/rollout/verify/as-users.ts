import { setImmediate } from 'node:timers/promises';
import { append, remember } from '../../../../model/maps';
import { byText } from '../../../../model/names';
import { counted, distinct, listed, quote } from '../../../../model/values';
import { type Intended, onlyUser } from '../../../../targets/intended';
import { type Cause, UNCHECKED, type FoundDrift } from '../../../../targets/causes';
import type { Verification } from '../../../../targets/target';
import { identifier } from '../../dialect';
import type { PostgresSession } from '../../session';
import { type BoundTable, caseOf } from '../cases';
import { getsRoles, granteesOf, type PgRelation } from '../installed';
import { nameList } from '../names';
import { literalQuerier } from '../queriers';
import type { Difference } from './causes';
import { type Mismatch, Probe } from './probe';
import { caseFor, type VerifyContext } from './context';
import { PRIVILEGED_ROLES } from './bypasses';

/** $1: logins. $2: what lets us `SET ROLE`. */
const WITHIN_REACH = 'SELECT login FROM unnest($1::name[]) login WHERE pg_has_role(login, $2)';

/** A table, and a group of logins of which one is queried for all. */
interface ProbeTask {
  readonly bound: BoundTable;
  readonly logins: readonly string[];
}

/** Every role whose members the database may treat differently on this table. */
function rolesThatCount({ installed, plan }: VerifyContext, bound: BoundTable, special: readonly string[]): string[] {
  const relations = [bound.relation, plan.views.get(bound) ?? bound.relation];
  const schemas = relations.flatMap(({ schema }) => installed.schemas.get(schema) ?? []);
  return distinct([
    ...special,
    ...relations.flatMap((relation) => [relation.owner, ...granteesOf(relation)]),
    ...schemas.flatMap(({ owner, grants }) => [owner, ...grants.map(({ grantee }) => grantee)]),
    ...bound.relation.policies.flatMap(({ roles }) => roles),
  ]);
}

/** The tasks by the login to query as, because the server works out all of a login's roles at each change of login. */
async function tasksOf(
  context: VerifyContext,
  intended: Intended,
  withinReach: ReadonlySet<string>,
): Promise<Map<string, ProbeTask[]>> {
  const { installed, plan, roleMembers } = context;
  // A superuser or a NOINHERIT login has one finding for all the tables.
  const isAsked = (login: string): boolean => getsRoles(installed, login) && !installed.roles.get(login)?.isSuperuser;
  const special = [
    ...PRIVILEGED_ROLES.keys(),
    ...plan.logins.filter((login) => installed.roles.get(login)?.bypassesRowSecurity),
  ];
  const asked = new Map<readonly string[], readonly string[]>();
  const chosen = new Map<readonly string[], string | undefined>();
  const tasks = new Map<string, ProbeTask[]>();
  for (const bound of plan.tables) {
    for (const group of roleMembers.alike(bound, rolesThatCount(context, bound, special))) {
      const logins = remember(asked, group, () => group.filter(isAsked));
      const login = remember(chosen, group, () => {
        const reached = logins.filter((login) => withinReach.has(login));
        return reached.find((login) => onlyUser(intended, login)) ?? reached[0] ?? logins[0];
      });
      if (login !== undefined) append(tasks, login, { bound, logins });
    }
    await setImmediate();
  }
  return tasks;
}

const NO_VIEW: Mismatch = {
  severity: 'error',
  message: 'cannot read its masked values or filtered rows, because it has no masking view',
};

/** Queries every table as one login of each group that has one decision on it. */
export async function askAsUsers(
  session: PostgresSession,
  context: VerifyContext,
  intended: Intended,
  causeOf: (difference: Difference) => Cause,
): Promise<Verification> {
  const { installed, plan } = context;
  const how = installed.hasRoleAdministrators ? 'SET' : 'MEMBER';
  const reached = await session.query<{ login: string }>(WITHIN_REACH, [plan.logins, how]);
  const found = new Map<string, { difference: Mismatch; tasks: ProbeTask[] }>();
  const [locked, outOfReach] = [new Set<PgRelation>(), new Set<string>()];
  let [checked, unchecked] = [0, 0];
  for (const [login, tasks] of await tasksOf(context, intended, new Set(reached.map((row) => row.login)))) {
    const oids = tasks.flatMap(({ bound }) => [bound.relation.oid, plan.views.get(bound)?.oid ?? 0]);
    const probe = await Probe.become(session, login, oids, locked);
    if (!probe.canAct) outOfReach.add(login);
    const querier = literalQuerier(intended, login);
    for (const task of tasks) {
      const { bound } = task;
      const outcome = caseFor(bound, login)?.outcome;
      const expected = outcome && caseOf(plan.dialect, bound, outcome, querier);
      const view = plan.views.get(bound);
      const differences = await probe.ask({ bound, relation: bound.relation, expected });
      if (view) differences.push(...(await probe.ask({ bound, relation: view, expected })));
      else if (expected && expected.direct.length < expected.visible.length) differences.push(NO_VIEW);
      for (const difference of differences) {
        const key = `${bound.table.fullName}\0${difference.message}`;
        remember(found, key, () => ({ difference, tasks: [] })).tasks.push(task);
      }
      if (probe.canAct && differences.every(({ severity }) => severity === 'error')) checked++;
      else unchecked++;
    }
  }

  const sorted = [...found].sort(([a], [b]) => byText(a, b));
  const drift = sorted.map(([, { difference: mismatch, tasks }]): FoundDrift => {
    const { writesMore, ...difference } = mismatch;
    const logins = tasks.flatMap((task) => task.logins).sort(byText);
    const who = logins.length === 1 ? quote(logins[0]) : `Each of ${listed(logins.map(quote), 3)}`;
    const object = tasks[0]?.bound.table.fullName ?? '';
    const isExcess = Boolean(writesMore ?? difference.givesMore);
    const cause = difference.severity === 'error' ? causeOf({ object, logins, isExcess }) : UNCHECKED;
    return { ...difference, object, message: `${who} ${difference.message}.`, logins, cause };
  });
  const logins = [...outOfReach].sort(byText);
  if (logins.length > 0) {
    const message = `${quote(installed.self)} cannot SET ROLE to ${listed(logins.map(quote))}, so their grants were checked, but not their rows. Run: GRANT ${listed(logins.map(identifier))} TO ${identifier(installed.self)}. On Amazon RDS, leave out a login that is in rds_iam, or ${quote(installed.self)} can no longer sign in with its password.`;
    const cause = {
      title: `Tagwarden cannot try the access of ${counted(logins.length, 'login')}`,
      cure: 'Have the database’s administrator let Tagwarden act as them, and verify again. On Amazon RDS, leave out a login that is in rds_iam.',
    };
    const statements = [`GRANT ${nameList(logins)} TO ${identifier(installed.self)}`];
    drift.push({ severity: 'warning', message, cause, statements });
  }
  return { checked, unchecked, drift };
}
