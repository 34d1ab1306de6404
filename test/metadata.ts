/** Small DataHub and dbt files, and an inventory in the words of a bundle. */
import { apply } from '../lib/changes';
import type { State } from '../lib/model/state';
import { readFiles, sync, type SyncOptions } from '../lib/sources';
import type { Inventory, OwnerMention, TagMention } from '../lib/sources/inventory';

export const dataset = (name: string, platform = 'hive', env = 'PROD') =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${env})`;
export const instance = (name: string, platform = 'hive') =>
  `urn:li:dataPlatformInstance:(urn:li:dataPlatform:${platform},${name})`;
export const user = (name: string) => `urn:li:corpuser:${name}`;
export const group = (name: string) => `urn:li:corpGroup:${name}`;
export const tagged = (...ids: string[]) => ({ tags: ids.map((id) => ({ tag: `urn:li:tag:${id}` })) });
export const termed = (...ids: string[]) => ({ terms: ids.map((id) => ({ urn: `urn:li:glossaryTerm:${id}` })) });

/** An MCP for each aspect. */
export const mcps = (entityUrn: string, aspects: Record<string, unknown>) =>
  Object.entries(aspects).map(([aspectName, json]) => ({
    entityUrn,
    changeType: 'UPSERT',
    aspectName,
    aspect: { json },
  }));

export const patch = (
  entityUrn: string,
  aspectName: string,
  ...operations: [op: string, path: string, value?: unknown][]
) => ({
  entityUrn,
  changeType: 'PATCH',
  aspectName,
  aspect: { json: operations.map(([op, path, value]) => ({ op, path, value })) },
});

export const table = (name: string, aspects: Record<string, unknown> = {}) =>
  mcps(dataset(name), { datasetProperties: {}, ...aspects });

export const inside = (id: string) => ({ container: { container: `urn:li:container:${id}` } });

/** Its id is its name. */
export const container = (name: string, aspects: Record<string, unknown> = {}) =>
  mcps(`urn:li:container:${name}`, {
    containerProperties: { name },
    dataPlatformInstance: { platform: 'urn:li:dataPlatform:hive' },
    ...aspects,
  });

export const policy = (id: string, info: object = {}) => ({
  urn: `urn:li:dataHubPolicy:${id}`,
  info: { type: 'METADATA', state: 'ACTIVE', privileges: ['DATA_READ_ONLY'], actors: { allUsers: true }, ...info },
});

export const where = (...criteria: [field: string, ...values: string[]][]) => ({
  resources: { filter: { criteria: criteria.map(([field, ...values]) => ({ field, values, condition: 'EQUALS' })) } },
});

export const model = (name: string, fields: object = {}) => ({
  resource_type: 'model',
  name,
  alias: name,
  database: 'dw',
  schema: 'main',
  config: { materialized: 'table' },
  ...fields,
});

export const manifest = (nodes: Record<string, unknown>, fields: object = {}, metadata: object = {}) => ({
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
    adapter_type: 'postgres',
    project_name: 'shop',
    ...metadata,
  },
  nodes,
  sources: {},
  macros: {},
  ...fields,
});

export const relation = (name: string, columns: string[], metadata: object = {}) => ({
  metadata: { type: 'BASE TABLE', database: 'dw', schema: 'main', name, ...metadata },
  columns: Object.fromEntries(columns.map((name, index) => [name, { name, index, type: 'text' }])),
});

export const dbtCatalog = (nodes: Record<string, unknown>, fields: object = {}) => ({
  metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/catalog/v1.json' },
  nodes,
  sources: {},
  errors: null,
  ...fields,
});

export const tagsIn = (thing?: { tags: TagMention[] }) => [
  ...new Set(thing?.tags.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`))),
];

export const ownersIn = (thing?: { owners: OwnerMention[] }) =>
  thing?.owners.map(({ kind, name, type }) => `${kind} ${name} ${type}`);

export const namesIn = (mentions?: readonly { name: string }[]) => mentions?.map(({ name }) => name);

export const leavesIn = ({ objects }: Inventory) =>
  [...objects].filter(([, { path }]) => path.leaf).map(([name]) => name);

export const columnsIn = ({ objects }: Inventory, leaf: string) =>
  [...(objects.get(leaf)?.columns.values() ?? [])].map((column) => [column.name, ...tagsIn(column)].join(' '));

export const notesIn = ({ notes }: Inventory) => notes.map(({ kind, place, reason }) => `${kind}: ${place}: ${reason}`);

/** The state after an import of these JSON files, and what the import said. */
export async function importJson(state: State, values: unknown[], options: SyncOptions & { catalog?: string } = {}) {
  const files = values.map((value, index) => ({
    name: `${index + 1}.json`,
    bytes: Buffer.from(JSON.stringify(value)),
  }));
  const result = sync(state, await readFiles(files, { ...options, into: state }), options);
  return { ...result, state: apply(state, result.changes) };
}
