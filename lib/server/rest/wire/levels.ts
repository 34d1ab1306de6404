/** What Gravitino's API has at each level of the tree, beyond a name, a comment and properties. */
import { z } from 'zod';
import { compound, json, name, text } from '../../../model/definitions/fields';
import { isEqual, type Mapping } from '../../../model/values';
import type { NodeType } from '../../../model/vocabulary';
import { flag } from '../../request';
import { METALAKE, type MetalakePath } from '../route';
import { Properties, Stored } from './kept';
import { DETAILS } from './replies';

export interface Level {
  /** The parent's path. */
  readonly under: MetalakePath;
  /** Fields that are stored and returned, and what a reply says where one was not given. */
  readonly kept?: z.ZodRawShape;
  readonly defaults?: Mapping;
  /** Fields that a reply always has. */
  readonly replied?: z.ZodRawShape;
  readonly listQuery?: z.ZodRawShape;
  /** The one parameter of a drop. Where there can be children, it takes them along. */
  readonly dropFlag?: z.ZodRawShape;
  readonly onCreate?: string;
}

const CATALOG = `${METALAKE}/catalogs/{catalog}`;
const SCHEMA = `${CATALOG}/schemas/{schema}`;

const catalogType = z.enum(['relational', 'fileset', 'messaging', 'model']);
const stored = z.array(Stored).optional();
const noSecrets = json
  .refine((value) => isEqual(value, {}), 'No secrets are kept here.')
  .meta({ description: 'Must be empty.' })
  .optional();
const cascade = flag.describe('With all that is in it.');

export const LEVELS: Readonly<Record<NodeType, Level>> = {
  CATALOG: {
    under: METALAKE,
    kept: { type: catalogType },
    defaults: { type: 'relational' },
    replied: { provider: z.string() },
    listQuery: DETAILS,
    dropFlag: { force: cascade },
    onCreate: 'Nothing is connected to. Any type of leaf can be created in any type of catalog.',
  },
  SCHEMA: {
    under: CATALOG,
    listQuery: { parentSchema: compound.optional().describe('List the schemas in this one, not the outermost.') },
    dropFlag: { cascade },
    onCreate: 'The name "finance:eu" nests eu in finance, which is created if it is missing.',
  },
  TABLE: {
    under: SCHEMA,
    kept: { partitioning: stored, sortOrders: stored, indexes: stored, distribution: Stored.optional() },
    defaults: {
      partitioning: [],
      sortOrders: [],
      indexes: [],
      distribution: { strategy: 'none', number: 0, funcArgs: [] },
    },
    dropFlag: { purge: flag.describe('Makes no difference: no data is held here.') },
  },
  VIEW: {
    under: SCHEMA,
    kept: { representations: stored, defaultCatalog: name.optional(), defaultSchema: name.optional() },
    defaults: { representations: [] },
  },
  TOPIC: { under: SCHEMA },
  FILESET: {
    under: SCHEMA,
    kept: {
      type: z.enum(['managed', 'external']).optional(),
      storageLocation: text.optional(),
      storageLocations: Properties.optional(),
      secretBindings: noSecrets,
      secretReferences: noSecrets,
    },
    defaults: { type: 'managed', secretBindings: {}, secretReferences: {} },
  },
  MODEL: { under: SCHEMA, replied: { latestVersion: z.int() }, defaults: { latestVersion: 0 } },
  FUNCTION: {
    under: SCHEMA,
    kept: {
      functionType: z.enum(['scalar', 'aggregate', 'table']).optional(),
      deterministic: z.boolean().optional(),
      definitions: stored,
    },
    defaults: { functionType: 'scalar', deterministic: false, definitions: [] },
    listQuery: DETAILS,
  },
};
