import { requireViewAccess } from '../../changes/visibility';
import type { HistoryEntry } from '../../model/history';
import { LIMITS } from '../../model/limits';
import { formatTime } from '../../model/time';
import { type PageFields, type PageQuery, Pager } from '../cursors/pager';
import type { Requester } from '../requester';
import { filtersFor, type HistoryFilters } from './views';

/** The revisions, the newest first, in pages that a cursor ties together. */
export async function listHistory(
  requester: Requester,
  { limit = LIMITS.usualPageEntries, cursor, ...asked }: PageQuery & HistoryFilters,
): Promise<PageFields & { entries: (Omit<HistoryEntry, 'at'> & { at: string })[] }> {
  requireViewAccess(requester.rights, 'read the history');
  const pager = new Pager(requester, ['history', asked], cursor);
  const { revision, offset } = pager.position;
  const query = { filters: filtersFor(await pager.state(), asked), skip: offset, take: limit };
  const { entries, total } = await requester.store.history.entries({ ...requester.live, revision }, query);
  return {
    entries: entries.map((entry) => ({ ...entry, at: formatTime(entry.at) })),
    ...pager.fields(entries.length, total),
  };
}
