import { expect } from 'vitest';
import { stateOf } from './load';

export const column = (name, ...tags) => ({ name, dataType: 'varchar', tags });
export const COLUMNS = [column('region', 'secret'), column('mail', 'pii'), column('note')];
export const ORDERS = { type: 'TABLE', fullName: 'db.s.orders', tags: ['open', 'eu'], columns: COLUMNS };
export const ROWS =
  "SELECT CAST(r AS varchar) region, CAST(m AS varchar) mail, CAST(n AS varchar) note FROM (VALUES ('EU', 'ann@sentinel', 'a'), ('US', 'bob@sentinel', 'b')) t (r, m, n)";

/** ann and amy see the EU's rows, with `mail` masked and `region` hidden. bob reads and writes all. cy has nothing. */
export async function world({
  objects = [ORDERS],
  readers = ['ann', 'amy'],
  filter = "region = 'EU'",
  mask = 'REDACT',
  writers = ['bob'],
  others = ['cy'],
  maskTag = 'pii',
} = {}) {
  const policy = (name, policyType, tag, content) => ({
    name,
    policyType,
    content: { subjects: { users: readers }, ...content },
    bindings: [{ tag }],
  });
  const actions = ['SELECT_TABLE', 'SELECT_VIEW'];
  const state = await stateOf({
    version: 1,
    metalake: 'prod',
    users: [...readers, 'bob', ...others].map((name) => ({ name, roles: ['staff'] })),
    roles: [{ name: 'staff', grants: [{ type: 'CATALOG', fullName: 'db', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
    tags: ['open', 'eu', 'pii', 'secret'].map((name) => ({ name })),
    objects,
    policies: [
      policy('read', 'access_control', 'open', { actions }),
      policy('write', 'access_control', 'open', { action: 'MODIFY_TABLE', subjects: { users: writers } }),
      policy('hide', 'access_control', 'secret', { actions, effect: 'DENY' }),
      policy('filter', 'system_row_filter', 'eu', { filter }),
      policy('mask', 'system_column_mask', maskTag, { mask }),
    ],
  });
  return { state, at: 0 };
}

/** The operator's exceptions: `admin` looks after the catalog. */
export const ADMIN = {
  catalogs: [{ user: 'admin', allow: 'owner' }],
  tables: [{ user: 'admin', privileges: ['SELECT', 'INSERT', 'OWNERSHIP', 'GRANT_SELECT'] }],
};

export const messages = (list, severity?) =>
  list.filter((entry) => !severity || entry.severity === severity).map(({ message }) => message);
export const saying = (...words) => words.map((text) => expect.stringContaining(text));
