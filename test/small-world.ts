import { stateOf } from './load';

export { NOW } from './random-world';

/**
 * A state for examples. Ann and Bob can reach all of the catalog `c`, Cy can reach nothing, and Dee is disabled.
 * `objects` maps a full name to its tags, or to its fields.
 */
export function smallWorld({ objects = {}, ...rest }, onto?) {
  const typeOf = (fullName) => ['CATALOG', 'SCHEMA', 'TABLE'][fullName.split('.').length - 1];
  const staff = { roles: ['staff'] };
  return stateOf(
    {
      version: 1,
      metalake: 'm',
      users: [{ name: 'ann', ...staff }, { name: 'bob', ...staff }, { name: 'cy' }, { name: 'dee', enabled: false }],
      roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
      tags: [{ name: 'open' }, { name: 'level' }, { name: 'pii' }],
      objects: Object.entries(objects).map(([fullName, fields]) => ({
        type: typeOf(fullName),
        fullName,
        ...(Array.isArray(fields) ? { tags: fields } : fields),
      })),
      ...rest,
    },
    onto,
  );
}

/** Makes policies for the role `staff`, bound to `tag` or `tag=value`. */
const policyOf =
  (policyType, defaults) =>
  (name, binding, content = {}) => {
    const [tag, value] = binding.split('=');
    return {
      name,
      policyType,
      content: { subjects: { roles: ['staff'] }, ...defaults, ...content },
      bindings: [{ tag, ...(value && { selector: { type: 'TAG_VALUE', value } }) }],
    };
  };

export const allow = policyOf('access_control', { action: 'SELECT_TABLE' });
export const deny = policyOf('access_control', { action: 'SELECT_TABLE', effect: 'DENY' });
export const filter = policyOf('system_row_filter', { filter: 'id > 0' });
export const mask = policyOf('system_column_mask', { mask: 'HASH' });
export const only = (...users) => ({ subjects: { users } });

/**
 * Stores that each have a group, a clerk, and a filter or mask of their own on the table `c.s.t`. The user `manager`
 * is in every group, unless `members`, which maps users to the numbers of their stores, says otherwise.
 */
export function storesWorld(count, kind, members = {}, onto?) {
  const stores = Array.from({ length: count }, (_, store) => store);
  const storesOf = { manager: stores, ...Object.fromEntries(stores.map((i) => [`clerk${i}`, [i]])), ...members };
  const users = Object.keys(storesOf);
  const policyFor = (i, subjects) =>
    kind === 'filter'
      ? filter(`store${i}`, 'open', { subjects, filter: `id = ${i}` })
      : mask(`store${i}`, 'pii', { subjects, mask: { expression: `value || '${i}'` } });
  return smallWorld(
    {
      users: users.map((name) => ({ name, roles: ['staff'] })),
      groups: stores.map((i) => ({ name: `store${i}`, users: users.filter((user) => storesOf[user].includes(i)) })),
      objects: { 'c.s.t': { tags: ['open'], columns: [{ name: 'id' }, { name: 'mail', tags: ['pii'] }] } },
      policies: [allow('read', 'open'), ...stores.map((i) => policyFor(i, { groups: [`store${i}`] }))],
    },
    onto,
  );
}
