import { z } from 'zod';
import { isPartial, isSelf, requireOversight, visibleUsers } from '../../changes/visibility';
import { requireKnowing } from '../../changes/visible-definitions';
import {
  either,
  engineOf,
  epochOf,
  type Focus,
  NOBODY,
  type Readers,
  readersOf,
  type Task,
  type UserList,
} from '../../engine';
import { compound, name } from '../../model/definitions/fields';
import { IdentityCache, remember } from '../../model/maps';
import { type ReviewRow, rowOf } from '../../reports/access/rows';
import { type Page, pageNumber, pageWithin } from '../paging';
import { visibilityKeyOf } from '../cache';
import { type Context, view } from '../view';

export const FOCUS = {
  scope: compound.optional().describe('The full name of a catalog, schema, leaf or column.'),
  tag: compound.optional().describe('"tag" or "tag=value": on a leaf, above it, or on one of its columns.'),
  group: name.optional().describe('Only its members, at any depth.'),
  user: name.optional().describe('Only this person.'),
};

/** The readers that the caller may see: anyone on what they oversee, and elsewhere themselves. */
export function visibleReaders({ rights, state }: Context, at: number, focus: Focus): Iterable<Readers> {
  if (focus.group !== undefined) requireKnowing(rights, 'members');
  if (focus.user !== undefined && !isSelf(rights, focus.user, state)) requireOversight(rights);
  return readersOf(state, at, focus, isPartial(rights) ? visibleUsers(rights, state) : undefined);
}

const ROWS = 25;
/** Of a row's lists of columns. The files hold them whole. */
const SHOWN = 5;

interface Tally {
  readonly rows: number;
  readonly people: number;
  /** The rows of each leaf that has any. */
  readonly counts: readonly number[];
}

function* tallyOf({ state }: Context, leaves: Iterable<Readers>): Task<Tally> {
  const sizes = new WeakMap<UserList, number>();
  const counts: number[] = [];
  let everyone = NOBODY;
  for (const { users } of leaves) {
    if (users.set && !sizes.has(users)) everyone = either(everyone, users.set);
    if (users.set) counts.push(remember(sizes, users, () => users.size));
    yield;
  }
  const rows = counts.reduce((sum, count) => sum + count, 0);
  return { rows, people: engineOf(state).people.list(everyone).size, counts };
}

/** The last tally of each state, so that turning a page does not count again. */
const tallies = new IdentityCache<{ key?: string; tally?: Tally }>();

export interface ShownRow extends ReviewRow {
  /** How many entries its lists of columns have lost. */
  readonly more: { readonly limited: number; readonly inClear: number };
}

function shown(row: ReviewRow): ShownRow {
  const masks = row.masks.slice(0, SHOWN);
  const hidden = row.hidden.slice(0, SHOWN);
  const taggedInClear = row.taggedInClear.slice(0, SHOWN);
  const limited = row.masks.length + row.hidden.length - masks.length - hidden.length;
  const inClear = row.taggedInClear.length - taggedInClear.length;
  return { ...row, masks, hidden, taggedInClear, more: { limited, inClear } };
}

function* pageOf(
  { state }: Context,
  at: number,
  leaves: Iterable<Readers>,
  tally: Tally,
  wanted: number,
): Task<Page<ShownRow>> {
  const page = pageWithin(wanted, tally.rows, ROWS);
  const items: ShownRow[] = [];
  let [skip, index] = [(page - 1) * ROWS, 0];
  for (const readers of leaves) {
    if (items.length === ROWS || index === tally.counts.length) break;
    yield;
    if (!readers.users.set) continue;
    const count = tally.counts[index++] ?? 0;
    const users = skip < count ? readers.users.names().slice(skip, skip + ROWS - items.length) : [];
    for (const user of users) items.push(shown(rowOf(state, at, readers, user)));
    skip = Math.max(0, skip - count);
  }
  return { items, total: tally.rows, page, size: ROWS };
}

/** A page of the access review, and how large the whole is. */
export const accessReview = view(
  'members',
  z.object({ ...FOCUS, at: z.number().optional(), page: pageNumber }),
  async (context, { at = context.now, page, ...focus }) => {
    const { state, rights, run } = context;
    const leaves = (): Iterable<Readers> => visibleReaders(context, at, focus);
    const [first, visibilityKey] = [leaves(), visibilityKeyOf(rights)];
    const key = JSON.stringify([visibilityKey.key, epochOf(state, at), focus]);
    const last = tallies.get([state, ...visibilityKey.of], () => ({}));
    const tally = (last.key === key && last.tally) || (await run(tallyOf(context, first)));
    Object.assign(last, { key, tally });
    const rows = await run(pageOf(context, at, leaves(), tally, page));
    return { at, people: tally.people, objects: tally.counts.length, rows };
  },
);
