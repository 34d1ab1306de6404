/** Plain phrases for the names that files and the API use. Each is in lower case, to stand inside a sentence. */
import { COMMON_OWNER_TYPES, isOneOf, OWNER, type Privilege, PRIVILEGES } from './vocabulary';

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

const spelledOut = (name: string): string => name.toLowerCase().replaceAll('_', ' ');

/** What an action or a privilege lets someone do. It fits after "may" and "permission to". */
export const privilegeLabel = (privilege: Privilege | typeof OWNER): string =>
  isOneOf(PRIVILEGES, privilege) ? PRIVILEGE_LABELS[privilege] : privilege === OWNER ? 'own' : spelledOut(privilege);

/** A custom ownership type is its author's text, and stays as it was typed. */
export const ownerTypeLabel = (type: string): string => (isOneOf(COMMON_OWNER_TYPES, type) ? spelledOut(type) : type);
