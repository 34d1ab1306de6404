export const LEAF_TYPES = ['TABLE', 'VIEW', 'TOPIC', 'FILESET', 'MODEL', 'FUNCTION'] as const;
export type LeafType = (typeof LEAF_TYPES)[number];

/** The types that are nodes of the tree. A column belongs to its leaf. */
export const NODE_TYPES = ['CATALOG', 'SCHEMA', ...LEAF_TYPES] as const;
export type NodeType = (typeof NODE_TYPES)[number];

export const OBJECT_TYPES = [...NODE_TYPES, 'COLUMN'] as const;
export type ObjectType = (typeof OBJECT_TYPES)[number];

export const DATA_ACTIONS = [
  'SELECT_TABLE',
  'MODIFY_TABLE',
  'SELECT_VIEW',
  'CONSUME_TOPIC',
  'PRODUCE_TOPIC',
  'READ_FILESET',
  'WRITE_FILESET',
  'USE_MODEL',
  'EXECUTE_FUNCTION',
] as const;
export type DataAction = (typeof DATA_ACTIONS)[number];

export const EDIT_ACTIONS = ['EDIT_TAGS', 'EDIT_OWNERS', 'EDIT_METADATA', 'EDIT_STRUCTURE'] as const;
export const STEWARDSHIP_ACTIONS = [...EDIT_ACTIONS, 'MANAGE_GRANTS'] as const;

export const ACTIONS = [...DATA_ACTIONS, ...STEWARDSHIP_ACTIONS] as const;
export type Action = (typeof ACTIONS)[number];

/** What an access policy can list. Everything else comes from grants and `OWNER` alone. */
export const POLICY_ACTIONS = [...DATA_ACTIONS, ...EDIT_ACTIONS] as const;
export type PolicyAction = (typeof POLICY_ACTIONS)[number];

export const TRAVERSAL_PRIVILEGES = ['USE_CATALOG', 'USE_SCHEMA'] as const;
export type TraversalPrivilege = (typeof TRAVERSAL_PRIVILEGES)[number];

export const ADMIN_PRIVILEGES = [
  'CREATE_TAG',
  'APPLY_TAG',
  'CREATE_POLICY',
  'APPLY_POLICY',
  'CREATE_ROLE',
  'MANAGE_USERS',
  'MANAGE_GROUPS',
  'VIEW_ACCESS',
] as const;

export const PRIVILEGES = [...TRAVERSAL_PRIVILEGES, ...ACTIONS, ...ADMIN_PRIVILEGES] as const;

/** Gravitino's other privileges. A role can carry them, for its clients' sake, and they decide nothing. */
export const UNEVALUATED_PRIVILEGES = [
  'CREATE_CATALOG',
  'CREATE_SCHEMA',
  'CREATE_TABLE',
  'CREATE_VIEW',
  'CREATE_TOPIC',
  'CREATE_FILESET',
  'CREATE_MODEL',
  'CREATE_MODEL_VERSION',
  'REGISTER_MODEL',
  'LINK_MODEL_VERSION',
  'REGISTER_FUNCTION',
  'MODIFY_FUNCTION',
  'REGISTER_JOB_TEMPLATE',
  'USE_JOB_TEMPLATE',
  'RUN_JOB',
] as const;

export const GRANTABLE = [...PRIVILEGES, ...UNEVALUATED_PRIVILEGES] as const;
export type Privilege = (typeof GRANTABLE)[number];

export const GRANT_TYPES = ['METALAKE', ...NODE_TYPES, 'TAG', 'POLICY'] as const;
export type GrantType = (typeof GRANT_TYPES)[number];

export const COLLECTION_TYPES = ['DOMAIN', 'DATA_PRODUCT', 'GLOSSARY_TERM', 'PLATFORM'] as const;
export type CollectionType = (typeof COLLECTION_TYPES)[number];

export const OWNED_THINGS = ['SELF', 'SCHEMA', 'CATALOG', ...COLLECTION_TYPES] as const;
export type OwnedThing = (typeof OWNED_THINGS)[number];

/** The one ownership type that gives rights by itself. */
export const OWNER = 'OWNER';
/** Offered in forms. Any other name is a custom type. */
export const COMMON_OWNER_TYPES = [OWNER, 'TECHNICAL_OWNER', 'BUSINESS_OWNER', 'DATA_STEWARD'] as const;

export const POLICY_TYPES = ['system_access_control', 'system_row_filter', 'system_column_mask', 'custom'] as const;
export type PolicyType = (typeof POLICY_TYPES)[number];

export const EFFECTS = ['ALLOW', 'DENY'] as const;
export type Effect = (typeof EFFECTS)[number];

export const NAMED_MASKS = ['NULLIFY', 'REDACT', 'HASH', 'LAST_4', 'YEAR'] as const;
export type NamedMask = (typeof NAMED_MASKS)[number];
export type Mask = NamedMask | { readonly expression: string };

export const REASONS = [
  'ALLOWED',
  'UNKNOWN_USER',
  'UNKNOWN_OBJECT',
  'USER_DISABLED',
  'NO_TRAVERSAL',
  'CONFLICT',
  'DENIED',
  'NO_ALLOW',
  'RESTRICTED_SOURCE',
  'AMBIGUOUS_FILTER',
  'BROKEN_FILTER',
  'UNKNOWN_COLUMNS',
  'AMBIGUOUS_MASK',
] as const;
export type Reason = (typeof REASONS)[number];

interface LeafKind {
  readonly read: DataAction;
  readonly write?: DataAction;
}

export const LEAVES: Readonly<Record<LeafType, LeafKind>> = {
  TABLE: { read: 'SELECT_TABLE', write: 'MODIFY_TABLE' },
  VIEW: { read: 'SELECT_VIEW' },
  TOPIC: { read: 'CONSUME_TOPIC', write: 'PRODUCE_TOPIC' },
  FILESET: { read: 'READ_FILESET', write: 'WRITE_FILESET' },
  MODEL: { read: 'USE_MODEL' },
  FUNCTION: { read: 'EXECUTE_FUNCTION' },
};

export function isOneOf<T extends string>(list: readonly T[], value: string): value is T {
  return (list as readonly string[]).includes(value);
}

const LEAF_SET: ReadonlySet<string> = new Set(LEAF_TYPES);
const DATA_ACTION_SET: ReadonlySet<string> = new Set(DATA_ACTIONS);

export const isLeafType = (type: string): type is LeafType => LEAF_SET.has(type);
export const isDataAction = (action: string): action is DataAction => DATA_ACTION_SET.has(action);
export const hasColumns = (type: ObjectType): boolean => type === 'TABLE' || type === 'VIEW';

export const readActionOf = (type: ObjectType): DataAction | undefined =>
  isLeafType(type) ? LEAVES[type].read : undefined;

const ACTIONS_BY_TYPE = new Map<NodeType, readonly Action[]>(
  NODE_TYPES.map((type) => {
    const data = isLeafType(type) ? [LEAVES[type].read, LEAVES[type].write] : [];
    return [type, [...data.filter((action) => action !== undefined), ...STEWARDSHIP_ACTIONS]];
  }),
);

/** The actions that fit an object of this type, data actions first. */
export const actionsOf = (type: NodeType): readonly Action[] => ACTIONS_BY_TYPE.get(type) ?? [];
