import { explainBriefly, type Readers } from '../../engine';
import type { State } from '../../model/state';
import type { Discrepancy, DiscrepancyKind } from '../../model/targets';
import { findObject, fullNameOf } from '../../model/tree';
import { distinct } from '../../model/values';
import type { Mask, ObjectType } from '../../model/vocabulary';
import { routeSteps } from '../wording';

/** One person's read of one leaf, or of the column that is the scope. */
export interface ReviewRow {
  readonly user: string;
  readonly object: string;
  readonly type: ObjectType;
  /** A sentence that names the rules that give the read. */
  readonly reason: string;
  /** The ways in which those rules take the person in. */
  readonly through: readonly string[];
  readonly filter: string | null;
  /** The filter lets no row through, as the person lacks an attribute. */
  readonly noRows: boolean;
  readonly masks: readonly { readonly column: string; readonly mask: Mask }[];
  readonly hidden: readonly string[];
  /** The policies behind the filter, the masks and the hidden columns. */
  readonly limitedBy: readonly string[];
  /** Those of the columns with the tag in focus that the person sees as they are. */
  readonly taggedInClear: readonly string[];
  /** It is no decision, but says how an engine differs from the decisions. */
  readonly discrepancy?: DiscrepancyKind;
}

export function rowOf(state: State, at: number, readers: Readers, user: string): ReviewRow {
  const object = fullNameOf(readers);
  const { summary, routes, filter, noRows, masks, hidden, limitedBy } = explainBriefly(state, at, user, object);
  const unclear = new Set([...Object.keys(masks), ...hidden]);
  return {
    user,
    object,
    type: readers.column ? 'COLUMN' : readers.object.type,
    reason: summary,
    through: distinct(routes.map((route) => routeSteps(route).join(' > ') || 'by name')),
    filter,
    noRows,
    masks: Object.entries(masks).map(([column, mask]) => ({ column, mask })),
    hidden,
    limitedBy,
    taggedInClear: readers.tagged.map(({ name }) => name).filter((name) => !unclear.has(name)),
  };
}

const NO_TERMS = { filter: null, noRows: false, masks: [], hidden: [], limitedBy: [], taggedInClear: [] } as const;

/** A row for each person. One that concerns anyone, or a login that no user has, has no user. */
function* discrepancyRows(state: State, { kind, target, object, message, who }: Discrepancy): Iterable<ReviewRow> {
  const type = findObject(state, object)?.object.type ?? 'TABLE';
  for (const { user = '', login } of who?.() ?? [{ user: '', login: undefined }]) {
    const route = [target !== undefined && `target ${target}`, login !== undefined && `login ${login}`].filter(Boolean);
    yield { user, object, type, reason: message, through: [route.join(' > ')], ...NO_TERMS, discrepancy: kind };
  }
}

/**
 * The discrepancies, and then the decisions by leaf and by user. A gap follows each leaf, so that a caller can pause
 * among leaves that nobody reads.
 */
export function* reviewRows(
  state: State,
  at: number,
  leaves: Iterable<Readers>,
  discrepancies: readonly Discrepancy[] = [],
): Iterable<ReviewRow | undefined> {
  for (const discrepancy of discrepancies) yield* discrepancyRows(state, discrepancy);
  for (const readers of leaves) {
    for (const user of readers.users.names()) yield rowOf(state, at, readers, user);
    yield undefined;
  }
}
