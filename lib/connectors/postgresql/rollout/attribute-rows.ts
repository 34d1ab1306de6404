/** The rows of the table of attribute values: those that it has, those that it should have, and the difference. */
import { createHash } from 'node:crypto';
import type { Task } from '../../../engine';
import { append, remember } from '../../../model/maps';
import { byText } from '../../../model/names';
import { listIn } from '../../../targets/attribute-values';
import type { Intended } from '../../../targets/intended';
import { literal } from '../dialect';
import type { PostgresSession } from '../session';
import { ATTRIBUTE_TABLE, attributeTableName } from './attribute-table';
import type { Installed, PgRelation, ValueDigests } from './installed';
import { qualified } from './names';
import { ownSchema } from './schemas';

/** A statement grows until it is this long, so that thousands of rows take few statements, and each can be shown. */
const STATEMENT_CHARACTERS = 50_000;

export const arraySql = (values: readonly string[]): string =>
  literal(`{${values.map((value) => `"${value.replace(/["\\]/g, '\\$&')}"`).join(',')}}`);

/** Rows are compared by the hash of their JSON, so that millions of values need not be fetched. Two with one key get none. */
export async function readValueDigests(session: PostgresSession, table: PgRelation): Promise<ValueDigests> {
  const rows = await session.query<{ login: string; attribute: string; digest: string }>(`
    SELECT login, attribute, encode(sha256(convert_to(CAST(to_json(value_list) AS text), 'UTF8')), 'hex') AS digest
    FROM ${qualified(table)} ORDER BY attribute, login`);
  const digests = new Map<string, Map<string, string>>();
  for (const { login, attribute, digest } of rows) {
    const byLogin = remember(digests, attribute, () => new Map<string, string>());
    byLogin.set(login, byLogin.has(login) ? '' : digest);
  }
  return digests;
}

/** Whether the database holds exactly the login's values of an attribute. */
export function holdsValues(installed: Installed, intended: Intended, attribute: string, login: string): boolean {
  const digest = installed.values.get(attribute)?.get(login);
  if (digest === undefined) return false;
  return (
    digest ===
    createHash('sha256')
      .update(JSON.stringify(listIn(intended.attributes, attribute, login)))
      .digest('hex')
  );
}

export interface ValueChanges {
  readonly statements: readonly string[];
  /** By attribute, the logins whose row is missing or has other values. */
  readonly outdated: ReadonlyMap<string, readonly string[]>;
}

export function* changeValues(
  installed: Installed,
  intended: Intended,
  wanted: ReadonlyMap<string, ReadonlySet<string>>,
): Task<ValueChanges> {
  const table = attributeTableName(installed);
  const outdated = new Map<string, string[]>();
  const batches: string[] = [];
  for (const [attribute, logins] of wanted) {
    for (const login of [...logins].sort(byText)) {
      yield;
      if (holdsValues(installed, intended, attribute, login)) continue;
      append(outdated, attribute, login);
      const row = `(${literal(login)}, ${literal(attribute)}, ${arraySql(listIn(intended.attributes, attribute, login))})`;
      const hasRoom = (batches.at(-1)?.length ?? Infinity) < STATEMENT_CHARACTERS;
      batches.push(
        hasRoom ? `${batches.pop()}, ${row}` : `INSERT INTO ${table} (login, attribute, value_list) VALUES ${row}`,
      );
    }
  }
  const deletions = [...installed.values].flatMap(([attribute, held]) => {
    const replaced = new Set(outdated.get(attribute));
    const logins = [...held.keys()].filter((login) => replaced.has(login) || !wanted.get(attribute)?.has(login));
    if (logins.length === 0) return [];
    return `DELETE FROM ${table} WHERE attribute = ${literal(attribute)} AND login IN (${logins.map(literal).join(', ')})`;
  });
  return { statements: [...deletions, ...batches], outdated };
}

/** $1, $2: its schema and its name. Anyone else's table of that name could run their code as us. */
const IS_USABLE = `
  SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_roles owner ON owner.oid = relowner
  WHERE nspname = $1 AND relname = $2 AND relkind = 'r' AND NOT relforcerowsecurity
    AND (rolsuper OR rolname = current_user) AND pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'USAGE')`;

/** The table's name, for what must be quick and so does not read all that is installed. Undefined if there is none of ours. */
export async function findAttributeTable(session: PostgresSession, prefix: string): Promise<string | undefined> {
  const found = await session.query(IS_USABLE, [ownSchema({ prefix }), ATTRIBUTE_TABLE]);
  return found.length > 0 ? attributeTableName({ prefix }) : undefined;
}
