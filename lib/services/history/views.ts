import { z } from 'zod';
import { keysFor } from '../../changes/touched';
import type { HistoryEntry, HistoryQuery } from '../../model/history';
import type { State } from '../../model/state';
import { type Page, pageNumber, pageSize, pageWithin } from '../paging';
import { view } from '../view';

const HISTORY_FILTERS = ['user', 'object', 'tag', 'policy'] as const;

const name = z.string().optional();

export type HistoryFilters = Partial<Record<(typeof HISTORY_FILTERS)[number], string>>;

/** A person is found both as the one who made a revision and as one whom it edited. */
export const filtersFor = (state: State, asked: HistoryFilters): HistoryQuery['filters'] =>
  HISTORY_FILTERS.flatMap((kind) => {
    const wanted = asked[kind];
    return wanted === undefined
      ? []
      : [{ keys: keysFor(state, kind, wanted), actor: kind === 'user' ? wanted : undefined }];
  });

export const history = view(
  'overseers',
  z.object({
    user: name,
    object: name,
    tag: name,
    policy: name,
    until: z.number().optional(),
    size: pageSize(20),
    page: pageNumber,
  }),
  async ({ requester: { store, live } }, { size, until, ...asked }): Promise<Page<HistoryEntry>> => {
    const query = { filters: filtersFor(live.state, asked), until };
    const { total } = await store.history.entries(live, { ...query, take: 0 });
    const page = pageWithin(asked.page, total, size);
    const { entries } = await store.history.entries(live, { ...query, skip: (page - 1) * size, take: size });
    return { items: entries, total, page, size };
  },
);

export const revision = view('overseers', z.object({ revision: z.int32() }), ({ requester }, asked) =>
  requester.entryAt(asked.revision),
);
