import type { Target } from '../../../targets/target';
import { identifier, literal } from '../dialect';
import { type PostgresSession, sqlStateOf } from '../session';
import { findAttributeTable } from './attribute-rows';
import { managedRoleOf } from './managed-role';
import { nameList } from './names';
import { readPrefix } from './read';

/** $1: logins. $2: our prefix. $3: the role of the managed logins. From version 16, only its grantor revokes a membership. */
const MEMBERSHIPS = `
  SELECT login.rolname AS login, array_agg(ours.rolname::text ORDER BY ours.rolname) AS roles
  FROM pg_roles login JOIN pg_auth_members m ON m.member = login.oid JOIN pg_roles ours ON ours.oid = m.roleid
  WHERE login.rolname::text = ANY ($1::text[]) AND starts_with(ours.rolname, $2) AND NOT starts_with(ours.rolname, $3)
    AND NOT m.admin_option AND (current_setting('server_version_num')::int < 160000
      OR m.grantor = (SELECT CASE WHEN rolsuper THEN 10 ELSE oid END FROM pg_roles WHERE rolname = current_user))
  GROUP BY 1 ORDER BY 1`;

/**
 * Takes these logins out of the target's roles, deletes their attribute values, and returns the statements that did. It
 * only takes away, so it waits for no other rollout. What it cannot revoke is left to the rollout that follows.
 */
export async function cutOff(session: PostgresSession, target: Target, logins: readonly string[]): Promise<string[]> {
  const prefix = await readPrefix(session, target);
  const found = await session.query<{ login: string; roles: string[] }>(MEMBERSHIPS, [
    logins,
    prefix,
    managedRoleOf(prefix),
  ]);
  const statements = found.map(({ login, roles }) => `REVOKE ${nameList(roles)} FROM ${identifier(login)}`);
  const values = found.length > 0 ? await findAttributeTable(session, prefix) : undefined;
  if (values) statements.push(`DELETE FROM ${values} WHERE login IN (${logins.map(literal).join(', ')})`);
  const done: string[] = [];
  for (const statement of statements) {
    try {
      await session.query(statement);
      done.push(statement);
    } catch (error) {
      if (sqlStateOf(error) === undefined) throw error;
    }
  }
  return done;
}
