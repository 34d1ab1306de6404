/** What cannot be changed now may still give a role more than it should have. */
import { append } from '../../../model/maps';
import { type BoundTable, privilegesOf, type RoleOf } from './cases';
import { granteesOf, grantLists, type Installed, type PgRelation, WHOLE } from './installed';
import type { MaskingViews } from './masking-views';
import { isFilterInForce } from './row-security';
import type { FailedParts } from './steps';
import { servedBy } from './views';

/** What is known before the roles are chosen. */
export interface Situation {
  readonly installed: Installed;
  /** The tables by oid. */
  readonly tables: ReadonlyMap<number, BoundTable>;
  readonly views: MaskingViews;
  readonly failures: FailedParts;
}

/** Our roles that have a grant or a policy on the relation. */
export const rolesOn = ({ prefix }: Installed, relation: PgRelation): string[] =>
  [...granteesOf(relation), ...relation.policies.flatMap(({ roles }) => roles)].filter((role) =>
    role.startsWith(prefix),
  );

/** The roles that the table, as it is, gives no more than their case. */
function withinBounds(installed: Installed, bound: BoundTable, roleOf: RoleOf): Set<string> {
  const granted = new Map<string, [privilege: string, columns: readonly string[]][]>();
  for (const [grants, columns] of grantLists(bound.relation))
    for (const { grantee, privilege } of grants) append(granted, grantee, [privilege, columns]);
  const safe = bound.cases.filter((one) => {
    const wanted = new Map(privilegesOf(bound, one).map(({ privilege, columns = [WHOLE] }) => [privilege, columns]));
    const isWanted = ([privilege, columns]: [string, readonly string[]]): boolean =>
      columns.every((column) => wanted.get(privilege)?.includes(column));
    return (granted.get(roleOf(one)) ?? []).every(isWanted) && isFilterInForce(installed, bound, one, roleOf(one));
  });
  return new Set(safe.map(roleOf));
}

/** A view that is built on ours reads with its owner's grants, so revoking ours would not close it. */
export const isPastRevoking = (view: PgRelation, table: PgRelation | undefined, failures: FailedParts): boolean =>
  failures.ofGrants(view) !== undefined || (view.hasDependents && failures.ofView(table, view) !== undefined);

/** The roles from which no grant can take the excess away. They must lose their members, whom new roles then serve. */
export function overprivileged({ installed, tables, views, failures }: Situation, roleOf: RoleOf): string[] {
  return [...installed.relations.values()].flatMap((relation) => {
    const isView = views.all.has(relation);
    const bound = isView ? views.wantedFor(relation) : tables.get(relation.oid);
    const isFixed = isView
      ? isPastRevoking(relation, bound?.relation, failures)
      : failures.ofGrants(relation) !== undefined;
    if (!isFixed || relation.kind === 'S') return [];
    const safe =
      bound && (isView ? servedBy(installed, bound, relation, roleOf) : withinBounds(installed, bound, roleOf));
    return rolesOn(installed, relation).filter((role) => !safe?.has(role));
  });
}
