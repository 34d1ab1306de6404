/** Bundles that are large in one way only. They use the workload's names, so that its edits fit them. */

const times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

const GROUPS = 10;
const LEVELS = ['public', 'confidential'];

const read = (name: string, subjects: object, tag: string, value?: string): object => ({
  name,
  policyType: 'system_access_control',
  content: { action: 'SELECT_TABLE', subjects },
  bindings: [{ tag, selector: value === undefined ? undefined : { type: 'TAG_VALUE', value } }],
});

const columns = (count: number): object[] =>
  times(count, (i) => ({ name: `column${i}`, dataType: 'varchar', tags: i % 5 === 4 ? ['pii'] : [] }));

const table = (i: number, more: object = {}): object => ({
  type: 'TABLE',
  fullName: `catalog0.schema0.table${i}`,
  tags: [[], ['certified'], ['topic0', `sensitivity=${LEVELS[i % 2]}`]][i % 3],
  columns: columns(5),
  ...more,
});

interface Parts {
  readonly users?: number;
  readonly objects?: object[];
  readonly groups?: object[];
  readonly tags?: object[];
  readonly policies?: object[];
}

const group = (i: number, of: number): object => ({
  name: `group${i}`,
  users: times(Math.floor(1000 / of), (member) => `user${member * of + i}`),
  roles: [`role${i % GROUPS}`],
});

const bundle = ({ users = 1000, objects, groups, tags = [], policies = [] }: Parts): object => ({
  version: 1,
  metalake: 'bench',
  owners: [{ user: 'user0' }],
  users: times(users, (i) => ({ name: `user${i}`, roles: ['staff'] })),
  groups: groups ?? times(GROUPS, (i) => group(i, GROUPS)),
  roles: [
    { name: 'staff', grants: [{ type: 'METALAKE', fullName: 'bench', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] },
    ...times(GROUPS, (i) => ({ name: `role${i}` })),
  ],
  tags: [
    { name: 'sensitivity', allowedValues: LEVELS },
    ...['certified', 'topic0', 'pii'].map((name) => ({ name })),
    ...tags,
  ],
  objects: objects ?? times(500, (i) => table(i)),
  policies: [
    ...times(GROUPS, (i) => read(`policy${i}`, { roles: [`role${i}`] }, i % 2 ? 'certified' : 'topic0')),
    {
      name: 'mask',
      policyType: 'system_column_mask',
      content: { mask: 'HASH', subjects: { everyone: true }, except: { roles: ['role1'] } },
      bindings: [{ tag: 'pii' }],
    },
    ...policies,
  ],
});

/** Each at its full `size`, and a way to make it at any. */
export const SHAPES: Record<string, { size: number; make(size: number): object }> = {
  tables: { size: 50_000, make: (size) => bundle({ objects: times(size, (i) => table(i)) }) },
  columns: { size: 5000, make: (size) => bundle({ objects: times(20, (i) => table(i, { columns: columns(size) })) }) },
  groups: {
    size: 50,
    make: (size) =>
      bundle({ groups: times(size, (i) => ({ ...group(i, size), groups: i + 1 < size ? [`group${i + 1}`] : [] })) }),
  },
  owners: {
    size: 10_000,
    make: (size) =>
      bundle({
        users: size,
        tags: times(size, (i) => ({ name: `own${i}` })),
        objects: times(size, (i) =>
          table(i, {
            owners: [{ user: `user${i}` }],
            ...(i > 0 && { tags: [`own${i}`, `sensitivity=${LEVELS[i % 2]}`] }),
          }),
        ),
        policies: [
          read('owners', { owners: [{ of: 'SELF' }] }, 'sensitivity'),
          ...times(size / 10, (i) => read(`own${i}`, { roles: [`role${i % GROUPS}`] }, `own${i}`)),
        ],
      }),
  },
  values: {
    size: 5000,
    make: (size) =>
      bundle({
        tags: [{ name: 'project', allowedValues: times(size, (i) => `project${i}`) }],
        objects: times(size, (i) =>
          table(i, i > 0 ? { tags: [`project=project${i}`, `sensitivity=${LEVELS[i % 2]}`] } : {}),
        ),
        policies: times(size / 10, (i) =>
          read(`project${i}`, { roles: [`role${i % GROUPS}`] }, 'project', `project${i}`),
        ),
      }),
  },
};
