import { z } from 'zod';
import { json, name } from '../../../model/definitions/fields';
import { CustomPolicyDef, type PolicyDef, SYSTEM_POLICY_DEFS } from '../../../model/definitions/policy';
import { describePolicy } from '../../../model/describe';
import { Refusal } from '../../../model/faults';
import type { Id, Policy, State } from '../../../model/state';
import { principalsNamed } from '../../../model/subjects';
import { type Frozen, isMapping, quote } from '../../../model/values';
import { POLICY_TYPES } from '../../../model/vocabulary';
import { parseWire } from '../input';
import { METALAKE, named, success, type Route } from '../route';
import { EntityRoutes } from '../wire/entity-routes';
import { keep, keptIn } from '../wire/kept';
import { requireEntity } from '../wire/lookup';
import { ENTITY } from '../wire/replies';
import { COMMENT, RENAME, update, Updates } from '../wire/updates';
import { write } from '../write';

/** Gravitino's one built-in type. Here it is a custom policy that remembers what it was called. */
const COMPACTION = 'system_iceberg_compaction';
const TYPES = [...POLICY_TYPES, COMPACTION] as const;

const objectTypesIn = (content: unknown): unknown => (isMapping(content) ? content.supportedObjectTypes : undefined);
const ObjectTypes = z.array(z.string()).min(1);

const CustomContent = json
  .refine(
    (content) => ObjectTypes.optional().safeParse(objectTypesIn(content)).success,
    '"supportedObjectTypes" must list at least one type.',
  )
  .meta({ description: 'Any JSON. It is never evaluated.' });

const Created = z.discriminatedUnion('policyType', [
  ...SYSTEM_POLICY_DEFS,
  CustomPolicyDef.omit({ gravitino: true }).extend({
    policyType: z.enum(['custom', COMPACTION]),
    content: CustomContent,
  }),
]);

const content = z.union([...SYSTEM_POLICY_DEFS.map(({ shape }) => shape.content), CustomContent]);

export const WirePolicy = named(
  'Policy',
  z.strictObject({ ...ENTITY, policyType: z.enum(TYPES), enabled: z.boolean(), content }),
);

const typeOf = (def: PolicyDef): (typeof TYPES)[number] =>
  def.policyType === 'access_control'
    ? 'system_access_control'
    : def.policyType === 'custom' && keptIn(def).policyType === COMPACTION
      ? COMPACTION
      : def.policyType;

function contentToWire({ policyType, content }: PolicyDef): unknown {
  const types = policyType === 'custom' ? ObjectTypes.safeParse(objectTypesIn(content)).data : undefined;
  return types ? { ...(content as object), supportedObjectTypes: types.map((type) => type.toLowerCase()) } : content;
}

export function policyToWire(
  policy: Policy,
  { state }: { state: State },
): Frozen<Omit<z.output<typeof WirePolicy>, 'audit'>> {
  const def = describePolicy(state, policy);
  return {
    name: def.name,
    comment: def.comment,
    policyType: typeOf(def),
    enabled: def.enabled,
    content: contentToWire(def),
  };
}

const toDefinition = (body: z.output<typeof Created>): PolicyDef =>
  (body.policyType === COMPACTION
    ? { ...body, policyType: 'custom', gravitino: keep({ policyType: COMPACTION }) }
    : body) as PolicyDef;

const CONTENT = update(
  'updateContent',
  {
    policyType: z.enum([...TYPES, 'access_control']),
    newContent: json.meta({ description: 'As when it is created.' }),
  },
  (def: PolicyDef, { policyType, newContent }) => {
    const next = toDefinition(parseWire(Created, { name: def.name, policyType, content: newContent }));
    if (typeOf(next) === typeOf(def)) return { content: next.content } as Partial<PolicyDef>;
    throw new Refusal('invalid', `The policy ${quote(def.name)} is of the type ${typeOf(def)}, not ${policyType}.`);
  },
);

const policies = new EntityRoutes({
  kind: 'policy',
  schema: WirePolicy,
  toWire: policyToWire,
  body: Created,
  toDefinition,
  updates: new Updates<PolicyDef>([RENAME, COMMENT, CONTENT]),
  gone: ['dropped'],
});

const namesRole = (policy: Policy, role: Id): boolean =>
  policy.type !== 'custom' && [policy.subjects, policy.except].flatMap(principalsNamed).includes(role);

export const POLICY_ROUTES: readonly Route[] = [
  ...policies.routes(
    { role: name.optional().describe('Only those that name this role, in "subjects" or in "except".') },
    (all, { role }, state) => {
      const id = role === undefined ? undefined : requireEntity(state, 'role', role).id;
      return all.filter((policy) => id === undefined || namesRole(policy, id));
    },
  ),
  write(
    {
      method: 'PATCH',
      path: `${METALAKE}/policies/{policy}`,
      summary: 'Enable or disable a policy',
      body: z.strictObject({ enable: z.boolean() }),
      reply: success({}),
    },
    {
      changes({ params, body }, state) {
        const { name } = requireEntity(state, 'policy', params.policy);
        return [{ op: 'policy.update', name, value: { enabled: body.enable } }];
      },
      reply: () => ({}),
    },
  ),
];
