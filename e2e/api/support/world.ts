/** A small metalake. alice is an analyst who can reach lakehouse.finance, and can read nothing yet. */
export const WORLD = {
  users: [{ name: 'alice', roles: ['analyst'] }, { name: 'bob' }],
  groups: [{ name: 'finance', users: ['alice'] }],
  roles: [
    { name: 'analyst', grants: [{ type: 'CATALOG', fullName: 'lakehouse', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] },
  ],
  tags: [{ name: 'certified' }, { name: 'tier', allowedValues: ['gold', 'silver'] }],
  objects: [
    {
      type: 'TABLE',
      fullName: 'lakehouse.finance.orders',
      columns: [{ name: 'id', dataType: 'long' }, { name: 'email' }],
    },
    { type: 'TABLE', fullName: 'lakehouse.finance.salaries' },
    { type: 'TABLE', fullName: 'lakehouse.hr.people' },
    { type: 'TOPIC', fullName: 'kafka.events.clicks' },
  ],
};

export const READ_CERTIFIED = {
  name: 'read_certified',
  policyType: 'system_access_control',
  content: { action: 'SELECT_TABLE', role: 'analyst' },
};

export const ORDERS = 'table/lakehouse.finance.orders';
export const FINANCE_TABLES = '/catalogs/lakehouse/schemas/finance/tables';

export const AUDIT = { creator: 'admin' };

/** The client of one of the metalake's users. */
export const asUser = async (admin, user) =>
  admin.as((await admin.send('POST', `/users/${user}/tokens`, { name: 'test' })).body.token);

export const listed = async (api, path) => (await api.get(path)).identifiers.map(({ name }) => name);

export const allow = (...names) => names.map((name) => ({ name, condition: 'allow' }));

/** Gives a user these privileges through a role of their own. */
export async function empower(admin, user, object, ...privileges) {
  await admin.send('POST', '/roles', { name: `${user}_role`, securableObjects: [] });
  await admin.put(`/permissions/roles/${user}_role/${object ?? `metalake/${admin.metalake}`}/grant`, {
    privileges: allow(...privileges),
  });
  await admin.put(`/permissions/users/${user}/grant`, { roleNames: [`${user}_role`] });
}

/** From pairs of an `@type` and its fields. */
export const updates = (...list) => ({ updates: list.map(([type, fields]) => ({ '@type': type, ...fields })) });
