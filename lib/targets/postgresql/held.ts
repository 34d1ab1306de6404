import { append } from '../../engine';
import type { EngineColumn } from '../sql';
import type { Qualified } from './names';

/** What the database really holds, as far as a rollout cares. */
export interface Held {
  /** Of this target's roles and policies. */
  readonly prefix: string;
  /** The role that we are connected as. */
  readonly self: string;
  readonly caseCollation: string | undefined;
  /** From version 16, CREATEROLE reaches only the roles that its holder administers. */
  readonly hasRoleAdministrators: boolean;
  readonly roles: ReadonlyMap<string, Role>;
  readonly ours: readonly OurRole[];
  readonly schemas: ReadonlyMap<string, Schema>;
  /** By oid: those in the target's schemas and ours, and any other that names a role or has a policy of ours. */
  readonly relations: ReadonlyMap<number, Relation>;
  /** Who would get privileges on a new view or schema through `ALTER DEFAULT PRIVILEGES`. */
  readonly defaultGrantees: readonly string[];
  /** The members of `pg_read_all_data` and `pg_write_all_data`. */
  readonly usersOfAllData: readonly string[];
  /** The function that gives `current_user` its meaning. */
  readonly userFunction: Sealed | undefined;
}

export interface Role {
  readonly oid: number;
  readonly name: string;
  readonly canLogin: boolean;
  readonly inherits: boolean;
  readonly isSuperuser: boolean;
  readonly bypassesRowSecurity: boolean;
  readonly createsRoles: boolean;
  readonly createsDatabases: boolean;
  readonly replicates: boolean;
}

export interface OurRole {
  readonly name: string;
  /** In order. If they are those of an audience, it is that audience's own list. */
  readonly members: readonly string[];
  /** Someone has given it an attribute, a membership or an administrator. */
  readonly isAltered: boolean;
  /** Something that we cannot take back depends on it, so it cannot be dropped. */
  readonly isPinned: boolean;
}

export interface Grant {
  readonly grantee: string;
  readonly grantor: string;
  readonly privilege: string;
  readonly isGrantable: boolean;
}

export interface Owned {
  readonly oid: number;
  readonly owner: string;
  /** We have its owner's rights. */
  readonly isManageable: boolean;
  readonly grants: readonly Grant[];
  readonly comment: string | null;
}

export interface Sealed {
  /** Its comment, if that was written together with its definition. */
  readonly seal: string | null;
}

export interface Schema extends Owned {
  readonly name: string;
  /** For one of this target's: the schema whose masking views it holds, or '' for that of the function. */
  readonly serves: string | undefined;
  /** For one of this target's: how many things it holds. */
  readonly contents: number;
}

export interface HeldColumn extends EngineColumn {
  readonly position: number;
  /** `type` is that of a domain's base; this one is as declared. */
  readonly declared: string;
  /** Quoted. Null for the default one, or none. */
  readonly collation: string | null;
  readonly grants: readonly Grant[];
}

export interface Policy extends Sealed {
  readonly name: string;
  readonly isPermissive: boolean;
  readonly roles: readonly string[];
}

export interface Relation extends Owned, Qualified, Sealed {
  /** `pg_class.relkind`: table, partitioned table, view, materialized view, foreign table, sequence. */
  readonly kind: 'r' | 'p' | 'v' | 'm' | 'f' | 'S';
  readonly options: readonly string[];
  readonly hasRowSecurity: boolean;
  readonly forcesRowSecurity: boolean;
  readonly columns: readonly HeldColumn[];
  readonly policies: readonly Policy[];
  /** Those of its serial columns. */
  readonly sequences: readonly number[];
  /** For a view of ours: something else is built on it. */
  readonly hasDependents: boolean;
}

export const takesRowSecurity = ({ kind }: Relation): boolean => kind === 'r' || kind === 'p';

export const runsAsInvoker = ({ options }: Pick<Relation, 'options'>): boolean =>
  options.some((option) => /^security_invoker=(t|y|on|1)/i.test(option));

/** What a writer gets. Not TRUNCATE, which goes past row security. */
export const WRITES = ['INSERT', 'UPDATE', 'DELETE'] as const;

/** In a list of columns, the object as a whole. No column can have this name. */
export const WHOLE = '';

export type GrantLists = ReadonlyMap<readonly Grant[], readonly string[]>;

/** Each distinct list of grants on an object, with the columns that have it. */
export function grantLists(object: Schema | Relation): GrantLists {
  const lists = new Map([[object.grants, [WHOLE]]]);
  if ('columns' in object) for (const { name, grants } of object.columns) append(lists, grants, name);
  return lists;
}

/** Each once, without the owner. */
export function granteesOf(object: Schema | Relation): string[] {
  const found = new Set<string>();
  for (const grants of grantLists(object).keys()) for (const { grantee } of grants) found.add(grantee);
  found.delete(object.owner);
  return [...found];
}
