/** Tells the security log what a sync did not understand. */
import type { UncertainMembership } from '../../changes/authority/sync';
import { distinct, listed, quote } from '../../model/values';
import type { IdentityClaims } from './claims';
import type { Provider } from './settings';

export const sampleOf = (values: readonly string[]): string => listed(values.map(quote), 4);

/** Nothing if every synced group was settled. */
export function describeUncertain(
  { groupsClaim }: Provider,
  claims: IdentityClaims,
  uncertain: readonly UncertainMembership[],
): string | undefined {
  if (uncertain.length === 0) return undefined;
  const groupsWhere = (isMember: boolean): string =>
    sampleOf(uncertain.filter((membership) => membership.isMember === isMember).map(({ group }) => group));
  const [kept, missed] = [groupsWhere(true), groupsWhere(false)];
  const claim = `claim ${quote(groupsClaim)}`;
  const values = distinct(uncertain.flatMap(({ values }) => values));
  const cause = claims.groups
    ? `The ${claim} has ${sampleOf(values)}, which may stand for a group that has another claim value`
    : (claims.unread ?? `The provider sent no ${claim}`);
  return [cause, kept && `Stays in ${kept}`, missed && `Not put in ${missed}`].filter(Boolean).join('. ');
}
