import { append } from '../../../model/maps';
import { distinct, quote } from '../../../model/values';
import type { EngineName } from '../../../targets/intended';
import type { EngineColumn } from '../../../targets/sql';
import type { Links } from './links';
import { isOfAnyTarget } from './names';

/** The server's roles. They are read first, as all else names them. */
export interface ServerRoles {
  /** The prefix of this target's roles and policies. */
  readonly prefix: string;
  /** The role that we are connected as. */
  readonly self: string;
  /** From version 16, CREATEROLE reaches only the roles that its holder administers. */
  readonly hasRoleAdministrators: boolean;
  readonly roles: ReadonlyMap<string, PgRole>;
  roleName(oid: number): string;
}

/** What is installed in the database, as far as a rollout depends on it. */
export interface Installed extends ServerRoles {
  readonly caseCollation: string | undefined;
  readonly ours: readonly OurRole[];
  /** The roles of ours that mark the managed logins, which `ours` leaves out. There is one, unless it had to be replaced. */
  readonly managed: readonly OurRole[];
  /** A role that is no target's, and its members at any depth. */
  membersOf(role: string): ReadonlySet<string>;
  /** A relation's `engineId` is this and its oid. */
  readonly idPrefix: string;
  readonly links: Links;
  readonly schemas: ReadonlyMap<string, PgSchema>;
  /** By oid: the relations in the target's schemas and ours, and any other that names a role or has a policy of ours. */
  readonly relations: ReadonlyMap<number, PgRelation>;
  /** Who would get privileges on a new view or schema through `ALTER DEFAULT PRIVILEGES`. */
  readonly defaultGrantees: readonly string[];
  /** The owners of views and `SECURITY DEFINER` functions, but for ourselves and those whom row security never binds. */
  readonly definers: readonly string[];
  /** The publications that are `FOR ALL TABLES`. */
  readonly publicationsOfAll: readonly string[];
  /** Whether the database holds the target's key for `HASH`. It is `absent` if the target has none. */
  readonly key: 'installed' | 'missing' | 'absent';
  /** The functions in our own schema, by their name and their arguments' types. */
  readonly functions: ReadonlyMap<string, Sealed>;
  /** Empty if the table of attribute values is missing, or cannot be read. */
  readonly values: ValueDigests;
}

/** By attribute and then by login, a digest of the values that the database holds. */
export type ValueDigests = ReadonlyMap<string, ReadonlyMap<string, string>>;

export interface PgRole {
  readonly oid: number;
  readonly name: string;
  readonly canLogin: boolean;
  readonly inherits: boolean;
  readonly isSuperuser: boolean;
  readonly bypassesRowSecurity: boolean;
  readonly createsRoles: boolean;
  readonly replicates: boolean;
  /** It has any attribute that a role of ours is made without. */
  readonly hasAttributes: boolean;
}

export interface OurRole {
  readonly name: string;
  /** The members in order. If they are an audience's logins, this is that audience's own list. */
  readonly members: readonly string[];
  /** The members whose membership is not inherited, as can be from version 16. */
  readonly uninherited: readonly string[];
  /** We may change its members, and drop it. */
  readonly isAdministered: boolean;
  /** Someone has given it an attribute, a membership or an administrator. */
  readonly isAltered: boolean;
  /** Something that we cannot take back depends on it, so it cannot be dropped. */
  readonly isPinned: boolean;
}

export interface PgGrant {
  readonly grantee: string;
  readonly grantor: string;
  readonly privilege: string;
  readonly isGrantable: boolean;
}

export interface Owned {
  readonly oid: number;
  readonly owner: string;
  /** We have its owner's rights, and the use of its schema. Otherwise `obstacle` says what to do. */
  readonly isManageable: boolean;
  readonly obstacle: string | undefined;
  readonly grants: readonly PgGrant[];
  readonly comment: string | null;
}

export interface Sealed {
  /** Its comment, if that was written together with its definition. */
  readonly seal: string | null;
}

export interface PgSchema extends Owned {
  readonly name: string;
  /** For one of this target's: the schema whose masking views it holds, or '' for that of the function. */
  readonly serves: string | undefined;
  /** For one of this target's: how many things it holds. */
  readonly contents: number;
}

export interface PgColumn extends EngineColumn {
  readonly position: number;
  /** `type` is that of a domain's base; this one is as declared. */
  readonly declared: string;
  /** Quoted. Null for the default one, or none. */
  readonly collation: string | null;
  readonly grants: readonly PgGrant[];
}

export interface PgPolicy extends Sealed {
  readonly name: string;
  readonly isPermissive: boolean;
  readonly roles: readonly string[];
}

export interface PgRelation extends Owned, EngineName, Sealed {
  /** `pg_class.relkind`: table, partitioned table, view, materialized view, foreign table, sequence. */
  readonly kind: 'r' | 'p' | 'v' | 'm' | 'f' | 'S';
  readonly options: readonly string[];
  readonly hasRowSecurity: boolean;
  readonly forcesRowSecurity: boolean;
  readonly columns: readonly PgColumn[];
  readonly policies: readonly PgPolicy[];
  /** The sequences of its serial columns. */
  readonly sequences: readonly number[];
  /** For a view of ours: something else is built on it. */
  readonly hasDependents: boolean;
  readonly isOfExtension: boolean;
}

export const belongsToAnother = (what: string, owner: string, self: string): string =>
  `${what} belongs to ${quote(owner)}. To grant on it, ${quote(self)} must be a member of that role, or a superuser.`;

/** Nothing can be kept from these roles anyway. */
export const isTrustedOwner = ({ self, roles }: Pick<Installed, 'self' | 'roles'>, role: string): boolean =>
  role === self || Boolean(roles.get(role)?.isSuperuser);

/** To PostgreSQL, "public" is everyone, and a long name is whichever role has its first 63 bytes. */
export const isUsableLogin = ({ roles }: Pick<Installed, 'roles'>, login: string): boolean =>
  roles.has(login) && !isOfAnyTarget(login);

/** Whether a login has the rights of the roles that we put it in. */
export const getsRoles = ({ roles, hasRoleAdministrators }: Installed, login: string): boolean =>
  hasRoleAdministrators || roles.get(login)?.inherits === true;

export const takesRowSecurity = ({ kind }: PgRelation): boolean => kind === 'r' || kind === 'p';

export const runsAsInvoker = ({ options }: Pick<PgRelation, 'options'>): boolean =>
  options.some((option) => /^security_invoker=(t|y|on|1)/i.test(option));

/** What a writer gets. Not TRUNCATE, which goes past row security. */
export const WRITES = ['INSERT', 'UPDATE', 'DELETE'] as const;

/** In a list of columns, the object as a whole. No column can have this name. */
export const WHOLE = '';

export type GrantLists = ReadonlyMap<readonly PgGrant[], readonly string[]>;

/** Each distinct list of grants on an object, with the columns that have it. */
export function grantLists(object: PgSchema | PgRelation): GrantLists {
  const lists = new Map([[object.grants, [WHOLE]]]);
  if ('columns' in object) for (const { name, grants } of object.columns) append(lists, grants, name);
  return lists;
}

/** The grants on an object and on its columns, without those that several columns repeat. */
export const grantsOn = (object: PgSchema | PgRelation): PgGrant[] =>
  new Array<PgGrant>().concat(...grantLists(object).keys());

/** The distinct grantees, without the owner. */
export const granteesOf = (object: PgSchema | PgRelation): string[] =>
  distinct(grantsOn(object).map(({ grantee }) => grantee)).filter((grantee) => grantee !== object.owner);
