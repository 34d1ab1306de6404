import { append, remember } from '../../../model/maps';
import { type PgGrant, grantLists, type GrantLists, type PgRelation, type PgSchema, WHOLE } from './installed';
import { granteeList, nameList } from './names';

/** A privilege on the whole object, or on some of its columns. */
export interface PgPrivilege {
  readonly privilege: string;
  readonly columns?: readonly string[];
}

/** The wanted privileges, by role. */
export type Wanted = ReadonlyMap<string, readonly PgPrivilege[]>;

/** For each privilege, its columns. */
type Rights = Map<string, readonly string[]>;

/** The privileges, as a statement lists them, that are in `rights` and not in `others`. */
function beyond(rights: Rights, others: Rights): string {
  const parts: string[] = [];
  for (const [privilege, all] of rights) {
    const excluded = new Set(others.get(privilege));
    const columns = all.filter((column) => !excluded.has(column));
    if (columns.includes(WHOLE)) parts.push(privilege);
    else if (columns.length > 0) parts.push(`${privilege} (${nameList(columns)})`);
  }
  return parts.join(', ');
}

const NONE: Rights = new Map();
const JUST_WHOLE = [WHOLE];

/** Nearly every object is as it should be, and counting tells that without building anything. */
function isInPlace(wanted: Wanted, lists: GrantLists, isChangeable: (grant: PgGrant) => boolean): boolean {
  let missing = 0;
  for (const privileges of wanted.values())
    for (const { columns = JUST_WHOLE } of privileges) missing += columns.length;
  for (const [grants, columns] of lists) {
    for (const grant of grants) {
      if (!isChangeable(grant)) continue;
      const match = wanted.get(grant.grantee)?.find(({ privilege }) => privilege === grant.privilege);
      if (!match || grant.isGrantable) return false;
      for (const column of columns) if (!(match.columns ?? JUST_WHOLE).includes(column)) return false;
      missing -= columns.length;
    }
  }
  return missing === 0;
}

/**
 * The statements that turn an object's grants into the `wanted` ones. `on` is such as `TABLE "a"."b"`, and a new one has
 * no `object`. Only what its owner has granted to a role that `isOurs` is changed. Roles that need the same share a statement.
 */
export function regrant(
  on: string,
  wanted: Wanted,
  object?: PgSchema | PgRelation,
  isOurs: (role: string) => boolean = () => true,
): string[] {
  const isChangeable = ({ grantee, grantor }: PgGrant): boolean =>
    grantor === object?.owner && grantee !== grantor && isOurs(grantee);
  const lists: GrantLists = object ? grantLists(object) : new Map();
  if (isInPlace(wanted, lists, isChangeable)) return [];

  const has = new Map<string, Rights>();
  const passingOn = new Set<string>();
  for (const [grants, columns] of lists) {
    for (const { grantee, privilege, isGrantable } of grants.filter(isChangeable)) {
      const rights = remember(has, grantee, () => new Map());
      rights.set(privilege, rights.get(privilege)?.concat(columns) ?? columns);
      if (isGrantable) passingOn.add(grantee);
    }
  }

  const [revoked, granted] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const role of new Set([...[...has.keys()].sort(), ...wanted.keys()])) {
    const now = has.get(role) ?? NONE;
    const next: Rights = new Map(wanted.get(role)?.map(({ privilege, columns = JUST_WHOLE }) => [privilege, columns]));
    // Revoking SELECT on a table takes it from every column too.
    const startsAnew = passingOn.has(role) || now.get('SELECT')?.includes(WHOLE) || (now.size > 0 && next.size === 0);
    const extra = startsAnew ? 'ALL' : beyond(now, next);
    const missing = beyond(next, startsAnew ? NONE : now);
    if (extra) append(revoked, extra, role);
    if (missing) append(granted, missing, role);
  }
  const cascade = passingOn.size > 0 ? ' CASCADE' : '';
  return [
    ...Array.from(revoked, ([what, roles]) => `REVOKE ${what} ON ${on} FROM ${granteeList(roles)}${cascade}`),
    ...Array.from(granted, ([what, roles]) => `GRANT ${what} ON ${on} TO ${granteeList(roles)}`),
  ];
}

/** For a new object of ours: takes back what `ALTER DEFAULT PRIVILEGES` gives away. */
export const withoutDefaults = (on: string, grantees: readonly string[]): string[] =>
  grantees.length > 0 ? [`REVOKE ALL ON ${on} FROM ${granteeList(grantees)}`] : [];
