/**
 * The table of people's attribute values. It has a row for each login and each attribute that its filters and masks
 * name, also where the login has no value. A login may read its own rows, but cannot use the schema to name the table.
 */
import { identifier, literal } from '../dialect';
import { regrant, type Wanted, withoutDefaults } from './grants';
import { type Installed, isTrustedOwner, type PgRelation } from './installed';
import { PUBLIC, qualified, sealOf } from './names';
import { ownSchema } from './schemas';

export const ATTRIBUTE_TABLE = 'attribute_values';

const COLUMNS = ['login name', 'attribute text', 'value_list text[]'];
const READ_BY_ALL: Wanted = new Map([[PUBLIC, [{ privilege: 'SELECT' }]]]);

/** A masking view reads past row security, so each look-up repeats this. */
export const IS_OWN_ROW = 'login = CURRENT_USER';
const POLICY = `FOR SELECT USING (${IS_OWN_ROW})`;

type Found = Pick<Installed, 'prefix' | 'self' | 'roles' | 'schemas' | 'relations'>;

export const attributeTableName = (installed: Pick<Installed, 'prefix'>): string =>
  qualified({ schema: ownSchema(installed), name: ATTRIBUTE_TABLE });

const policyName = ({ prefix }: Found): string => `${prefix}own_values`;

/** Filters go on reading a table that someone has renamed or moved, so it is also known by its policy. */
export function attributeTableIn(installed: Found): PgRelation | undefined {
  const [schema, policy] = [ownSchema(installed), policyName(installed)];
  if (installed.schemas.get(schema)?.serves === undefined) return undefined;
  const tables = [...installed.relations.values()].filter(({ kind }) => kind === 'r');
  return (
    tables.find(
      ({ owner, policies }) => policies.some(({ name }) => name === policy) && isTrustedOwner(installed, owner),
    ) ?? tables.find((table) => table.schema === schema && table.name === ATTRIBUTE_TABLE)
  );
}

const isInShape = ({ columns }: PgRelation): boolean =>
  COLUMNS.every((wanted) => columns.some(({ name, declared }) => `${name} ${declared}` === wanted));

/** Whether we get all its rows, and can read them without running anything of someone else's. */
export const isReadable = (installed: Found, table: PgRelation): boolean =>
  table.isManageable && isTrustedOwner(installed, table.owner) && !table.forcesRowSecurity && isInShape(table);

function restore(installed: Installed, table: PgRelation): string[] {
  const [name, schema] = [attributeTableName(installed), ownSchema(installed)];
  const alter = (isNeeded: boolean, change: string, from = name): string[] =>
    isNeeded ? [`ALTER TABLE ${from} ${change}`] : [];
  return [
    ...alter(table.schema !== schema, `SET SCHEMA ${identifier(schema)}`, qualified(table)),
    ...alter(table.name !== ATTRIBUTE_TABLE, `RENAME TO ${ATTRIBUTE_TABLE}`, qualified({ schema, name: table.name })),
    ...regrant(`TABLE ${name}`, READ_BY_ALL, table),
    ...alter(!isTrustedOwner(installed, table.owner), `OWNER TO ${identifier(installed.self)}`),
    ...alter(table.forcesRowSecurity, 'NO FORCE ROW LEVEL SECURITY'),
    ...(isReadable(installed, table) ? [] : [`DELETE FROM ${name}`]),
  ];
}

/** The statements that make the table what it should be, but for its rows. One that was not readable is left empty. */
export function defineAttributeTable(installed: Installed): string[] {
  const name = attributeTableName(installed);
  const found = attributeTableIn(installed);
  const kept = found && isInShape(found) ? found : undefined;
  const statements = kept
    ? restore(installed, kept)
    : [
        ...(found ? [`DROP TABLE ${qualified(found)}`] : []),
        `CREATE TABLE ${name} (${COLUMNS.map((column) => `${column} NOT NULL`).join(', ')}, PRIMARY KEY (login, attribute))`,
        // Members of pg_read_all_data can read pg_statistic.
        `ALTER TABLE ${name} ALTER value_list SET STATISTICS 0`,
        ...withoutDefaults(`TABLE ${name}`, installed.defaultGrantees),
        ...regrant(`TABLE ${name}`, READ_BY_ALL),
      ];
  if (!kept?.hasRowSecurity) statements.push(`ALTER TABLE ${name} ENABLE ROW LEVEL SECURITY`);

  const own = kept?.policies.find((one) => one.name === policyName(installed) && one.seal === sealOf(POLICY));
  for (const other of kept?.policies ?? [])
    if (other !== own) statements.push(`DROP POLICY ${identifier(other.name)} ON ${name}`);
  if (own) return statements;
  const policy = `POLICY ${identifier(policyName(installed))} ON ${name}`;
  return [...statements, `CREATE ${policy} ${POLICY}`, `COMMENT ON ${policy} IS ${literal(sealOf(POLICY))}`];
}

export function dropAttributeTable(installed: Installed): string[] {
  const table = attributeTableIn(installed);
  return table ? [`DROP TABLE ${qualified(table)}`] : [];
}
