import pg from 'pg';
import { finish } from '../lib/engine';
import { intendedAccess } from '../lib/targets/derive';
import { postgresqlDriver } from '../lib/connectors/postgresql/rollout';
import { HASH_KEY } from './rollout-meanings';
import { quoted, rowsQuery } from './rollout-worlds';

export async function connect(url) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  return client;
}

export const urlWith = (url, parts) => Object.assign(new URL(url), parts).href;

export const nameIn = (schema, name) => `${quoted(schema)}.${quoted(name)}`;

/** The statements that make a world's catalog, with its rows. */
export const tablesSql = ({ tables }) =>
  [
    ...new Set(tables.map(({ schema }) => `CREATE SCHEMA ${quoted(schema)}`)),
    ...tables.map(
      (table) => `CREATE ${table.type} ${nameIn(table.schema, table.name)} AS ${rowsQuery('postgresql', table)}`,
    ),
  ].join(';\n');

/** A target's driver, with calls that take a state. */
export function targetOn(url, mapping, at, { name = 'db', metalake = 'm', hashKey = HASH_KEY, ...options } = {}) {
  const driver = postgresqlDriver({ ...mapping, kind: 'postgresql', metalake, name, url, hashKey }, options);
  const on = (call) => async (state, more?, approve?) =>
    driver[call]({ ...finish(intendedAccess(state, mapping, { at, ...(await driver.survey()) })), ...more }, approve);
  return {
    driver,
    preview: on('preview'),
    apply: on('apply'),
    verify: on('verify'),
    remove: () => driver.remove({ dryRun: false }),
  };
}

export const REFUSED = 'refused';

/** A statement's rows as arrays, or `REFUSED`. Any other failure is thrown. */
export const attempt = (client, text) =>
  client.query({ text, rowMode: 'array' }).then(
    ({ rows }) => rows,
    (error) => (error.code === '42501' ? REFUSED : Promise.reject(error)),
  );

/** All that a rollout could change in one database, and the roles that it could have made for it. */
export async function catalogOf(client) {
  const { rows } = await client.query(`
    SELECT format('relation %s %s %s %s', oid::regclass, relrowsecurity,
        coalesce(relacl, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner)), pg_get_viewdef(oid)) AS line
      FROM pg_class WHERE oid >= 16384 AND relnamespace <> 'pg_toast'::regnamespace
    UNION ALL SELECT format('column %s %s %s', attrelid::regclass, attname, attacl) FROM pg_attribute WHERE attrelid >= 16384 AND attacl IS NOT NULL AND NOT attisdropped
    UNION ALL SELECT format('schema %s %s', nspname, coalesce(nspacl, acldefault('n', nspowner))) FROM pg_namespace WHERE nspname !~ '^pg_(toast_)?temp'
    UNION ALL SELECT format('policy %s', p) FROM pg_policies p
    UNION ALL SELECT format('function %s', oid::regprocedure) FROM pg_proc WHERE oid >= 16384
    UNION ALL SELECT format('comment %s', description) FROM pg_description WHERE objoid >= 16384
    UNION ALL SELECT format('role %s', r) FROM pg_roles r
    UNION ALL SELECT format('member %s %s', roleid::regrole, member::regrole) FROM pg_auth_members
    ORDER BY 1`);
  return rows.map(({ line }) => line);
}
