import { byText } from '../../model/names';
import { listed, quote } from '../../model/values';
import { identifier, literal } from '../sql/postgresql';
import type { Bound } from './bind';
import { granteesOf, type Held, type Policy, type Relation, takesRowSecurity } from './held';
import { hashOf, isOfAnyTarget, nameList, OURS, PUBLIC, qualified, sealOf } from './names';
import { type RoleOf, rolesBySql } from './views';

/**
 * A policy that admits no row, and records on the table itself that Tagwarden turned row security on. All targets
 * share it, so that the last to leave turns it off. Its name goes on with a hash of the others' policies at the time.
 */
const MARKER = `${OURS}turned_on_`;

const isMarker = ({ name }: Policy): boolean => name.startsWith(MARKER);

export const foreignPolicies = ({ policies }: Relation): Policy[] =>
  policies.filter((policy) => !isMarker(policy) && !isOfAnyTarget(policy.name));

const markerFor = (relation: Relation): string => MARKER + hashOf(foreignPolicies(relation).map(({ name }) => name));

export const isFiltered = (bound: Bound): boolean =>
  takesRowSecurity(bound.relation) && bound.cases.some(({ filter }) => filter);

/** Whether there can be anything to do about its row security. */
export function concernsUs({ prefix }: Held, relation: Relation, bound: Bound | undefined): boolean {
  const { policies, hasRowSecurity } = relation;
  // Its roles are pinned, and so lose their members.
  if (!relation.isManageable) return false;
  if (bound) return hasRowSecurity || policies.length > 0 || isFiltered(bound);
  if (policies.some(({ name }) => name.startsWith(prefix))) return true;
  return policies.some(isMarker) && granteesOf(relation).some((role) => role.startsWith(prefix));
}

/** By name, what follows `CREATE POLICY name ON table`. */
function policiesFor({ cases }: Bound, prefix: string, roleOf: RoleOf): Map<string, string> {
  if (cases.length === 0) return new Map();
  // Restrictive, so that no other policy can widen it. It binds UPDATE and DELETE too, or a writer could move a row into view.
  const filters = rolesBySql(cases, roleOf, ({ filter }) => filter?.sql).map(([sql, roles]): [string, string] => [
    `${prefix}filter_${hashOf([sql])}`,
    `AS RESTRICTIVE TO ${nameList(roles)} USING (${sql}) WITH CHECK (TRUE)`,
  ]);
  return new Map([[`${prefix}rows`, `TO ${nameList(cases.map(roleOf).sort())} USING (TRUE)`], ...filters]);
}

export interface RowSecurityChange {
  readonly statements: readonly string[];
  readonly turnsOn: boolean;
  /** A policy that it needs is missing, or differs. */
  readonly isOutdated: boolean;
  readonly remarks: readonly string[];
}

/** What to do about a table's row security. It has no `bound` if it is no longer one of the target's. */
export function changeRowSecurity(
  held: Held,
  relation: Relation,
  bound: Bound | undefined,
  roleOf: RoleOf,
): RowSecurityChange {
  const table = qualified(relation);
  const ours = relation.policies.filter(({ name }) => name.startsWith(held.prefix));
  const marker = relation.policies.find(isMarker);
  const foreign = foreignPolicies(relation);
  const isNeeded = bound !== undefined && isFiltered(bound);
  const othersFilter = relation.policies.some(
    (policy) => isOfAnyTarget(policy.name) && !ours.includes(policy) && !policy.isPermissive,
  );
  const [statements, remarks]: [string[], string[]] = [[], []];

  const turnsOn = isNeeded && !relation.hasRowSecurity;
  let isOn = relation.hasRowSecurity || turnsOn;
  if (turnsOn) statements.push(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY`);
  if (turnsOn && !marker) statements.push(`CREATE POLICY ${identifier(markerFor(relation))} ON ${table} USING (FALSE)`);
  if (marker && !isNeeded && !othersFilter) {
    statements.push(`DROP POLICY ${identifier(marker.name)} ON ${table}`);
    const isReliedOn = foreign.length > 0 && marker.name !== markerFor(relation);
    if (isOn && isReliedOn)
      remarks.push('Its row security stays on, because someone has added policies since Tagwarden turned it on.');
    else if (isOn) statements.push(`ALTER TABLE ${table} DISABLE ROW LEVEL SECURITY`);
    isOn &&= isReliedOn;
  }

  const wanted = isOn && bound ? policiesFor(bound, held.prefix, roleOf) : new Map<string, string>();
  const seal = (definition?: string): string =>
    sealOf(
      definition,
      bound?.columns.map(({ name, position }) => [name, position]),
    );
  for (const policy of ours) {
    if (wanted.has(policy.name) && policy.seal === seal(wanted.get(policy.name))) wanted.delete(policy.name);
    else statements.push(`DROP POLICY ${identifier(policy.name)} ON ${table}`);
  }
  for (const [name, definition] of wanted) {
    const policy = `POLICY ${identifier(name)} ON ${table}`;
    statements.push(`CREATE ${policy} ${definition}`, `COMMENT ON ${policy} IS ${literal(seal(definition))}`);
  }

  if (isOn && foreign.length > 0 && bound && bound.cases.length > 0) {
    remarks.push(
      `It has policies of its own: ${listed(foreign.map(({ name }) => quote(name)))}. The permissive ones no longer limit or widen the rows of mapped users. The restrictive ones still limit them, but not in a masking view.`,
    );
  }
  return { statements, turnsOn, isOutdated: wanted.size > 0, remarks };
}

/** The roles that are not this target's and use the table now, but for those that row security never binds. */
export function lockedOut(held: Held, relation: Relation): string[] {
  const users = new Set([...granteesOf(relation), ...held.usersOfAllData]);
  if (relation.forcesRowSecurity) users.add(relation.owner);
  const isBound = (name: string): boolean => {
    const role = held.roles.get(name);
    return !name.startsWith(held.prefix) && !role?.isSuperuser && !role?.bypassesRowSecurity;
  };
  return [...users]
    .filter(isBound)
    .map((name) => (name === PUBLIC ? 'PUBLIC' : name))
    .sort(byText);
}
