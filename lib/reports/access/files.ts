import type { Focus } from '../../engine';
import { maskText } from '../../model/outcomes';
import type { Discrepancy } from '../../model/targets';
import { formatTime } from '../../model/time';
import { counted } from '../../model/values';
import { csvOf } from '../csv';
import { workbookOf } from '../workbook';
import type { ReviewRow } from './rows';

export const REVIEW_TYPES = {
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
} as const;
export type ReviewFormat = keyof typeof REVIEW_TYPES;

/** What a review is of, and who made it. */
export interface ReviewHead {
  readonly metalake: string;
  /** On a server. */
  readonly revision?: number;
  /** Or else the bundle's. */
  readonly file?: string;
  /** The moment that the decisions are for. */
  readonly at: number;
  readonly focus: Focus;
  /** It holds only what its maker may see. */
  readonly partial: boolean;
  readonly madeAt: number;
  readonly madeBy?: string;
  /** Where engines differ from it. Absent for a bundle, a past revision or another date, of which that is not known. */
  readonly discrepancies?: readonly Discrepancy[];
}

type Batches = AsyncIterable<ReviewRow[]>;

const list = (items: readonly string[]): string => items.join('; ');

const isLimited = ({ filter, masks, hidden }: ReviewRow): boolean =>
  filter !== null || masks.length + hidden.length > 0;

/** Each row says what it is for, as rows get copied out of their file. */
function columnsOf({
  revision,
  at,
  partial,
}: ReviewHead): [title: string, width: number, cell: (row: ReviewRow) => string][] {
  const asOf = formatTime(at);
  return [
    ['user', 22, (row) => row.user],
    ['object', 44, (row) => row.object],
    ['type', 10, (row) => row.type],
    ['access', 10, (row) => row.discrepancy ?? (isLimited(row) ? 'limited' : 'full')],
    ['reason', 56, (row) => row.reason],
    ['through', 40, (row) => list(row.through)],
    ['filter', 26, (row) => row.filter ?? ''],
    ['masks', 34, (row) => list(row.masks.map(({ column, mask }) => `${column}: ${maskText(mask)}`))],
    ['hidden', 22, (row) => list(row.hidden)],
    ['limited_by', 30, (row) => list(row.limitedBy)],
    ['tagged_in_clear', 22, (row) => list(row.taggedInClear)],
    ['revision', 11, () => String(revision ?? '')],
    ['as_of', 26, () => asOf],
    ['partial', 10, () => (partial ? 'yes' : 'no')],
  ];
}

function enginesText({ discrepancies }: ReviewHead): string {
  if (!discrepancies) return 'Not compared: it holds what the policies decide.';
  if (discrepancies.length === 0) return 'No drift or waiting rollout is known.';
  const more = discrepancies.some(({ givesMore }) => givesMore) ? ' People may read more than the policies allow.' : '';
  return `${counted(discrepancies.length, 'known difference')} from the policies, in the first rows.${more}`;
}

function aboutOf(head: ReviewHead): string[][] {
  const { metalake, revision, file, at, focus, partial, madeAt, madeBy } = head;
  const facts = {
    Metalake: metalake,
    Revision: revision?.toString(),
    Bundle: file,
    'As of': formatTime(at),
    Scope: focus.scope ?? 'the whole metalake',
    Tag: focus.tag,
    Group: focus.group,
    Person: focus.user,
    Coverage: partial ? 'Partial: only the access that its maker may see.' : 'Complete.',
    Engines: enginesText(head),
    'Made at': formatTime(madeAt),
    'Made by': madeBy,
  };
  return Object.entries(facts).flatMap(([label, fact]) => (fact === undefined ? [] : [[label, fact]]));
}

/** The file, made a batch of rows at a time as it is read. */
export async function* reviewFile(
  head: ReviewHead,
  format: ReviewFormat,
  batches: Batches,
): AsyncIterable<string | Uint8Array> {
  const columns = columnsOf(head);
  async function* cells(): AsyncIterable<string[][]> {
    for await (const rows of batches) yield rows.map((row) => columns.map(([, , cell]) => cell(row)));
  }
  if (format === 'xlsx') {
    const headings = columns.map(([title, width]) => ({ title, width }));
    return yield* workbookOf({ name: 'Access', columns: headings, batches: cells(), about: aboutOf(head) });
  }
  yield csvOf([columns.map(([title]) => title)]);
  for await (const rows of cells()) yield csvOf(rows);
}

/** Without its extension: `prod-access-review-r12-20270131T090000Z`. */
export function reviewName({ metalake, revision, at, partial }: ReviewHead): string {
  const moment = formatTime(at).replace(/[-:]|\.\d+/g, '');
  return `${metalake}-${partial ? 'partial-' : ''}access-review-r${revision}-${moment}`;
}
