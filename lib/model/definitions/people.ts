import * as z from 'zod';
import { GRANT_TYPES, GRANTABLE } from '../vocabulary';
import { AttributesDef } from './attributes';
import { compound, gravitino, mapping, name, names, time } from './fields';
import { origins } from './origins';

export const UserDef = mapping({
  name,
  enabled: z.boolean().optional(),
  validUntil: time.optional(),
  service: z.boolean().optional(),
  roles: names.optional(),
  attributes: AttributesDef.optional(),
  gravitino,
  origins,
});
export type UserDef = z.infer<typeof UserDef>;

export const GroupDef = mapping({
  name,
  synced: z.boolean().optional(),
  claimValue: name.optional(),
  users: names.optional(),
  groups: names.optional(),
  roles: names.optional(),
  attributes: AttributesDef.optional(),
  gravitino,
  origins,
});
export type GroupDef = z.infer<typeof GroupDef>;

export const privileges = z.array(z.enum(GRANTABLE));

/** `fullName` is a tag's or policy's name for those types, and may be left out for the metalake. */
export const GrantDef = mapping({
  type: z.enum(GRANT_TYPES),
  fullName: compound.optional(),
  allow: privileges.optional(),
  deny: privileges.optional(),
});
export type GrantDef = z.infer<typeof GrantDef>;

export const RoleDef = mapping({ name, grants: z.array(GrantDef).optional(), gravitino });
export type RoleDef = z.infer<typeof RoleDef>;
