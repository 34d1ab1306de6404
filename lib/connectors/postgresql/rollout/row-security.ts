import { byText } from '../../../model/names';
import { distinct, listed, quote } from '../../../model/values';
import { identifier, literal } from '../dialect';
import type { BoundTable, Case, RoleOf } from './cases';
import { granteesOf, type Installed, type PgPolicy, type PgRelation, takesRowSecurity } from './installed';
import { type ManagedRole, managedRoleOf } from './managed-role';
import { hashOf, isOfAnyTarget, nameList, OURS, qualified, sealOf } from './names';
import {
  definersOn,
  everyoneElse,
  filterDefinition,
  filterPolicy,
  handGrantees,
  NEEDED,
  policiesFor,
  policySeal,
} from './policies';

/**
 * The policy that leaves everyone else their rows also records that Tagwarden turned row security on. All targets
 * share it, so that the last to leave turns it off. Its name goes on with a hash of the others' policies at the time.
 */
const MARKER = `${OURS}turned_on_`;

export const isMarker = ({ name }: PgPolicy): boolean => name.startsWith(MARKER);

export const foreignPolicies = ({ policies }: PgRelation): PgPolicy[] =>
  policies.filter((policy) => !isMarker(policy) && !isOfAnyTarget(policy.name));

const markerFor = (relation: PgRelation): string => MARKER + hashOf(foreignPolicies(relation).map(({ name }) => name));

export const isFiltered = (bound: BoundTable): boolean =>
  takesRowSecurity(bound.relation) && bound.cases.some(({ filter }) => filter);

/** Whether the table, as it is, shows this role no more rows than this case has. */
export function isFilterInForce({ prefix }: Installed, bound: BoundTable, { filter }: Case, role: string): boolean {
  if (!filter || !takesRowSecurity(bound.relation)) return true;
  const policy = bound.relation.policies.find(({ name }) => name === filterPolicy(prefix, filter.sql));
  if (!bound.relation.hasRowSecurity || !policy?.roles.includes(role)) return false;
  return policy.seal === policySeal(filterDefinition(filter.sql, policy.roles.toSorted()), bound);
}

/** Whether a rollout may have to change the relation's row security. */
export function concernsUs({ prefix }: Installed, relation: PgRelation, bound: BoundTable | undefined): boolean {
  const { policies, hasRowSecurity } = relation;
  if (bound) return hasRowSecurity || policies.length > 0 || isFiltered(bound);
  if (policies.some(({ name }) => name.startsWith(prefix))) return true;
  return policies.some(isMarker) && granteesOf(relation).some((role) => role.startsWith(prefix));
}

export interface RowSecurityChange {
  readonly statements: readonly string[];
  readonly turnsOn: boolean;
  /** A policy that it needs is missing, or differs. */
  readonly isOutdated: boolean;
  /** A policy names the role of the managed logins. */
  readonly namesManaged: boolean;
  readonly remarks: readonly string[];
}

export interface RowSecurityContext {
  readonly installed: Installed;
  readonly roleOf: RoleOf;
  readonly managed: ManagedRole;
  readonly isRemoval: boolean;
}

/** What to do about a table's row security. It has no `bound` if it is no longer one of the target's. */
export function changeRowSecurity(
  { installed, roleOf, managed, isRemoval }: RowSecurityContext,
  relation: PgRelation,
  bound: BoundTable | undefined,
): RowSecurityChange {
  const { prefix } = installed;
  const table = qualified(relation);
  const ours = relation.policies.filter(({ name }) => name.startsWith(prefix));
  const others = relation.policies.filter((policy) => isOfAnyTarget(policy.name) && !ours.includes(policy));
  const marker = relation.policies.find(isMarker);
  const foreign = foreignPolicies(relation);
  const cases = bound?.cases ?? [];
  const grantees = handGrantees(relation);
  const [statements, remarks]: [string[], string[]] = [[], []];

  // Were it turned off when the last filtered user left, a grant made by hand would show them every row.
  const isHandGranted = (): boolean =>
    grantees.some((role) => [...installed.membersOf(role)].some((login) => managed.logins.has(login)));
  const isNeeded =
    (bound !== undefined && isFiltered(bound)) || (marker !== undefined && !isRemoval && isHandGranted());
  const othersNeed = others.some(({ name, isPermissive }) => !isPermissive || name.endsWith(NEEDED));
  const turnsOn = isNeeded && !relation.hasRowSecurity;
  const isReliedOn = marker !== undefined && foreign.length > 0 && marker.name !== markerFor(relation);
  const isMarked =
    turnsOn || (marker !== undefined && (isNeeded || othersNeed || (isReliedOn && relation.hasRowSecurity)));
  const turnsOff = relation.hasRowSecurity && marker !== undefined && !isMarked;
  const isOn = turnsOn || (relation.hasRowSecurity && !turnsOff);
  if (turnsOn || turnsOff) statements.push(`ALTER TABLE ${table} ${turnsOn ? 'ENABLE' : 'DISABLE'} ROW LEVEL SECURITY`);

  const admitting = foreign.filter(({ isPermissive }) => isPermissive);
  const hasWiderPolicies = admitting.length > 0;
  const definitions = isOn ? policiesFor(prefix, relation, cases, roleOf, { isNeeded, hasWiderPolicies }) : [];
  const wanted = new Map(Array.from(definitions, ([name, sql]) => [name, { sql, seal: policySeal(sql, bound) }]));
  const want = (name: string, sql: string): unknown => wanted.set(name, { sql, seal: sealOf(sql) });
  const namesManaged = isMarked && wanted.size > 0;

  const excepted = isReliedOn ? distinct(admitting.flatMap(({ roles }) => roles)).sort(byText) : [];
  const isExcepted = (role: string): boolean => excepted.some((other) => installed.membersOf(other).has(role));
  const definers =
    isMarked && isNeeded ? definersOn(installed, grantees, managed.logins).filter((role) => !isExcepted(role)) : [];
  if (definers.length > 0) want(`${prefix}definers`, `TO ${nameList(definers)} USING (TRUE)`);
  if (isMarked) {
    const prefixes = distinct(others.map(({ name }) => name.slice(0, prefix.length)));
    const roles = prefixes.flatMap((other) =>
      [...installed.roles.keys()].filter((name) => name.startsWith(managedRoleOf(other))),
    );
    if (namesManaged) {
      prefixes.push(prefix);
      roles.push(managed.name);
    }
    want(marker?.name ?? markerFor(relation), everyoneElse(relation, roles.sort(), prefixes.sort(), excepted));
  }

  for (const { name, seal } of marker ? [marker, ...ours] : ours) {
    if (seal === wanted.get(name)?.seal) wanted.delete(name);
    else statements.push(`DROP POLICY ${identifier(name)} ON ${table}`);
  }
  for (const [name, { sql, seal }] of wanted) {
    const policy = `POLICY ${identifier(name)} ON ${table}`;
    statements.push(`CREATE ${policy} ${sql}`, `COMMENT ON ${policy} IS ${literal(seal)}`);
  }

  if (isMarked && !isNeeded && !othersNeed) {
    remarks.push('Its row security stays on, because someone has added policies since Tagwarden turned it on.');
  }
  if (isOn && foreign.length > 0 && cases.length > 0) {
    remarks.push(
      `It has policies of its own: ${listed(foreign.map(({ name }) => quote(name)))}. The permissive ones no longer limit or widen the rows of mapped users. The restrictive ones still limit them, but not in a masking view.`,
    );
  }
  const losing = isMarked && isNeeded ? losingLogins(installed, relation, managed, cases, turnsOn) : [];
  if (losing.length > 0) {
    remarks.push(
      `The policies give ${listed(losing.map(quote))} nothing here, so under row security a grant made by hand gives them no more rows. Leave a loader out of the target's users.`,
    );
  }
  const loaders = turnsOn ? loadersOf(installed, relation) : [];
  if (loaders.length > 0) {
    remarks.push(
      `Under row security PostgreSQL takes INSERT, but not COPY FROM. If ${listed(loaders.map(quote))} loads it with COPY, give that login BYPASSRLS.`,
    );
  }
  return { statements, turnsOn, isOutdated: wanted.size > 0, namesManaged, remarks };
}

/** The managed logins that have all rows by a grant made by hand, and will have none. */
function losingLogins(
  installed: Installed,
  relation: PgRelation,
  managed: ManagedRole,
  cases: readonly Case[],
  turnsOn: boolean,
): string[] {
  const granted = handGrantees(relation).flatMap((role) => [...installed.membersOf(role)]);
  const bound = new Set(turnsOn || granted.length === 0 ? [] : managed.kept?.members);
  const candidates = distinct(granted).filter((login) => managed.logins.has(login) && !bound.has(login));
  const given = new Set(candidates.length > 0 ? cases.flatMap(({ outcome }) => outcome.audience.logins) : []);
  return candidates.filter((login) => !given.has(login)).sort(byText);
}

const loadersOf = ({ roles }: Installed, { grants, owner }: PgRelation): string[] =>
  grants
    .filter(({ grantee, privilege }) => privilege === 'INSERT' && grantee !== owner && !isOfAnyTarget(grantee))
    .map(({ grantee }) => grantee)
    .filter((grantee) => !roles.get(grantee)?.bypassesRowSecurity);
