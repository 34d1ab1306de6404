import * as z from 'zod';

const urns = z.array(z.string()).nullish();
const flag = z.boolean().nullish();
const text = z.string().nullish();

const Criterion = z.strictObject({ field: z.string(), values: z.array(z.string()), condition: text });
export type Criterion = z.infer<typeof Criterion>;

const filter = z.strictObject({ criteria: z.array(Criterion) }).nullish();

/** Strict, because a key that is not known here may narrow the policy. */
export const PolicyInfo = z.strictObject({
  displayName: text,
  description: text,
  type: z.string(),
  state: text,
  privileges: z.array(z.string()),
  actors: z.strictObject({
    users: urns,
    groups: urns,
    roles: urns,
    allUsers: flag,
    allGroups: flag,
    resourceOwners: flag,
    resourceOwnersTypes: urns,
    platformInstanceOwners: flag,
    platformInstanceOwnersTypes: urns,
  }),
  resources: z
    .strictObject({ type: text, resources: urns, allResources: flag, filter, privilegeConstraints: filter })
    .nullish(),
  editable: flag,
  lastUpdatedTimestamp: z.number().nullish(),
});
export type PolicyInfo = z.infer<typeof PolicyInfo>;

/** Thrown with a clause that says why a policy has no exact counterpart. */
export class Inexact extends Error {}
