/** Tells the security log what a sync did not understand. */
import type { Sync, UncertainMembership } from '../../changes/authority/sync';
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
    ? values.length === 0
      ? claims.unreadAttributes.join('. ')
      : `The ${claim} has ${sampleOf(values)}, which may stand for a group that has another claim value`
    : (claims.unread ?? `The provider sent no ${claim}`);
  return [cause, kept && `Stays in ${kept}`, missed && `Not put in ${missed}`].filter(Boolean).join('. ');
}

/** Nothing if every attribute follows its claim. It names no value, as the log has other readers than the attributes. */
export function describeUnsynced({ unreadAttributes }: IdentityClaims, { kept, withheld }: Sync): string | undefined {
  const namesOf = (items: Sync['kept']): string => sampleOf(distinct(items.map(({ ref }) => ref)));
  const sentences = [
    ...unreadAttributes,
    kept.length > 0 && `No claim confirms ${namesOf(kept)}. The values that restrict them stay`,
    withheld.length > 0 && `Not given new values of ${namesOf(withheld)}, as an unclear claim may restrict them`,
  ];
  return sentences.filter(Boolean).join('. ') || undefined;
}
