import type { DataObject } from '../model/state';
import type * as Models from './generated/models';

/** The rows that make up a state. */
interface Rows {
  users: Models.UserModel;
  groups: Models.GroupModel;
  roles: Models.RoleModel;
  tags: Models.TagModel;
  collections: Models.CollectionModel;
  policies: Models.PolicyModel;
  objects: Models.DataObjectModel;
  columns: Models.ColumnModel;
  group_users: Models.GroupUserModel;
  group_groups: Models.GroupGroupModel;
  user_roles: Models.UserRoleModel;
  group_roles: Models.GroupRoleModel;
  collection_edges: Models.CollectionEdgeModel;
  object_collections: Models.ObjectCollectionModel;
  supersedes: Models.SupersessionModel;
  grants: Models.GrantModel;
  assignments: Models.AssignmentModel;
  column_assignments: Models.ColumnAssignmentModel;
  owners: Models.OwnerModel;
  subjects: Models.SubjectModel;
  bindings: Models.BindingModel;
  tests: Models.PolicyTestModel;
  guardrails: Models.GuardrailModel;
  guardrail_exceptions: Models.GuardrailExceptionModel;
}

export type Table = keyof Rows;

/** Without its metalake, and with `undefined` for NULL, as in the state. */
export type Row<T extends Table> = {
  readonly [K in Exclude<keyof Rows[T], 'metalakeId'>]: K extends 'content' | 'selector'
    ? unknown
    : K extends 'origins' | 'reads' | 'reviewed' | 'formerNames'
      ? DataObject[K]
      : null extends Rows[T][K]
        ? NonNullable<Rows[T][K]> | undefined
        : Readonly<Rows[T][K]>;
};

export type AnyRow = Readonly<Record<string, unknown>>;

/** Tables that hold one list of ids for each `fromId`. */
export type LinkTable = { [T in Table]: 'toId' extends keyof Rows[T] ? T : never }[Table];

const ID = ['id'] as const;
const LINK = ['fromId', 'position'] as const;

/** Each table's primary key after `metalakeId`. A table comes after those that it refers to. */
export const KEYS: { readonly [T in Table]: readonly (keyof Row<T> & string)[] } = {
  users: ID,
  groups: ID,
  roles: ID,
  tags: ID,
  collections: ID,
  policies: ID,
  objects: ID,
  columns: ['objectId', 'position'],
  group_users: LINK,
  group_groups: LINK,
  user_roles: LINK,
  group_roles: LINK,
  collection_edges: LINK,
  object_collections: LINK,
  supersedes: LINK,
  grants: ['roleId', 'position'],
  assignments: ['objectId', 'position'],
  column_assignments: ['objectId', 'columnPosition', 'position'],
  owners: ['ownedId', 'position'],
  subjects: ['policyId', 'position'],
  bindings: ['policyId', 'position'],
  tests: ['position'],
  guardrails: ['position'],
  guardrail_exceptions: ['guardrailPosition', 'position'],
};

export const TABLES = Object.keys(KEYS) as Table[];

/** The state's registries, each in the table of its name. Names are unique in these. */
export const REGISTRIES = ['users', 'groups', 'roles', 'tags', 'collections', 'policies'] as const;

/** The `ownedId` of the metalake's own owners. */
export const THE_METALAKE = 0;

export const columnList = (columns: readonly string[], prefix = ''): string =>
  columns.map((column) => `${prefix}"${column}"`).join(', ');
