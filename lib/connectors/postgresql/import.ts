import type { Login } from '../../model/connections';
import { formatName, normalize } from '../../model/names';
import { counted, quote } from '../../model/values';
import type { Inventory, ObjectPath } from '../../sources/inventory';
import { addTable, addViews, type ListedTable, type LiveOptions, requireFewColumns } from '../listing';
import { relationIdSql } from './ids';
import { isOfAnyTarget, isSystemSchema, MADE_BY, OURS } from './marks';
import { type PostgresSession, withPostgres } from './session';
import { readPostgresViews } from './views';

const ROLLED_OUT = "Tagwarden's own rollout made it.";

/** Without `comment`, which cannot be read through Trino, the name alone decides. */
export function whySchemaIsLeftOut(name: string, comment: string | null = MADE_BY): string | undefined {
  if (isSystemSchema(name)) return 'It is a system schema.';
  return name.startsWith(OURS) && comment?.startsWith(MADE_BY) ? ROLLED_OUT : undefined;
}

interface Commented {
  readonly name: string;
  readonly comment: string | null;
}

// `pg_catalog`, unlike `information_schema`, lists materialized views, and what the login has no privilege on.
const DATABASE = `SELECT shobj_description(oid, 'pg_database') AS comment FROM pg_database WHERE datname = current_database()`;

// Temporary schemas come and go with sessions, and would make two reports differ.
const SCHEMAS = `SELECT nspname AS name, obj_description(n.oid, 'pg_namespace') AS comment,
    ${relationIdSql('n.oid')} AS "engineId"
  FROM pg_namespace n WHERE nspname !~ '^pg_(toast|temp_)' ORDER BY 1`;

const RELATIONS = `pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  AND n.nspname = ANY ($1::name[]) AND c.relkind IN ('r', 'p', 'f', 'v', 'm')`;

const HAS_NO_PARENT = 'NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)';

const COLUMN_COUNT = `SELECT coalesce(sum(c.relnatts), 0)::float8 AS count FROM ${RELATIONS} WHERE ${HAS_NO_PARENT}`;

// `relhassubclass` outlasts the last child until the next ANALYZE, so it also tells of one that came and went.
const TABLES = `SELECT n.nspname AS schema, c.relname AS name, c.relkind IN ('v', 'm') AS "isView",
    c.relkind = 'p' OR c.relhassubclass AS "isParent",
    obj_description(c.oid, 'pg_class') AS comment, ${relationIdSql('c.oid')} AS "engineId",
    (SELECT coalesce(json_agg(ARRAY[a.attname::text, format_type(a.atttypid, a.atttypmod), d.description, a.attnum::text] ORDER BY a.attnum), '[]')
      FROM pg_attribute a
      LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
      WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS columns
  FROM ${RELATIONS} WHERE ${HAS_NO_PARENT} ORDER BY 1, 2`;

/** Each partition and each child by inheritance, with its topmost parents. A child can have several. */
const CHILDREN = `WITH RECURSIVE above (child, parent) AS (
    SELECT inhrelid, inhparent FROM pg_inherits
    UNION SELECT child, inhparent FROM above JOIN pg_inherits ON inhrelid = parent)
  SELECT n.nspname AS schema, c.relname AS name, c.relispartition AS "isPartition",
    json_agg(ARRAY[rn.nspname::text, r.relname::text] ORDER BY rn.nspname, r.relname) AS roots
  FROM ${RELATIONS} JOIN above ON child = c.oid
    JOIN pg_class r ON r.oid = parent AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = r.oid)
    JOIN pg_namespace rn ON rn.oid = r.relnamespace
  GROUP BY 1, 2, 3 ORDER BY 1, 2`;

interface Child {
  readonly schema: string;
  readonly name: string;
  readonly isPartition: boolean;
  readonly roots: readonly [schema: string, name: string][];
}

const ROLES = `SELECT rolname AS name, rolcanlogin AS "canLogin", shobj_description(oid, 'pg_authid') AS comment
  FROM pg_roles WHERE rolname !~ '^pg_' ORDER BY 1`;

async function readObjects(inventory: Inventory, session: PostgresSession, catalog: string): Promise<void> {
  const { database, url } = session.address;
  const [described] = await session.query<Commented>(DATABASE);
  const top = inventory.object({ catalog, schemas: [] }, `database ${quote(database)}`);
  Object.assign(top, { platform: 'postgres', comment: described?.comment ?? undefined });

  const schemas: string[] = [];
  for (const { name, comment, engineId } of await session.query<Commented & { engineId: string }>(SCHEMAS)) {
    const [place, why] = [`schema ${quote(name)}`, whySchemaIsLeftOut(name, comment)];
    if (why) inventory.skip(place, why);
    else
      Object.assign(inventory.object({ catalog, schemas: [name] }, place), { comment: comment ?? undefined, engineId });
    if (!why) schemas.push(name);
  }

  const [size] = await session.query<{ count: number }>(COLUMN_COUNT, [schemas]);
  requireFewColumns(size?.count ?? 0, url);
  for (const table of await session.query<ListedTable>(TABLES, [schemas])) addTable(inventory, catalog, table);

  // As a table of its own, a child would lack its parent's tags, and so its masks.
  const pathOf = (schema: string, leaf: string): ObjectPath => ({ catalog, schemas: [schema], leaf });
  for (const { schema, name, isPartition, roots } of await session.query<Child>(CHILDREN, [schemas])) {
    const [part, parents] = [pathOf(schema, name), roots.map((root) => root.join('.')).join(' and ')];
    const what = isPartition ? 'is a partition of' : 'inherits from';
    inventory.skip(formatName(part), `It ${what} ${parents}, through which it is read.`);
    for (const root of roots) inventory.partitions.push({ part, whole: pathOf(...root) });
  }

  // A view over a child has the child's parents among its sources too.
  const isLeftOut = (path: ObjectPath): boolean => !inventory.objects.has(normalize(formatName(path)));
  addViews(inventory, catalog, await readPostgresViews(session), isLeftOut);
}

async function readUsers(inventory: Inventory, session: PostgresSession): Promise<void> {
  let ours = 0;
  for (const { name, canLogin, comment } of await session.query<Commented & { canLogin: boolean }>(ROLES)) {
    const place = `role ${quote(name)}`;
    if (isOfAnyTarget(name)) ours++;
    else if (canLogin) inventory.user(name, place).comment = comment ?? undefined;
    else inventory.skip(place, 'It cannot log in, so it is no user.');
  }
  if (ours > 0) inventory.skip(`roles ${OURS}…`, `Tagwarden's own rollout made ${counted(ours, 'role')}.`);
}

/** One database as one catalog, and the server's login roles as users. */
export function readPostgres(inventory: Inventory, login: Login, { catalog, signal }: LiveOptions): Promise<void> {
  const read = async (session: PostgresSession): Promise<void> => {
    // Compiling a query on the catalog takes longer than running it.
    await session.query('SET jit = off');
    // One snapshot, so that a migration under way is seen whole or not at all.
    await session.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
    await readObjects(inventory, session, catalog ?? session.address.database);
    await readUsers(inventory, session);
  };
  return withPostgres(login, read, { readOnly: true, signal });
}
