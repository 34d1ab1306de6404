/** Decisions, and what tests expect of them, in plain words. */
import { MASK_WORDS } from './labels';
import { byText } from './names';
import type { Decision } from './state';
import type { Mask, Reason } from './vocabulary';

/** Each completes "refused, because". */
export const REFUSED_BECAUSE: Readonly<Record<Exclude<Reason, 'ALLOWED'>, string>> = {
  UNKNOWN_USER: 'there is no such user',
  UNKNOWN_OBJECT: 'there is no such object',
  USER_DISABLED: 'the user is disabled',
  NO_TRAVERSAL: 'they may not enter the catalog or schema',
  CONFLICT: 'an allow and a deny conflict',
  DENIED: 'a deny applies',
  NO_ALLOW: 'nothing allows it',
  RESTRICTED_SOURCE: 'the view reads restricted data',
  AMBIGUOUS_FILTER: 'row filters disagree',
  AMBIGUOUS_MASK: 'masks disagree',
  BROKEN_FILTER: 'a row filter cannot find its column',
  UNKNOWN_COLUMNS: 'the columns are not known',
};

/** Empty if neither `allowed` nor `reason` is given. */
export function outcomeText({ allowed, reason }: Partial<Pick<Decision, 'allowed' | 'reason'>>): string {
  if (reason) return reason === 'ALLOWED' ? 'allowed' : `refused, because ${REFUSED_BECAUSE[reason]}`;
  return allowed === undefined ? '' : allowed ? 'allowed' : 'refused';
}

export const filterText = (filter: Decision['filter']): string =>
  filter === null ? 'every row' : `only the rows where ${filter}`;

/** As files and the command name it. */
export const maskText = (mask: Mask): string => (typeof mask === 'string' ? mask : mask.expression);

const maskLabel = (mask: Mask): string =>
  typeof mask === 'string' ? MASK_WORDS[mask] : `replaced by ${mask.expression}`;

export function masksText(masks: Decision['masks']): string {
  const parts = Object.entries(masks)
    .sort(([a], [b]) => byText(a, b))
    .map(([column, mask]) => `${column} ${maskLabel(mask)}`);
  return parts.join(', ') || 'no masked column';
}

export const hiddenText = (hidden: Decision['hidden']): string =>
  hidden.length > 0 ? `${hidden.toSorted(byText).join(', ')} hidden` : 'no hidden column';

/** What a test expects of rows and columns. Empty if it expects nothing of them. */
export const termsText = ({ filter, masks, hidden }: Partial<Decision>): string =>
  [filter !== undefined && filterText(filter), masks && masksText(masks), hidden && hiddenText(hidden)]
    .filter(Boolean)
    .join('; ');
