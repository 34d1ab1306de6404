import * as z from 'zod';
import { LIMITS } from '../limits';
import { EFFECTS, NAMED_MASKS, OBJECT_TYPES, OWNED_THINGS, POLICY_ACTIONS } from '../vocabulary';
import { compound, gravitino, json, mapping, name, names, text, time } from './fields';
import { origins } from './origins';

/** An empty list could mean anyone or nobody, so it is refused. */
const oneOf = (key: string): z.ZodOptional<typeof names> =>
  names.min(1, `"${key}" cannot be empty. Name at least one, or leave the key out.`).optional();

/** Either `values` or `tag`. */
export const AttributeConditionDef = mapping({ name, values: oneOf('values'), tag: name.optional() });
export type AttributeConditionDef = z.infer<typeof AttributeConditionDef>;

export const MatchingDef = mapping({
  roles: oneOf('roles'),
  groups: oneOf('groups'),
  attributes: z.array(AttributeConditionDef).optional(),
});
export type MatchingDef = z.infer<typeof MatchingDef>;

export const SubjectsDef = mapping({
  everyone: z.boolean().optional(),
  users: names.optional(),
  groups: names.optional(),
  roles: names.optional(),
  owners: z.array(mapping({ of: z.enum(OWNED_THINGS), types: names.optional() })).optional(),
  matching: z.array(MatchingDef).optional(),
});
export type SubjectsDef = z.infer<typeof SubjectsDef>;

export const ScopeDef = mapping({ catalog: compound, schema: compound.optional(), table: compound.optional() });
export type ScopeDef = z.infer<typeof ScopeDef>;

export type ConditionDef = { comment?: string } & (
  | { operator: 'ALL_OF' | 'ANY_OF'; conditions: ConditionDef[] }
  | { operator: 'CONTAINS' | 'NOT_CONTAINS'; attribute: string; value: string }
  | { operator: 'EXISTS' | 'NOT_EXISTS'; attribute: string }
);

/** A schema for each level, so that parsing cannot go deeper than the limit. */
function condition(depth: number): z.ZodType<ConditionDef, ConditionDef> {
  if (depth > LIMITS.selectorDepth) {
    return z.custom<ConditionDef>(() => false, `A selector can nest at most ${LIMITS.selectorDepth} levels deep.`);
  }
  // In the OpenAPI document, the first level stands for them all.
  const inner = z.lazy(() => condition(depth + 1)).meta({ type: 'object', $ref: '#/components/schemas/Condition' });
  const conditions = z.array(inner).min(1, '"conditions" cannot be empty.');
  return z.discriminatedUnion('operator', [
    mapping({ operator: z.enum(['ALL_OF', 'ANY_OF']), conditions }),
    mapping({ operator: z.enum(['CONTAINS', 'NOT_CONTAINS']), attribute: compound, value: name }),
    mapping({ operator: z.enum(['EXISTS', 'NOT_EXISTS']), attribute: compound }),
  ]);
}

export const SelectorDef = z
  .discriminatedUnion('type', [
    mapping({ type: z.enum(['TAG_VALUE']), value: name }),
    mapping({ type: z.enum(['OBJECT_TYPE']), value: z.enum(OBJECT_TYPES) }),
    mapping({ type: z.enum(['EXPRESSION']), expression: condition(0).meta({ id: 'Condition' }) }),
    mapping({ type: z.enum(['ALL_VALUES']) }),
  ])
  .meta({ id: 'Selector', description: 'Which of the objects that have the tag a binding matches.' });
export type SelectorDef = z.infer<typeof SelectorDef>;

export const BindingDef = mapping({ tag: name, selector: SelectorDef.optional() });
export type BindingDef = z.infer<typeof BindingDef>;

export const MaskDef = z.union([z.enum(NAMED_MASKS), mapping({ expression: text })]);
export type MaskDef = z.infer<typeof MaskDef>;

/** What the content of every `system_*` policy can hold. It needs either `subjects` or `role`. */
export const SystemContentDef = mapping({
  subjects: SubjectsDef.optional(),
  role: z.union([name, mapping({ name })]).optional(),
  except: SubjectsDef.optional(),
  scope: ScopeDef.optional(),
  validFrom: time.optional(),
  validUntil: time.optional(),
  supersedes: names.optional(),
});
export type SystemContentDef = z.infer<typeof SystemContentDef>;

const action = z.enum(POLICY_ACTIONS);

export const AccessContentDef = SystemContentDef.extend({
  action: action.optional(),
  actions: z.array(action).min(1, 'List at least one action.').optional(),
  effect: z.enum(EFFECTS).optional(),
}).meta({ id: 'AccessContent', description: 'The content of a system_access_control policy.' });
export type AccessContentDef = z.infer<typeof AccessContentDef>;

const FilterContentDef = SystemContentDef.extend({ filter: text, dimension: name.optional() }).meta({
  id: 'FilterContent',
  description: 'The content of a system_row_filter policy.',
});
const MaskContentDef = SystemContentDef.extend({ mask: MaskDef }).meta({
  id: 'MaskContent',
  description: 'The content of a system_column_mask policy.',
});

const common = { name, enabled: z.boolean().optional(), bindings: z.array(BindingDef).optional(), origins };

export const SYSTEM_POLICY_DEFS = [
  mapping({ ...common, policyType: z.enum(['system_access_control', 'access_control']), content: AccessContentDef }),
  mapping({ ...common, policyType: z.enum(['system_row_filter']), content: FilterContentDef }),
  mapping({ ...common, policyType: z.enum(['system_column_mask']), content: MaskContentDef }),
] as const;

export const CustomPolicyDef = mapping({
  ...common,
  policyType: z.enum(['custom']),
  content: json.optional(),
  gravitino,
});

export const PolicyDef = z.discriminatedUnion('policyType', [...SYSTEM_POLICY_DEFS, CustomPolicyDef]);
export type PolicyDef = z.infer<typeof PolicyDef>;
