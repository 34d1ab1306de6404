import type { Target } from '../../../targets/target';
import type { PostgresSession } from '../session';
import { findAttributeTable } from './attribute-rows';
import { readPrefix } from './read';

const sumOf = (row: string, from: string): string =>
  `(SELECT coalesce(sum(hashtextextended(ROW(${row})::text, 0)), 0) FROM ${from})`;

/**
 * A row's `xmin` changes with the row. It will not do for `pg_class`, which TRUNCATE and REFRESH write too.
 * Temporary objects are left out.
 */
const FINGERPRINT = `
  WITH spaces AS (SELECT oid, xmin FROM pg_namespace WHERE nspname !~ '^pg_'),
    relations AS (
      SELECT oid, relname, relnamespace, relowner, relacl, relrowsecurity, relforcerowsecurity, reloptions FROM pg_class
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relnamespace IN (SELECT oid FROM spaces))
  SELECT md5(concat_ws(' ', ${[
    sumOf('s.*', 'spaces s'),
    sumOf('r.*', 'relations r'),
    sumOf('attrelid, attnum, a.xmin', 'pg_attribute a WHERE attnum > 0 AND attrelid IN (SELECT oid FROM relations)'),
    sumOf('oid, xmin', 'pg_rewrite WHERE ev_class IN (SELECT oid FROM relations)'),
    sumOf('oid, xmin', 'pg_policy WHERE polrelid IN (SELECT oid FROM relations)'),
    sumOf('inhrelid, inhparent', 'pg_inherits WHERE inhrelid IN (SELECT oid FROM relations)'),
    sumOf('oid, xmin', 'pg_proc WHERE oid >= 16384 AND pronamespace IN (SELECT oid FROM spaces)'),
    sumOf('oid, xmin', 'pg_publication'),
    sumOf('datacl', 'pg_database WHERE datname = current_database()'),
    sumOf('oid, rolname, rolcanlogin, rolinherit, rolsuper, rolbypassrls, rolcreaterole, rolreplication', 'pg_roles'),
    // There can be millions of memberships, so they are not made into rows.
    '(SELECT sum(hashoidextended(member, roleid::int8) # xmin::text::int8) FROM pg_auth_members)',
  ].join(', ')})) AS fingerprint`;

export async function fingerprintOf(session: PostgresSession, target: Target): Promise<string> {
  const values = await findAttributeTable(session, await readPrefix(session, target));
  const query = values
    ? `SELECT md5(concat_ws(' ', (${FINGERPRINT}), ${sumOf('xmin', values)})) AS fingerprint`
    : FINGERPRINT;
  return (await session.query<{ fingerprint: string }>(query))[0]?.fingerprint ?? '';
}
