const tagging = (...tags) => [
  { type: 'CATALOG', fullName: 'lake', allow: ['EDIT_TAGS'] },
  ...tags.map((fullName) => ({ type: 'TAG', fullName, allow: ['APPLY_TAG'] })),
];

/** ana reads what is certified. tess may apply `pii`. carl may apply `certified` too, but not give access unapproved. */
export const STEWARDED = {
  users: [
    { name: 'ana', roles: ['analyst'] },
    { name: 'tess', roles: ['tagger'] },
    { name: 'carl', roles: ['certifier'] },
  ],
  roles: [
    { name: 'analyst', grants: [{ type: 'CATALOG', fullName: 'lake', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] },
    { name: 'tagger', grants: tagging('pii') },
    { name: 'certifier', grants: tagging('pii', 'certified') },
  ],
  tags: [{ name: 'certified' }, { name: 'pii' }, { name: 'reviewed' }],
  objects: [{ type: 'TABLE', fullName: 'lake.sales.orders', columns: [{ name: 'id' }, { name: 'email' }] }],
  policies: [
    {
      name: 'read_certified',
      policyType: 'system_access_control',
      content: { action: 'SELECT_TABLE', role: 'analyst' },
      bindings: [{ tag: 'certified' }],
    },
  ],
};
