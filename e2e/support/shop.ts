import pg from 'pg';
import { startPostgres } from '../../scripts/postgres.js';

const reads = { action: 'SELECT_TABLE', subjects: { everyone: true } };
const COLUMNS = [
  { name: 'region', dataType: 'text' },
  { name: 'email', dataType: 'text', tags: ['pii'] },
];

/** Ann reads the European rows of one table, with its mail addresses masked. */
export const SHOP = {
  users: [
    { name: 'ann', roles: ['staff'] },
    { name: 'bot', service: true },
  ],
  roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'shop', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'open' }, { name: 'pii' }],
  objects: [
    { type: 'TABLE', fullName: 'shop.sales.customers', tags: ['open'], columns: COLUMNS },
    { type: 'TABLE', fullName: 'shop.sales.leads', columns: COLUMNS },
  ],
  policies: [
    { name: 'read_open', policyType: 'system_access_control', content: reads, bindings: [{ tag: 'open' }] },
    {
      name: 'europe',
      policyType: 'system_row_filter',
      content: { filter: "region = 'EU'", role: 'staff' },
      bindings: [{ tag: 'open' }],
    },
    {
      name: 'redact',
      policyType: 'system_column_mask',
      content: { mask: 'REDACT', role: 'staff' },
      bindings: [{ tag: 'pii' }],
    },
  ],
};

const SHOP_TABLES = [
  'CREATE SCHEMA sales',
  ...['customers', 'leads'].flatMap((table) => [
    `CREATE TABLE sales.${table} (region varchar, email varchar)`,
    `INSERT INTO sales.${table} VALUES ('EU', 'eve@example.com'), ('US', 'ulf@example.com')`,
  ]),
];

/** A PostgreSQL server with those tables, a login for Ann, and a role that Tagwarden does not manage. */
export async function startShop() {
  const postgres = await startPostgres();
  async function sql(text: string, database = 'postgres') {
    const client = new pg.Client(new URL(database, postgres.url).href);
    await client.connect();
    return [await client.query(text).finally(() => client.end())].flat().at(-1).rows;
  }
  await sql(`${SHOP_TABLES.join(';')}; CREATE ROLE ann LOGIN; CREATE ROLE reporting LOGIN;
    GRANT USAGE ON SCHEMA sales TO reporting; GRANT SELECT ON sales.customers TO reporting`);
  return { ...postgres, sql, asAnn: (text: string) => sql(`SET ROLE ann; ${text}`) };
}
