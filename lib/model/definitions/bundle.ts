import * as z from 'zod';
import { quote } from '../values';
import { CollectionDef, ObjectDef, TagDef } from './catalog';
import { gravitino, mapping, name } from './fields';
import { GuardrailDef } from './guardrail';
import { owners } from './owners';
import { GroupDef, RoleDef, UserDef } from './people';
import { PolicyDef } from './policy';
import { TestDef } from './request';

export const BundleDef = mapping({
  version: z.literal(1, { error: ({ input }) => `"version" must be the number 1, not ${quote(input)}.` }),
  metalake: name,
  /** The fingerprint of the content when it was exported. It is no part of the state. */
  fingerprint: name.optional(),
  fourEyes: z.boolean().optional(),
  gravitino,
  owners,
  users: z.array(UserDef).optional(),
  groups: z.array(GroupDef).optional(),
  roles: z.array(RoleDef).optional(),
  tags: z.array(TagDef).optional(),
  collections: z.array(CollectionDef).optional(),
  objects: z.array(ObjectDef).optional(),
  policies: z.array(PolicyDef).optional(),
  tests: z.array(TestDef).optional(),
  guardrails: z.array(GuardrailDef).optional(),
});
export type BundleDef = z.infer<typeof BundleDef>;
