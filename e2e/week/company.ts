import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ADMIN_TOKEN } from '../api/support/client';
import { run } from '../support/command';
import { administer } from '../support/console';
import { startServer } from '../support/server';

const staff = { role: 'staff' };
const policy = (name, policyType, tag, content) => ({ name, policyType, content, bindings: [{ tag }] });

/** Staff read all of `shop.sales`. They see the European rows of what is regional, and no personal data in clear. */
const RULES = {
  version: 1,
  metalake: 'prod',
  users: [...['ann', 'bob', 'cy'].map((name) => ({ name, roles: ['staff'] })), { name: 'dan' }],
  roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'shop', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: ['open', 'regional', 'pii', 'contact'].map((name) => ({ name })),
  objects: [{ type: 'SCHEMA', fullName: 'shop.sales', tags: ['open'] }],
  policies: [
    policy('read_open', 'system_access_control', 'open', { ...staff, actions: ['SELECT_TABLE', 'SELECT_VIEW'] }),
    policy('europe', 'system_row_filter', 'regional', { ...staff, filter: "region = 'EU'" }),
    policy('redact', 'system_column_mask', 'pii', { ...staff, mask: 'REDACT' }),
    policy('hash', 'system_column_mask', 'contact', { ...staff, mask: 'HASH' }),
  ],
};

export const SHEET = [
  'object,tag',
  'shop.sales.customers,regional',
  'shop.sales.customers.email,pii',
  'shop.sales.customers.phone,contact',
  'shop.sales.leads.email,pii',
  'shop.sales.leads.phone,contact',
  'shop.sales.orders,regional',
];

export const EVE = { email: 'eve@example.com', phone: '+4791234567' };
const PEOPLE = `(VALUES (1, 'EU', '${EVE.email}', '${EVE.phone}'), (2, 'US', 'ulf@example.com', '+15550100'))`;

/** Both engines take these. */
export const people = (
  table,
  email = 'email',
) => `CREATE TABLE ${table} AS SELECT id, CAST(region AS varchar) AS region,
  CAST(email AS varchar) AS ${email}, CAST(phone AS varchar) AS phone FROM ${PEOPLE} AS t (id, region, email, phone)`;
export const orders = (table) => `CREATE TABLE ${table} AS SELECT id, CAST(region AS varchar) AS region, total
  FROM (VALUES (1, 'EU', 10), (2, 'US', 999)) AS t (id, region, total)`;
export const products = (table) => `CREATE TABLE ${table} AS SELECT 1 AS id, CAST('tea' AS varchar) AS name`;

export const REFUSED = 'refused';

/** For what the server or a watch does unasked. It asserts no speed. */
export const soon = (ask) => expect.poll(ask, { timeout: 90_000, intervals: [200] });

/** A production server with default settings and those rules, whose clock can be put forward. */
export async function startCompany() {
  const folder = mkdtempSync(join(tmpdir(), 'tagwarden-week-'));
  const [clock, sheet] = [join(folder, 'clock'), join(folder, 'tags.csv')];
  let ahead = 0;
  writeFileSync(clock, '0');
  const env = { CLOCK_AHEAD_FILE: clock, NODE_OPTIONS: `--import=${new URL('../support/clock.js', import.meta.url)}` };
  const server = await startServer({ env: { ...env, TAGWARDEN_ADMIN_TOKEN: ADMIN_TOKEN } });
  const api = (method, path, body?) => administer(server, method, `/prod${path}`, body);
  await api('PUT', '/bundle', RULES);

  /** Runs the command, which must end with this status, and gives all that it printed. */
  async function tagwarden(line, status = 0) {
    const { stdout, stderr, ...ended } = await run(server, line.split(' '), env);
    expect(ended.status, `${line}\n${stdout}${stderr}`).toBe(status);
    return stdout + stderr;
  }
  return {
    server,
    env,
    api,
    tagwarden,
    importSheet(rows, options = '') {
      writeFileSync(sheet, `${rows.join('\n')}\n`);
      return tagwarden(`import ${sheet} --yes ${options}`.trim());
    },
    reason: async (user, action, object) => (await api('POST', '/access/check', { user, action, object })).reason,
    async editUser(name, fields) {
      const bundle = await api('GET', '/bundle');
      const users = bundle.users.map((user) => (user.name === name ? { ...user, ...fields } : user));
      await api('PUT', '/bundle', { ...bundle, users });
    },
    /** Lets a minute pass on the server, and waits until it has looked at the target. */
    async aMinuteLater() {
      writeFileSync(clock, String((ahead += 60_000)));
      const due = Date.now() + ahead;
      await soon(async () => Date.parse((await api('GET', '/targets/db')).target.checkedAt)).toBeGreaterThanOrEqual(
        due,
      );
    },
    async dispose() {
      await server.dispose();
      rmSync(folder, { recursive: true });
    },
  };
}
