import * as z from 'zod';
import { AttributesDef } from './attributes';
import { compound, mapping, name, names, tags } from './fields';
import { owners } from './owners';

/** What one source gives of a thing, or with `byHand`, what a person gives as well as a source. */
export const OriginDef = mapping({
  source: name.optional(),
  byHand: z.boolean().optional(),
  itself: z.boolean().optional(),
  /** What the source calls it, by which a later file that gives only that finds it. */
  ids: z.array(compound).optional(),
  /** Fingerprints of its descriptions, so that one that a person has rewritten is no longer the source's. */
  comments: names.optional(),
  columns: names.optional(),
  /** The full names of a view's sources. */
  reads: z.array(compound).optional(),
  tags,
  columnTags: z.array(mapping({ name, tags })).optional(),
  owners,
  in: names.optional(),
  users: names.optional(),
  groups: names.optional(),
  roles: names.optional(),
  attributes: AttributesDef.optional(),
});
export type OriginDef = z.infer<typeof OriginDef>;

export const origins = z.array(OriginDef).optional();
