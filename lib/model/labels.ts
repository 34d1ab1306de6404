/** Plain phrases for the names that files and the API use. Each is in lower case, to stand inside a sentence. */
import {
  type Action,
  COMMON_OWNER_TYPES,
  isOneOf,
  type LeafType,
  type NamedMask,
  type OwnedThing,
  OWNER,
  type Privilege,
  PRIVILEGES,
} from './vocabulary';

const PRIVILEGE_LABELS: Readonly<Record<(typeof PRIVILEGES)[number], string>> = {
  USE_CATALOG: 'enter catalogs',
  USE_SCHEMA: 'enter schemas',
  SELECT_TABLE: 'read tables',
  MODIFY_TABLE: 'write tables',
  SELECT_VIEW: 'read views',
  CONSUME_TOPIC: 'read topics',
  PRODUCE_TOPIC: 'write topics',
  READ_FILESET: 'read filesets',
  WRITE_FILESET: 'write filesets',
  USE_MODEL: 'use models',
  EXECUTE_FUNCTION: 'run functions',
  EDIT_TAGS: 'tag objects',
  EDIT_OWNERS: 'change owners',
  EDIT_METADATA: 'describe objects',
  EDIT_STRUCTURE: 'create and drop objects',
  MANAGE_GRANTS: 'manage access',
  CREATE_TAG: 'create tags',
  APPLY_TAG: 'use tags',
  CREATE_POLICY: 'create policies',
  APPLY_POLICY: 'change policies',
  CREATE_ROLE: 'create roles',
  MANAGE_USERS: 'manage users',
  MANAGE_GROUPS: 'manage groups',
  VIEW_ACCESS: 'see everyone’s access',
};

/** `DATA_PRODUCT` as "data product". */
export const spelledOut = (name: string): string => name.toLowerCase().replaceAll('_', ' ');

/** What an action or a privilege lets someone do. It fits after "may" and "permission to". */
export const privilegeLabel = (privilege: Privilege | typeof OWNER): string =>
  isOneOf(PRIVILEGES, privilege) ? PRIVILEGE_LABELS[privilege] : privilege === OWNER ? 'own' : spelledOut(privilege);

/** A custom ownership type is its author's text, and stays as it was typed. */
export const ownerTypeLabel = (type: string): string => (isOneOf(COMMON_OWNER_TYPES, type) ? spelledOut(type) : type);

/** Each action as a verb, and for a data action the type that it fits. */
export const ACTION_WORDS: Readonly<Record<Action, { verb: string; on?: LeafType }>> = {
  SELECT_TABLE: { verb: 'read', on: 'TABLE' },
  MODIFY_TABLE: { verb: 'write', on: 'TABLE' },
  SELECT_VIEW: { verb: 'read', on: 'VIEW' },
  CONSUME_TOPIC: { verb: 'read', on: 'TOPIC' },
  PRODUCE_TOPIC: { verb: 'write', on: 'TOPIC' },
  READ_FILESET: { verb: 'read', on: 'FILESET' },
  WRITE_FILESET: { verb: 'write', on: 'FILESET' },
  USE_MODEL: { verb: 'use', on: 'MODEL' },
  EXECUTE_FUNCTION: { verb: 'run', on: 'FUNCTION' },
  EDIT_TAGS: { verb: 'tag' },
  EDIT_OWNERS: { verb: 'change the owners of' },
  EDIT_METADATA: { verb: 'describe' },
  EDIT_STRUCTURE: { verb: 'create and drop' },
  MANAGE_GRANTS: { verb: 'manage access to' },
};

/** No action means each leaf's read. */
export const verbOf = (action?: Action | null): string => (action ? ACTION_WORDS[action].verb : 'read');

/** A grant in a list's row, which the list's search reads too. */
export const grantLabel = (grant: { role: string; privilege: Privilege; fullName: string }): string =>
  `${grant.role}: ${privilegeLabel(grant.privilege)} on ${grant.fullName}`;

export const MASK_WORDS: Readonly<Record<NamedMask, string>> = {
  HASH: 'hashed',
  REDACT: 'redacted',
  NULLIFY: 'set to NULL',
  LAST_4: 'cut to the last four characters',
  YEAR: 'cut to the year',
};

export const OWNED_WORDS: Readonly<Record<OwnedThing, string>> = {
  SELF: 'the object',
  SCHEMA: 'the schema',
  CATALOG: 'the catalog',
  DOMAIN: 'the domain',
  DATA_PRODUCT: 'the data product',
  GLOSSARY_TERM: 'the glossary term',
  PLATFORM: 'the platform',
};

/** What a list says of a policy's state. It says nothing of one that is in force. */
export const STATUS_WORDS = {
  active: '',
  disabled: 'disabled',
  unbound: 'no tag',
  scheduled: 'scheduled',
  expired: 'expired',
};
