/**
 * The key of the `HASH` mask stands in a table that only its owner can read. A masking view reads it with its owner's
 * rights and hashes in place, so no definition or plan holds the key, and there is no function to hash a guess with.
 */
import { createHash } from 'node:crypto';
import { listed, quote } from '../../../model/values';
import { type HashKey, identifier } from '../dialect';
import type { PostgresSession } from '../session';
import { regrant, withoutDefaults } from './grants';
import { type Installed, isTrustedOwner, type PgRelation, type PgRole } from './installed';
import { qualified } from './names';
import { ownSchema } from './schemas';

const TABLE = 'hash_key';
const COLUMNS = ['inner_pad', 'outer_pad'];

/** Of RFC 2104: SHA-256's block, and the bytes that make the two pads. */
const BLOCK_BYTES = 64;
const [INNER, OUTER] = [0x36, 0x5c];

const [ONE_TIME_PAD, WRAPPED_KEY] = ["'tagwarden.one_time_pad'", "'tagwarden.wrapped_key'"];

const tableOf = (installed: Pick<Installed, 'prefix'>): string =>
  qualified({ schema: ownSchema(installed), name: TABLE });

const xored = (key: Buffer, byteAt: (i: number) => number): Buffer =>
  Buffer.from(Array.from({ length: BLOCK_BYTES }, (_, i) => (key[i] ?? 0) ^ byteAt(i)));

export function keyTableIn(installed: Pick<Installed, 'prefix' | 'schemas' | 'relations'>): PgRelation | undefined {
  const schema = ownSchema(installed);
  if (installed.schemas.get(schema)?.serves === undefined) return undefined;
  return [...installed.relations.values()].find(
    (one) => one.schema === schema && one.name === TABLE && one.kind === 'r',
  );
}

const isInShape = ({ columns }: PgRelation): boolean => columns.map(({ name }) => name).join() === COLUMNS.join();

export async function holdsKey(session: PostgresSession, table: PgRelation | undefined, key: Buffer): Promise<boolean> {
  if (!table?.isManageable || !isInShape(table)) return false;
  const rows = await session.query<{ digest: Buffer }>(
    `SELECT sha256(${COLUMNS.join(' || ')}) AS digest FROM ${qualified(table)}`,
  );
  const pads = Buffer.concat([INNER, OUTER].map((byte) => xored(key, () => byte)));
  return rows.length === 1 && rows[0]?.digest?.equals(createHash('sha256').update(pads).digest()) === true;
}

/**
 * Gives the key to this transaction. A server can log a statement's parameters, but logs no result, so the key is
 * sent under a one-time pad that the server has made.
 */
export async function sendKey(session: PostgresSession, key: Buffer): Promise<void> {
  const random = 'SELECT string_agg(uuid_send(gen_random_uuid()), NULL) FROM generate_series(1, 8)';
  const [made] = await session.query<{ pad: string }>(
    `SELECT set_config(${ONE_TIME_PAD}, encode(sha512((${random})), 'hex'), true) AS pad`,
  );
  const pad = Buffer.from(made?.pad ?? '', 'hex');
  const wrapped = xored(key, (i) => pad.readUInt8(i)).toString('hex');
  await session.query(`SELECT set_config(${WRAPPED_KEY}, $1, true)`, [wrapped]);
}

/** The roles that reach the table past its grants and its row security, or whose members can. */
function canReadKey(role: PgRole, installed: Installed): boolean {
  if (role.name === installed.self || role.isSuperuser || role.replicates) return true;
  if (['pg_read_server_files', 'pg_execute_server_program'].includes(role.name)) return true;
  if (role.createsRoles && !installed.hasRoleAdministrators) return true;
  return role.bypassesRowSecurity && installed.membersOf('pg_read_all_data').has(role.name);
}

/** Superusers and the target's own login are the engine's administrators, from whom nothing can be kept. */
export function hashKeyFor(installed: Installed, logins: readonly string[]): HashKey {
  if (installed.key === 'absent') return { problem: 'the target has no key for HASH' };
  if (installed.publicationsOfAll.length > 0) {
    return {
      problem: `the publication ${listed(installed.publicationsOfAll.map(quote))} is FOR ALL TABLES, and would send the key of HASH to its subscribers. Publish named tables or schemas instead`,
    };
  }
  const users = new Set(logins.filter((login) => !isTrustedOwner(installed, login)));
  const readers = [...installed.roles.values()]
    .filter((role) => canReadKey(role, installed))
    .flatMap(({ name }) => [...installed.membersOf(name)].filter((member) => users.delete(member)));
  if (readers.length === 0) return { table: tableOf(installed) };
  return {
    problem: `${listed(readers.map(quote))} could read the key of HASH. Leave such a login out of the mapping, or take away what gives it that: membership of ${quote(installed.self)} or a superuser, REPLICATION, the server's files, BYPASSRLS with pg_read_all_data, or CREATEROLE before version 16`,
  };
}

const bits = (hex: string): string => `CAST('x' || ${hex} AS bit(${BLOCK_BYTES * 8}))`;

/** `bit_send` gives four bytes of length, and then the bits. */
const padSql = (byte: number): string =>
  `substr(bit_send(key # ${bits(`repeat('${byte.toString(16)}', ${BLOCK_BYTES})`)}), 5)`;

/** The statements that make the table what it should be. Unless the key is installed, `sendKey` must come first. */
export function defineKeyTable(installed: Installed): string[] {
  const name = tableOf(installed);
  const found = keyTableIn(installed);
  const kept = found && isInShape(found) ? found : undefined;
  const unwrapped = [ONE_TIME_PAD, WRAPPED_KEY].map((setting) => bits(`current_setting(${setting})`)).join(' # ');
  const made = kept
    ? [
        ...kept.policies.map((policy) => `DROP POLICY ${identifier(policy.name)} ON ${name}`),
        ...regrant(`TABLE ${name}`, new Map(), kept),
        ...(isTrustedOwner(installed, kept.owner)
          ? []
          : [`ALTER TABLE ${name} OWNER TO ${identifier(installed.self)}`]),
      ]
    : [
        ...(found ? [`DROP TABLE ${name}`] : []),
        `CREATE TABLE ${name} (${COLUMNS.map((column) => `${column} bytea`).join(', ')})`,
        // Members of pg_read_all_data can read pg_statistic.
        `ALTER TABLE ${name} ${COLUMNS.map((column) => `ALTER ${column} SET STATISTICS 0`).join(', ')}`,
        ...withoutDefaults(`TABLE ${name}`, installed.defaultGrantees),
      ];
  // Row security with no policy binds pg_read_all_data too.
  if (!kept?.hasRowSecurity) made.push(`ALTER TABLE ${name} ENABLE ROW LEVEL SECURITY`);
  if (installed.key === 'installed') return made;
  return [
    ...made,
    ...(kept ? [`DELETE FROM ${name}`] : []),
    `INSERT INTO ${name} SELECT ${padSql(INNER)}, ${padSql(OUTER)} FROM (SELECT ${unwrapped} AS key) AS sent`,
  ];
}

export const dropKeyTable = (installed: Installed): string[] =>
  keyTableIn(installed) ? [`DROP TABLE ${tableOf(installed)}`] : [];
