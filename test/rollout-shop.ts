import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { newPostgresServer } from './databases';
import { stateOf } from './load';
import { NOW } from './random-world';
import { attempt, connect, targetOn, urlWith } from './rollout-postgresql';

const PASSWORD = 'only-for-this-test';
const USERS = ['ann', 'bob', 'cy', 'dee'];

const TABLES = `
  CREATE SCHEMA shop;
  CREATE TABLE shop.orders (id serial PRIMARY KEY, region text, email varchar(20), salary int, rep text);
  INSERT INTO shop.orders (region, email, salary, rep) VALUES
    ('EU', 'eve@example.com', 71001, 'ann'), ('US', 'uma@example.com', 72002, 'bob'), ('EU', NULL, 73003, 'bob');
  CREATE TABLE shop.notes (id int, body text);
  INSERT INTO shop.notes VALUES (1, 'first'), (2, 'second');`;

export const IDS = 'SELECT id FROM shop.orders ORDER BY id';
export const MASKED = 'SELECT id, email FROM tagwarden_shop.orders ORDER BY id';
export const EU_MASKED = [
  [1, '****.com'],
  [3, null],
];

export const messages = ({ reports }) => reports.map(({ message }) => message).join('\n');
export const faults = ({ reports }) => messages({ reports: reports.filter(({ isFault }) => isFault) });

const policy = (name, policyType, content, tag = name) => ({ name, policyType, content, bindings: [{ tag }] });

/**
 * `ann` and `bob` read all that is tagged `open`, and `bob` writes it. `cy` reads it with no filter, mask or hidden
 * column, and `dee` may do nothing. `edit` is given the bundle, and its orders, notes and policies, to change in place.
 */
export function shop(edit?) {
  const limited = { subjects: { users: ['ann', 'bob'] } };
  const column = (name, ...tags) => ({ name, tags });
  const orders = {
    type: 'TABLE',
    fullName: 'db.shop.orders',
    tags: ['open', 'filter'],
    columns: [column('id'), column('region'), column('email', 'mask'), column('salary', 'hide'), column('rep')],
  };
  const notes = { type: 'TABLE', fullName: 'db.shop.notes', tags: ['open'], columns: [column('id'), column('body')] };
  const readers = { users: ['ann', 'bob', 'cy'] };
  const policies = [
    policy('open', 'system_access_control', { actions: ['SELECT_TABLE', 'SELECT_VIEW'], subjects: readers }),
    policy('write', 'system_access_control', { action: 'MODIFY_TABLE', subjects: { users: ['bob'] } }, 'open'),
    policy('filter', 'system_row_filter', { ...limited, filter: "region = 'EU'" }),
    policy('mask', 'system_column_mask', { ...limited, mask: 'LAST_4' }),
    policy('hide', 'system_access_control', { ...limited, effect: 'DENY', action: 'SELECT_TABLE' }),
  ];
  const bundle = {
    version: 1,
    metalake: 'm',
    users: USERS.map((name) => ({ name, roles: ['staff'] })),
    roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'db', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
    tags: ['open', 'filter', 'mask', 'hide'].map((name) => ({ name })),
    objects: [{ type: 'CATALOG', fullName: 'db' }, { type: 'SCHEMA', fullName: 'db.shop' }, orders, notes],
    policies,
  };
  edit?.({ bundle, orders, notes, ...Object.fromEntries(policies.map(({ name, content }) => [name, content])) });
  return stateOf(bundle);
}

/** One server for the file. Each test has the shop's tables and logins anew, and nothing else. */
export function useShop(version?) {
  const holders = new Set();
  const db = {
    /** Runs statements as the superuser. */
    run: (sql) => db.admin.query(sql),
    /** Signs in as the login itself. */
    async as(login, ...statements) {
      const client = await connect(db.urlOf(login));
      try {
        for (const statement of statements.slice(0, -1)) await client.query(statement);
        return await attempt(client, statements.at(-1));
      } finally {
        await client.end();
      }
    },
    urlOf: (login) => urlWith(db.url, { username: login, password: PASSWORD }),
    addLogin: (login, attributes = '') => db.run(`CREATE ROLE "${login}" LOGIN PASSWORD '${PASSWORD}' ${attributes}`),
    targetWith: ({ url = db.url, mapping = {}, ...options }) =>
      targetOn(url, { catalog: 'db', ...mapping }, NOW, options),
    /** The documented set-up: a target whose login is no superuser. */
    async warden(options = {}) {
      await db.addLogin('warden', 'CREATEROLE');
      await db.run(`
        CREATE ROLE keeper ROLE warden; ALTER SCHEMA shop OWNER TO keeper; GRANT CREATE ON DATABASE postgres TO warden;
        ALTER TABLE shop.orders OWNER TO keeper; ALTER TABLE shop.notes OWNER TO keeper; GRANT ${USERS} TO warden`);
      return db.targetWith({ url: db.urlOf('warden'), ...options });
    },
    /** Holds a statement's locks until the function that it returns is called, or the test ends. */
    async hold(statement) {
      const client = await connect(db.url);
      await client.query(`BEGIN; ${statement}`);
      const release = async () => holders.delete(release) && (await client.query('ROLLBACK'), client.end());
      holders.add(release);
      return release;
    },
    /** The role of ours through which a login reads the orders. */
    async roleOf(login) {
      const [[role]] = await attempt(
        db.admin,
        `SELECT rolname FROM pg_roles WHERE rolname ~ '^tagwarden_' AND pg_has_role('${login}', oid, 'MEMBER')
          AND has_any_column_privilege(oid, 'shop.orders', 'SELECT')`,
      );
      return role;
    },
  };

  beforeAll(async () => {
    db.url = (await newPostgresServer(version)).url;
    db.admin = await connect(db.url);
    db.target = db.targetWith({});
  });
  beforeEach(async () => {
    await db.run(TABLES);
    for (const user of USERS) await db.addLogin(user);
  });
  afterEach(async () => {
    for (const release of holders) await release();
    const drops = await attempt(
      db.admin,
      `SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace WHERE oid >= 16384 AND nspname !~ '^pg_'
        UNION ALL SELECT format('DROP OWNED BY %I CASCADE', rolname) FROM pg_roles WHERE oid >= 16384
        UNION ALL SELECT format('DROP ROLE %s', string_agg(quote_ident(rolname), ',' ORDER BY oid DESC)) FROM pg_roles WHERE oid >= 16384`,
    );
    await db.run(drops.join(';'));
  });
  afterAll(() => db.admin?.end());
  return db;
}
