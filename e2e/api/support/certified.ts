/** Analysts read what is certified. `stew` manages grants in the schema `lake.sales`, and `auditor` may view all access. */
export function certified({ tags = ['certified'], analysts = [], objects = [], policies = [] } = {}) {
  const use = { type: 'CATALOG', fullName: 'lake', allow: ['USE_CATALOG', 'USE_SCHEMA'] };
  return {
    users: [
      { name: 'alice', roles: ['analyst', 'visitor'] },
      { name: 'bob', roles: ['visitor'] },
      { name: 'stew', roles: ['steward', 'analyst', 'visitor'] },
      { name: 'auditor', roles: ['auditor'] },
      ...analysts.map((name) => ({ name, roles: ['analyst', 'visitor'] })),
    ],
    roles: [
      { name: 'analyst' },
      { name: 'visitor', grants: [use] },
      { name: 'steward', grants: [{ type: 'SCHEMA', fullName: 'lake.sales', allow: ['MANAGE_GRANTS'] }] },
      { name: 'auditor', grants: [{ type: 'METALAKE', allow: ['VIEW_ACCESS'] }] },
    ],
    tags: [{ name: 'certified' }, { name: 'pii' }],
    objects: [
      { type: 'TABLE', fullName: 'lake.sales.orders', tags, columns: [{ name: 'email', tags: ['pii'] }] },
      { type: 'TABLE', fullName: 'lake.sales.drafts', columns: [{ name: 'id' }] },
      { type: 'TABLE', fullName: 'lake.hr.pay', tags: ['certified'], columns: [{ name: 'id' }] },
      ...objects,
    ],
    policies: [
      {
        name: 'read_certified',
        policyType: 'system_access_control',
        content: { action: 'SELECT_TABLE', role: 'analyst', validUntil: '2999-01-01' },
        bindings: [{ tag: 'certified' }],
      },
      {
        name: 'mask_pii',
        policyType: 'system_column_mask',
        content: { mask: 'HASH', subjects: { everyone: true } },
        bindings: [{ tag: 'pii' }],
      },
      ...policies,
    ],
  };
}

export const READ = { user: 'alice', action: 'SELECT_TABLE', object: 'lake.sales.orders' };

export const replace = (api, lists) =>
  api.put('/bundle?dryRun=false', { version: 1, metalake: api.metalake, ...lists });

export const asUser = async (api, user) => api.as((await api.post(`/users/${user}/tokens`, { name: 'test' })).token);
