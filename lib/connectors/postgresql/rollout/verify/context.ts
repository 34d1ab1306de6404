/** What the checks of the system catalog share. */
import { groupBy } from '../../../../model/maps';
import { distinct, listed, quote } from '../../../../model/values';
import type { FoundDrift } from '../../../../targets/causes';
import type { BoundTable, Case } from '../cases';
import type { PgGrant, Installed, PgRelation } from '../installed';
import { PUBLIC } from '../names';
import type { RolloutPlan } from '../plan';
import type { RoleMembers } from './role-members';

export interface VerifyContext {
  readonly installed: Installed;
  readonly plan: RolloutPlan;
  readonly roleMembers: RoleMembers;
}

export interface ColumnGrant extends PgGrant {
  /** Absent: on the whole object. */
  readonly column?: string;
}

/** Undefined for a login that may do nothing with the table. */
export const caseFor = ({ cases }: BoundTable, login: string): Case | undefined =>
  cases.find(({ outcome }) => outcome.audience.has(login));

/** Whether a login's case on a table gives it all that some bypass would. */
export type Suffices = (bound: BoundTable, one: Case | undefined) => boolean;

export const readsAll: Suffices = ({ columns }, one) =>
  one !== undefined && !one.filter && one.outcome.read && one.direct.length === columns.length;
export const writesAll: Suffices = (_, one) => one !== undefined && one.writes && !one.filter && one.fixed.length === 0;
export const doesAll: Suffices = (bound, one) => readsAll(bound, one) && writesAll(bound, one);

/** The logins whose case does not suffice on one of the tables. */
export const shortOf = (suffices: Suffices, tables: readonly BoundTable[], logins: readonly string[]): string[] =>
  logins.filter((login) => tables.some((bound) => !suffices(bound, caseFor(bound, login))));

export const isRead = ({ privilege }: PgGrant): boolean => privilege === 'SELECT';

/** Drift that the system catalog shows. */
export interface Bypass extends FoundDrift {
  /** The mapped logins that gain by it on the table itself, in reading or in writing. */
  readonly gaining?: readonly string[];
  /** Our full names of the tables that it reaches, if it has no `object` and does not reach them all. */
  readonly tables?: ReadonlySet<string>;
}

/** An error if mapped logins gain by it, and otherwise a warning. `readers` are those who can read more by it. */
export function drift(
  message: string,
  gainingLogins: readonly string[],
  readers: readonly string[] = gainingLogins,
): Omit<Bypass, 'cause'> {
  if (gainingLogins.length === 0) return { severity: 'warning', message };
  const gain = `That gives more than the simulator does to ${listed(gainingLogins.map(quote))}.`;
  const who = readers.length > 0 ? { logins: readers, givesMore: true } : { logins: gainingLogins };
  return { severity: 'error', message: `${message} ${gain}`, gaining: gainingLogins, ...who };
}

/** The grants by grantee, without the owner's and those that `isOurs` selects. */
export function byGrantee(relation: PgRelation, isOurs: (grant: ColumnGrant) => boolean): Map<string, ColumnGrant[]> {
  const onColumns = relation.columns.flatMap(({ name, grants }) => grants.map((grant) => ({ ...grant, column: name })));
  const others = [...relation.grants, ...onColumns].filter((one) => one.grantee !== relation.owner && !isOurs(one));
  return groupBy(others, ({ grantee }) => grantee);
}

export function described(grantee: string, grants: readonly ColumnGrant[], { owner }: PgRelation): string {
  const what = distinct(
    grants.map(({ privilege, column }) => (column ? `${privilege} (${quote(column)})` : privilege)),
  );
  const grantors = distinct(grants.map(({ grantor }) => grantor)).filter((grantor) => grantor !== owner);
  const who = grantee === PUBLIC ? 'PUBLIC' : quote(grantee);
  return `${who} has ${listed(what)}${grantors.length > 0 ? ` from ${listed(grantors.map(quote))}` : ''}`;
}
