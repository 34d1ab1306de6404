/** What subjects and policies name, beside their bindings. */
import type { AttributeCondition, Id, Policy, Subjects, SystemPolicy } from './state';
import type { Expression } from './sql/tree';

export const conditionsOf = ({ matching = [] }: Subjects): AttributeCondition[] =>
  matching.flatMap(({ attributes }) => attributes);

/** The users, groups and roles that subjects name, in `matching` entries too. Ids are unique across kinds. */
export const principalsNamed = ({ users, groups, roles, matching = [] }: Subjects): Id[] => [
  ...users,
  ...groups,
  ...roles,
  ...matching.flatMap((entry) => [...entry.groups, ...entry.roles]),
];

/** The tags whose values these subjects compare with a user's. */
export const tagsCompared = (subjects: Subjects): Id[] =>
  conditionsOf(subjects).flatMap((condition) => ('tag' in condition ? condition.tag : []));

/** The same for both sides of a policy. */
export const comparedTags = ({ subjects, except }: SystemPolicy): Id[] => [subjects, except].flatMap(tagsCompared);

export const sqlOf = (policy: SystemPolicy): Expression | undefined =>
  policy.type === 'system_access_control' ? undefined : policy.sql;

/** The tags that a policy names in its `matching` entries and in `column_tagged`. */
export const tagsInContent = (policy: SystemPolicy): Id[] => [
  ...comparedTags(policy),
  ...(sqlOf(policy)?.tags.map(({ id }) => id) ?? []),
];

/** The attributes that a policy names: in its `matching` entries, with any values that those list, and in its SQL. */
export const attributesNamed = (policy: Policy): { readonly name: string; readonly values?: readonly string[] }[] =>
  policy.type === 'custom'
    ? []
    : [
        ...[policy.subjects, policy.except].flatMap(conditionsOf),
        ...(sqlOf(policy)?.attributes.map((name) => ({ name })) ?? []),
      ];
