const PATH = { type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] };
const table = (fullName, tags = []) => ({
  type: 'TABLE',
  fullName,
  tags,
  columns: [{ name: 'id' }, { name: 'email' }],
});

/**
 * Two platform instances. Tess is the technical owner of `snow`, and so may tag in it. Gil and Gus govern `snow`, and
 * Kay `kafka`; none of them has VIEW_ACCESS. Ana is an analyst, Cy can reach nothing, and Olga owns the metalake.
 */
export const TWO_PLATFORMS = {
  version: 1,
  metalake: 'prod',
  owners: [{ user: 'olga' }],
  users: [
    { name: 'olga' },
    { name: 'tess', roles: ['tagger'] },
    { name: 'gil', roles: ['snow_governor'] },
    { name: 'gus', roles: ['snow_governor'] },
    { name: 'kay', roles: ['kafka_governor'] },
    { name: 'ana', roles: ['analyst'] },
    { name: 'cy' },
  ],
  roles: [
    { name: 'analyst', grants: [PATH] },
    { name: 'tagger', grants: [{ type: 'METALAKE', allow: ['APPLY_TAG'] }] },
    ...['snow', 'kafka'].map((fullName) => ({
      name: `${fullName}_governor`,
      grants: [
        { type: 'METALAKE', allow: ['CREATE_POLICY'] },
        { type: 'CATALOG', fullName, allow: ['MANAGE_GRANTS'] },
      ],
    })),
  ],
  tags: [{ name: 'certified' }, { name: 'reviewed' }, { name: 'secret' }],
  objects: [
    { type: 'CATALOG', fullName: 'snow', owners: [{ user: 'tess', type: 'TECHNICAL_OWNER' }] },
    table('snow.sales.orders'),
    table('snow.sales.refunds'),
    table('snow.sales.salaries', ['secret']),
    table('kafka.events.clicks'),
  ],
  policies: [
    {
      name: 'technical_owners_tag',
      policyType: 'system_access_control',
      content: { actions: ['EDIT_TAGS'], subjects: { owners: [{ of: 'CATALOG', types: ['TECHNICAL_OWNER'] }] } },
      bindings: [{ tag: 'system_all' }],
    },
    {
      name: 'analysts_read_certified',
      policyType: 'system_access_control',
      content: { actions: ['SELECT_TABLE'], subjects: { roles: ['analyst'] } },
      bindings: [{ tag: 'certified' }],
    },
    {
      name: 'nobody_reads_secrets',
      policyType: 'system_access_control',
      content: { actions: ['SELECT_TABLE'], effect: 'DENY', subjects: { everyone: true } },
      bindings: [{ tag: 'secret' }],
    },
  ],
};
