/** What is read of dbt's artifacts. A key that came with a later version is optional, so that all versions fit. */
import * as z from 'zod';
import { anyMapping } from '../salvage';

const text = z.string().nullish();
const mapping = anyMapping.nullish();
/** Where dbt takes a list of text it takes one text too. */
const texts = z.union([z.string(), z.array(z.unknown())]).nullish();

export const Manifest = z.object({
  metadata: z.object({ adapter_type: text, project_name: text, project_id: text }).nullish(),
  nodes: anyMapping,
  sources: mapping,
  groups: mapping,
  macros: mapping,
  disabled: z.union([anyMapping, z.array(z.unknown())]).nullish(),
  exposures: mapping,
  metrics: mapping,
  semantic_models: mapping,
  saved_queries: mapping,
  functions: mapping,
});
export type Manifest = z.infer<typeof Manifest>;

const labels = { tags: texts, meta: mapping };

export const Kind = z.object({ resource_type: z.string() });

export const Node = Kind.extend({
  ...labels,
  name: z.string().min(1),
  package_name: text,
  database: text,
  schema: text,
  alias: text,
  identifier: text,
  description: text,
  group: text,
  source_meta: mapping,
  depends_on: z.object({ nodes: z.array(z.string()).nullish(), macros: z.array(z.string()).nullish() }).nullish(),
  raw_code: text,
  raw_sql: text,
  config: z.object({ ...labels, materialized: text, group: text, enabled: z.boolean().nullish() }).nullish(),
  columns: mapping,
});
export type Node = z.infer<typeof Node>;

export const DbtColumn = z.object({
  ...labels,
  name: text,
  description: text,
  data_type: text,
  config: z.object(labels).nullish(),
});
export type DbtColumn = z.infer<typeof DbtColumn>;

export const Group = z.object({
  name: z.string().min(1),
  description: text,
  owner: z.object({ email: z.union([z.string(), z.array(z.string())]).nullish(), name: text }).nullish(),
});

export const Catalog = z.object({ nodes: anyMapping, sources: mapping, errors: z.array(z.string()).nullish() });

export const DbtRelation = z.object({
  metadata: z.object({ type: text, database: text, schema: text, name: z.string().min(1), comment: text }),
  columns: anyMapping,
});

export const RelationColumn = z.object({ name: text, type: text, index: z.number().nullish(), comment: text });
