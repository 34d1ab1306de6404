import { z } from 'zod';
import { keysFor } from '../../changes/touched';
import { Refusal } from '../../model/faults';
import type { HistoryEntry, HistoryQuery } from '../../model/history';
import type { State } from '../../model/state';
import { type Page, pageNumber, pageSize, pageWithin } from '../paging';
import { type Context, view } from '../view';

const HISTORY_FILTERS = ['user', 'object', 'tag', 'policy'] as const;

export async function entryOf(context: Context, revision: number): Promise<HistoryEntry> {
  const [entry] = (await context.history({ revision, take: 1 })).entries;
  if (!entry) throw new Refusal('missing', `There is no revision ${revision}. The latest is ${context.revision}.`);
  return entry;
}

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
  async (context, { size, until, ...asked }): Promise<Page<HistoryEntry>> => {
    const filters = filtersFor(context.live, asked);
    const { total } = await context.history({ filters, until, take: 0 });
    const page = pageWithin(asked.page, total, size);
    const { entries } = await context.history({ filters, until, skip: (page - 1) * size, take: size });
    return { items: entries, total, page, size };
  },
);

export const revision = view('overseers', z.object({ revision: z.int32() }), (context, asked) =>
  entryOf(context, asked.revision),
);
