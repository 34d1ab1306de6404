import { runInSlices } from '../../../../changes/slices';
import { groupBy } from '../../../../model/maps';
import { counted, listed, quote } from '../../../../model/values';
import type { Intended } from '../../../../targets/intended';
import type { FoundDrift } from '../../../../targets/causes';
import type { Target, Verification } from '../../../../targets/target';
import type { PostgresSession } from '../../session';
import { isUsableLogin } from '../installed';
import { identifier } from '../../dialect';
import { nameList, OURS } from '../names';
import { asDrift } from '../notes';
import { planRollout } from '../plan';
import { readInstalled } from '../read';
import { readMemberships } from '../read-roles';
import { askAsUsers } from './as-users';
import { BEHIND, explainer, FOREIGN_RULES, withPasteableStatements } from './causes';
import { type Membership, RoleMembers } from './role-members';
import { SNAPSHOT } from './probe';
import { caseFor, type VerifyContext } from './context';
import { uncatalogued } from './uncatalogued';
import { bypasses } from './bypasses';

const SHUT_OUT = `
  SELECT login FROM unnest($1::text[]) login WHERE NOT has_database_privilege(login, current_database(), 'CONNECT')`;

/** $1: how the names of any target's roles start. */
const MEMBERSHIPS = `
  SELECT r.rolname::text AS role, m.rolname::text AS member, g.rolname::text AS grantor FROM pg_auth_members a
    JOIN pg_roles r ON r.oid = a.roleid JOIN pg_roles m ON m.oid = a.member LEFT JOIN pg_roles g ON g.oid = a.grantor
    WHERE NOT starts_with(r.rolname::text, $1) ORDER BY 2, 1`;

const CANNOT_CONNECT = {
  title: 'Some users cannot connect to the database',
  cure: 'Tagwarden does not grant that. If they should connect, have the database’s administrator let them.',
};

/** The logins that cannot connect, which a query after `SET ROLE` would not show. */
function* unableToConnect(
  { plan }: VerifyContext,
  shutOut: readonly string[],
  database: string,
): Generator<FoundDrift> {
  const logins = shutOut.filter((login) => plan.tables.some((bound) => caseFor(bound, login)));
  const message = `These logins lack CONNECT on the database: ${listed(logins.map(quote))}.`;
  const statements = [`GRANT CONNECT ON DATABASE ${identifier(database)} TO ${nameList(logins)}`];
  if (logins.length > 0) yield { severity: 'error', message, logins, cause: CANNOT_CONNECT, statements };
}

/** Rows prove nothing where a table is empty or too large to read, or where two filters happen to agree today. */
function* outdated({ plan }: VerifyContext, found: readonly FoundDrift[]): Generator<FoundDrift> {
  const explained = new Set(found.filter(({ severity }) => severity === 'error').map(({ object }) => object));
  const message = 'Its policies or its masking view are not those that the decisions need.';
  for (const { table } of plan.outdated)
    if (!explained.has(table.fullName)) yield { severity: 'error', object: table.fullName, message, cause: BEHIND };
}

/** Only one login of a group is queried, so everyone's values are compared as they are stored. */
function* outdatedValues({ installed, plan }: VerifyContext): Generator<FoundDrift> {
  for (const [attribute, all] of plan.outdatedValues) {
    for (const [givesMore, logins] of groupBy(all, (login) => installed.values.get(attribute)?.has(login) ?? false)) {
      const what = givesMore ? 'holds other values' : 'has no record';
      const message = `The database ${what} of the attribute ${quote(attribute)} for ${listed(logins.map(quote))}.`;
      yield { severity: 'error', message, logins, ...(givesMore && { givesMore }), cause: BEHIND };
    }
  }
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
  const memberships = await session.query<Membership>(MEMBERSHIPS, [OURS]);
  await session.query('ROLLBACK');

  const plan = await runInSlices(planRollout(intended, installed), signal);
  const context = { installed, plan, roleMembers: new RoleMembers(installed, membersOf, logins, memberships) };
  const bypassing = [
    ...(await runInSlices(bypasses(context), signal)),
    ...(await runInSlices(uncatalogued(context, target), signal)),
  ];
  const causeOf = explainer(bypassing, plan.steps.length > 0 ? BEHIND : FOREIGN_RULES);
  const { checked, unchecked, drift: differences } = await askAsUsers(session, context, intended, causeOf);
  const found = [
    ...plan.notes.flatMap(asDrift),
    ...bypassing.map(({ gaining: _gaining, tables: _tables, ...one }) => one),
    ...unableToConnect(context, shutOut, session.address.database),
    ...outdatedValues(context),
    ...differences,
  ];
  const drift = [...found, ...outdated(context, found)].map(withPasteableStatements);
  if (plan.steps.length > 0)
    drift.push({
      severity: 'warning',
      message: `A rollout would run ${counted(plan.steps.length, 'statement')}.`,
      cause: BEHIND,
    });
  return {
    checked,
    unchecked,
    drift: drift.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error')),
  };
}
