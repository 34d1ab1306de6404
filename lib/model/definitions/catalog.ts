import * as z from 'zod';
import { COLLECTION_TYPES, NODE_TYPES } from '../vocabulary';
import { compound, gravitino, mapping, name, names, tags, text } from './fields';
import { origins } from './origins';
import { owners } from './owners';

export const TagDef = mapping({
  name,
  allowedValues: names.optional(),
  locked: z.boolean().optional(),
  delegated: z.boolean().optional(),
  gravitino,
});
export type TagDef = z.infer<typeof TagDef>;

export const CollectionDef = mapping({ name, type: z.enum(COLLECTION_TYPES), in: names.optional(), owners, origins });
export type CollectionDef = z.infer<typeof CollectionDef>;

const engineId = name.optional();

export const ColumnDef = mapping({ name, dataType: text.optional(), tags, engineId, gravitino });
export type ColumnDef = z.infer<typeof ColumnDef>;

export const ViewSourceDef = mapping({ object: compound, columns: names.optional() });
export type ViewSourceDef = z.infer<typeof ViewSourceDef>;

export const ReviewedDef = mapping({ policy: name, source: compound });
export type ReviewedDef = z.infer<typeof ReviewedDef>;

export const ObjectDef = mapping({
  type: z.enum(NODE_TYPES),
  fullName: compound,
  platform: text.optional(),
  tags,
  owners,
  in: names.optional(),
  columns: z.array(ColumnDef).optional(),
  reads: z.array(ViewSourceDef).optional(),
  reviewed: z.array(ReviewedDef).optional(),
  definitionHash: name.optional(),
  engineId,
  gravitino,
  origins,
});
export type ObjectDef = z.infer<typeof ObjectDef>;

export const MetalakeDef = mapping({ name, fourEyes: z.boolean().optional(), owners, gravitino });
export type MetalakeDef = z.infer<typeof MetalakeDef>;
