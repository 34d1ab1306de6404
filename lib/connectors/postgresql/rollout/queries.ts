/** The questions that we ask the system catalog. Names are always parameters. */
import { relationIdSql } from '../ids';
import { OURS } from './names';

const THIS_DATABASE = '(SELECT oid FROM pg_database WHERE datname = current_database())';

const commentOn = (catalog: string, oid: string): string =>
  `LEFT JOIN pg_description d ON d.classoid = '${catalog}'::regclass AND d.objoid = ${oid} AND d.objsubid = 0`;

const sealOf = (row: string): string => `CASE WHEN d.xmin = ${row}.xmin THEN d.description END AS seal`;

export const SERVER = `
  SELECT current_user AS self, current_database() AS database, current_setting('server_version_num')::int AS version,
    (SELECT collname FROM pg_collation, unnest(ARRAY['pg_c_utf8', 'C.utf8', 'C.UTF-8', 'und-x-icu']) WITH ORDINALITY w (name, rank)
      WHERE collname = w.name AND collnamespace = 'pg_catalog'::regnamespace AND getdatabaseencoding() = 'UTF8'
      ORDER BY rank LIMIT 1) AS "caseCollation",
    ARRAY(SELECT pubname::text FROM pg_publication WHERE puballtables ORDER BY 1) AS "publicationsOfAll"`;

export const ROLES = `
  SELECT oid, rolname AS name, rolcanlogin AS "canLogin", rolinherit AS inherits, rolsuper AS "isSuperuser",
    rolbypassrls AS "bypassesRowSecurity", rolcreaterole AS "createsRoles", rolreplication AS replicates,
    rolcanlogin OR rolsuper OR rolbypassrls OR rolcreaterole OR rolcreatedb OR rolreplication AS "hasAttributes"
  FROM pg_roles`;

/** $1: some roles. $2: our own oid. From version 16, whoever creates a role is its administrator, and no member. */
const MEMBERSHIPS = `pg_auth_members WHERE roleid = ANY ($1::oid[]) AND NOT (member = $2::oid AND admin_option)`;

/** $1: a seed. Each role's hash in two halves, which add up without a bigint. */
export const ROLE_HASHES = `
  SELECT oid, (hash >> 32)::float8 AS high, (hash & 4294967295)::float8 AS low FROM pg_roles, hashoidextended(oid, $1) hash`;

/** $3: the same seed. $4: if it matters, the grantor whose memberships we can revoke. */
export const memberSummaries = (hasInheritOption: boolean): string => `
  SELECT roleid AS oid, sum(hashoidextended(member, $3))::text,
    ${hasInheritOption ? 'array_agg(member) FILTER (WHERE NOT inherit_option)' : 'NULL'} AS uninherited,
    coalesce(bool_or(admin_option OR grantor <> $4::oid), false) AS "isAltered"
  FROM ${MEMBERSHIPS} GROUP BY roleid`;

export const MEMBERS = `
  SELECT roleid AS oid, json_agg(pg_get_userbyid(member)) AS members FROM ${MEMBERSHIPS} GROUP BY roleid`;

/** $1: our roles. */
export const ROLES_IN_OTHERS = `
  SELECT oid FROM unnest($1::oid[]) ours (oid), LATERAL (SELECT FROM pg_auth_members WHERE member = ours.oid LIMIT 1) m`;

/** $1: our own oid. */
export const ADMINISTERED = 'SELECT roleid AS oid FROM pg_auth_members WHERE member = $1::oid AND admin_option';

/** $1: roles. */
export const MEMBERS_OF = `
  SELECT oid, to_json(ARRAY(SELECT member::int8 FROM pg_auth_members WHERE roleid = given.oid)) AS members
  FROM unnest($1::oid[]) given (oid)`;

export const DEFINERS = `
  SELECT oid FROM pg_roles WHERE NOT rolsuper AND NOT rolbypassrls AND rolname <> current_user
    AND oid IN (SELECT relowner FROM pg_class WHERE relkind = 'v' AND relpersistence <> 't'
      UNION SELECT proowner FROM pg_proc WHERE prosecdef)`;

/** The users' own relations on which a role has a privilege that is neither the owner nor any target's. */
export const GRANTED_BY_HAND = `
  SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
    AND (EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee = 0)
      OR c.oid IN (SELECT attrelid FROM pg_attribute WHERE attacl @> makeaclitem(0, relowner, 'SELECT', false) AND attrelid = c.oid)
      OR c.oid IN (SELECT objid FROM pg_shdepend WHERE classid = 'pg_class'::regclass AND deptype = 'a' AND dbid = ${THIS_DATABASE}))`;

/** $1: our roles. $2: our prefix. Where they are named: `relation` for a grant on one, `isForeign` where we never would. */
export const USES = `
  SELECT DISTINCT s.refobjid AS role, CASE WHEN here AND s.classid = 'pg_class'::regclass THEN s.objid END AS relation,
    NOT (here AND (s.deptype = 'a' AND s.classid IN ('pg_class'::regclass, 'pg_namespace'::regclass)
      OR s.classid = 'pg_policy'::regclass AND s.objid IN (SELECT oid FROM pg_policy WHERE starts_with(polname, $2)))) AS "isForeign"
  FROM (SELECT DISTINCT refobjid, classid, objid, deptype, dbid = ${THIS_DATABASE} AS here FROM pg_shdepend
    WHERE refclassid = 'pg_authid'::regclass AND refobjid = ANY ($1::oid[])) s`;

/** $1: the mark of our schemas. */
export const SCHEMAS = `
  SELECT n.oid, nspname AS name, pg_get_userbyid(nspowner) AS owner, pg_has_role(nspowner, 'USAGE') AS "isManageable",
    d.description AS comment,
    CASE WHEN starts_with(d.description, $1)
      THEN (SELECT count(*)::int FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid)
      ELSE 0 END AS contents
  FROM pg_namespace n ${commentOn('pg_namespace', 'n.oid')}`;

/** $1: schemas. $2: further relations. $3: our prefix. $4: our schemas. */
export const RELATIONS = `
  SELECT c.oid, n.nspname AS schema, c.relname AS name, c.relkind AS kind, pg_get_userbyid(c.relowner) AS owner,
    pg_has_role(c.relowner, 'USAGE') AS "hasOwnersRights", has_schema_privilege(n.oid, 'USAGE') AS "isReachable",
    EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e') AS "isOfExtension",
    coalesce(c.reloptions, '{}') AS options,
    c.relrowsecurity AS "hasRowSecurity", c.relforcerowsecurity AS "forcesRowSecurity",
    CASE WHEN n.oid = ANY ($4::oid[]) THEN d.description END AS comment, ${sealOf('r')},
    n.oid = ANY ($4::oid[]) AND (
      EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND deptype = 'n' AND objid <> r.oid OFFSET 0)
      OR EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND refobjid IN (c.reltype, t.typarray) AND deptype = 'n' OFFSET 0)
    ) AS "hasDependents",
    (SELECT json_agg(json_build_array(attnum, attname, atttypid::int8, atttypmod, attcollation::int8))
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN pg_type t ON t.oid = c.reltype
    LEFT JOIN pg_rewrite r ON r.ev_class = c.oid AND r.rulename = '_RETURN' ${commentOn('pg_class', 'c.oid')}
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND (n.oid = ANY ($1::oid[]) OR c.oid = ANY ($2::oid[])
    OR c.oid IN (SELECT polrelid FROM pg_policy WHERE starts_with(polname, $3)))
  ORDER BY n.nspname, c.relname`;

export const POLICIES = `
  SELECT polrelid AS relation, polname AS name, polpermissive AS "isPermissive", polroles AS roles, ${sealOf('p')}
  FROM pg_policy p ${commentOn('pg_policy', 'p.oid')} ORDER BY polname`;

export const SEQUENCES = `
  SELECT refobjid AS relation, objid AS oid FROM pg_depend JOIN pg_sequence ON seqrelid = objid
  WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype = 'a' ORDER BY objid`;

/** $1: the oids of some objects. Each distinct list of grants, with where it stands: thousands of columns share a few. */
const grantsIn = (catalog: string, acl: string, oid: string, position: string): string => `
  SELECT json_agg(${oid}::int8) AS oids, json_agg(${position}) AS positions,
    (SELECT json_agg(json_build_array(grantee::int8, grantor::int8, privilege_type, is_grantable)) FROM aclexplode(${acl})) AS grants
  FROM ${catalog} WHERE ${oid} = ANY ($1::oid[]) AND cardinality(${acl}) > 0 GROUP BY ${acl}`;

export const SCHEMA_GRANTS = grantsIn('pg_namespace', 'nspacl', 'oid', '0');
export const RELATION_GRANTS = grantsIn('pg_class', 'relacl', 'oid', '0');
export const COLUMN_GRANTS = grantsIn('pg_attribute', 'attacl', 'attrelid', 'attnum');

/** $1, $2: types and their modifiers. A domain counts as its base. */
export const TYPES = `
  WITH RECURSIVE chain (oid, modifier, base, base_modifier) AS (
    SELECT oid, modifier, oid, modifier FROM unnest($1::oid[], $2::int[]) given (oid, modifier)
    UNION ALL
    SELECT c.oid, c.modifier, t.typbasetype, t.typtypmod FROM chain c JOIN pg_type t ON t.oid = c.base AND t.typtype = 'd'
  )
  SELECT c.oid, c.modifier, format_type(c.oid, c.modifier) AS declared, format_type(c.base, c.base_modifier) AS type,
    CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typtype = 'b' THEN t.typname END AS base
  FROM chain c JOIN pg_type t ON t.oid = c.base AND t.typtype <> 'd'`;

/** $1: collations. */
export const COLLATIONS = `
  SELECT oid, format('%s.%I', collnamespace::regnamespace, collname) AS name FROM pg_collation
  WHERE oid = ANY ($1::oid[]) AND collprovider <> 'd'`;

/** $1: our schemas. */
export const DEFAULT_GRANTEES = `
  SELECT DISTINCT grantee AS oid FROM pg_default_acl, aclexplode(defaclacl)
  WHERE pg_get_userbyid(defaclrole) = current_user AND grantee <> defaclrole AND defaclobjtype IN ('r', 'n')
    AND (defaclnamespace = 0 OR defaclnamespace = ANY ($1::oid[]))
  ORDER BY grantee`;

/** $1: our schemas. */
export const FUNCTIONS = `
  SELECT format('%s(%s)', proname, oidvectortypes(proargtypes)) AS signature, ${sealOf('p')}
  FROM pg_proc p ${commentOn('pg_proc', 'p.oid')} WHERE pronamespace = ANY ($1::oid[])`;

export const RELATION_NAMES = `
  SELECT nspname AS schema, relname AS name, ${relationIdSql('c.oid')} AS "engineId"
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND c.oid >= 16384 AND relpersistence <> 't'
    AND NOT starts_with(nspname, '${OURS}')
  ORDER BY c.oid`;
