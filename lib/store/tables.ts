import type { Attributed, DataObject } from '../model/state';
import type * as Models from './generated/models';

/** The columns of a table's primary key after `metalakeId`. `model` is never set: it only carries the rows' type. */
type Key<Model> = readonly string[] & { readonly model?: Model };

const keyOf = <Model>(...columns: (keyof Model & string)[]): Key<Model> => columns;

/** The tables that make up a state. A table comes after those that it refers to. */
export const KEYS = {
  users: keyOf<Models.UserModel>('id'),
  groups: keyOf<Models.GroupModel>('id'),
  roles: keyOf<Models.RoleModel>('id'),
  tags: keyOf<Models.TagModel>('id'),
  collections: keyOf<Models.CollectionModel>('id'),
  policies: keyOf<Models.PolicyModel>('id'),
  objects: keyOf<Models.DataObjectModel>('id'),
  columns: keyOf<Models.ColumnModel>('objectId', 'position'),
  group_users: keyOf<Models.GroupUserModel>('fromId', 'position'),
  group_groups: keyOf<Models.GroupGroupModel>('fromId', 'position'),
  user_roles: keyOf<Models.UserRoleModel>('fromId', 'position'),
  group_roles: keyOf<Models.GroupRoleModel>('fromId', 'position'),
  collection_edges: keyOf<Models.CollectionEdgeModel>('fromId', 'position'),
  object_collections: keyOf<Models.ObjectCollectionModel>('fromId', 'position'),
  supersedes: keyOf<Models.SupersessionModel>('fromId', 'position'),
  grants: keyOf<Models.GrantModel>('roleId', 'position'),
  assignments: keyOf<Models.AssignmentModel>('objectId', 'position'),
  column_assignments: keyOf<Models.ColumnAssignmentModel>('objectId', 'columnPosition', 'position'),
  owners: keyOf<Models.OwnerModel>('ownedId', 'position'),
  subjects: keyOf<Models.SubjectModel>('policyId', 'position'),
  bindings: keyOf<Models.BindingModel>('policyId', 'position'),
  tests: keyOf<Models.PolicyTestModel>('position'),
  guardrails: keyOf<Models.GuardrailModel>('position'),
  guardrail_exceptions: keyOf<Models.GuardrailExceptionModel>('guardrailPosition', 'position'),
};

export type Table = keyof typeof KEYS;

type Rows = { [T in Table]: NonNullable<(typeof KEYS)[T]['model']> };

/** Without its metalake, and with `undefined` for NULL, as in the state. */
export type Row<T extends Table> = {
  readonly [K in Exclude<keyof Rows[T], 'metalakeId'>]: K extends 'content' | 'selector'
    ? unknown
    : K extends 'origins' | 'reads' | 'reviewed' | 'formerNames' | 'attributes'
      ? (DataObject & Attributed)[K]
      : null extends Rows[T][K]
        ? NonNullable<Rows[T][K]> | undefined
        : Readonly<Rows[T][K]>;
};

export type AnyRow = Readonly<Record<string, unknown>>;

/** Tables that hold one list of ids for each `fromId`. */
export type LinkTable = { [T in Table]: 'toId' extends keyof Rows[T] ? T : never }[Table];

export const TABLES = Object.keys(KEYS) as Table[];

/** The state's registries, each in the table of its name. Names are unique in these. */
export const REGISTRIES = ['users', 'groups', 'roles', 'tags', 'collections', 'policies'] as const;

/** The `ownedId` of the metalake's own owners. */
export const THE_METALAKE = 0;

export const columnList = (columns: readonly string[], prefix = ''): string =>
  columns.map((column) => `${prefix}"${column}"`).join(', ');
