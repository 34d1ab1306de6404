import { runInSlices } from '../../../../changes/slices';
import { counted, listed, quote } from '../../../../model/values';
import type { Intended } from '../../../../targets/intended';
import type { Drift, Target, Verification } from '../../../../targets/target';
import type { PostgresSession } from '../../session';
import { isUsableLogin } from '../installed';
import { asDrift } from '../notes';
import { planRollout } from '../plan';
import { readInstalled } from '../read';
import { readMemberships } from '../read-roles';
import { askAsUsers } from './as-users';
import { RoleMembers } from './role-members';
import { SNAPSHOT } from './probe';
import { caseFor, type VerifyContext } from './context';
import { uncatalogued } from './uncatalogued';
import { bypasses } from './bypasses';

const SHUT_OUT = `
  SELECT login FROM unnest($1::text[]) login WHERE NOT has_database_privilege(login, current_database(), 'CONNECT')`;

/** The logins that cannot connect, which a query after `SET ROLE` would not show. */
function* unableToConnect({ plan }: VerifyContext, shutOut: readonly string[]): Generator<Drift> {
  const logins = shutOut.filter((login) => plan.tables.some((bound) => caseFor(bound, login)));
  const message = `These logins lack CONNECT on the database: ${listed(logins.map(quote))}.`;
  if (logins.length > 0) yield { severity: 'error', message, logins };
}

/** Rows prove nothing where a table is empty or too large to read, or where two filters happen to agree today. */
function* outdated({ plan }: VerifyContext, found: readonly Drift[]): Generator<Drift> {
  const explained = new Set(found.filter(({ severity }) => severity === 'error').map(({ object }) => object));
  const message = 'Its policies or its masking view are not those that the decisions need. A rollout mends that.';
  for (const { table } of plan.outdated)
    if (!explained.has(table.fullName)) yield { severity: 'error', object: table.fullName, message };
}

/** Compares the database with the simulator: by its catalog for every login, and by queries as real users. */
export async function verify(
  session: PostgresSession,
  target: Target,
  intended: Intended,
  signal?: AbortSignal,
): Promise<Verification> {
  await session.query(SNAPSHOT);
  const installed = await readInstalled(session, target, intended, 'everything');
  const logins = intended.logins.filter((login) => isUsableLogin(installed, login));
  const membersOf = await readMemberships(session, installed, [...installed.roles.values()]);
  const shutOut = (await session.query<{ login: string }>(SHUT_OUT, [logins])).map(({ login }) => login);
  await session.query('ROLLBACK');

  const plan = await runInSlices(planRollout(intended, installed), signal);
  const context = { installed, plan, roleMembers: new RoleMembers(installed, membersOf, logins) };
  const { checked, unchecked, drift: differences } = await askAsUsers(session, context, intended);
  const found = [
    ...plan.notes.flatMap(asDrift),
    ...(await runInSlices(bypasses(context), signal)),
    ...(await runInSlices(uncatalogued(context, target), signal)),
    ...unableToConnect(context, shutOut),
    ...differences,
  ];
  const drift = [...found, ...outdated(context, found)];
  if (plan.steps.length > 0)
    drift.push({ severity: 'warning', message: `A rollout would run ${counted(plan.steps.length, 'statement')}.` });
  return {
    checked,
    unchecked,
    drift: drift.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error')),
  };
}
