import { z } from 'zod';
import { keysFor } from '../../changes/touched';
import { BROKE_A_CHECK, channelOf, type HistoryEntry, type HistoryQuery } from '../../model/history';
import type { State } from '../../model/state';
import { spokenTime } from '../../model/time';
import { filtered, listParams, mapPage, type Page, pageSize, pageWithin } from '../paging';
import type { Requester } from '../requester';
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

const textOf = ({ revision, title, broken, actor, approver, route, at }: HistoryEntry): string =>
  [
    revision,
    title,
    broken.length > 0 ? BROKE_A_CHECK : '',
    actor,
    approver && `approved by ${approver}`,
    channelOf(route),
    spokenTime(at),
  ].join(' ');

type Searchable = readonly { readonly entry: HistoryEntry; readonly text: string }[];

/** How many entries one statement reads, so that a long history holds up no other caller. */
const BATCH = 2_000;

async function readAll({ store, live }: Requester, query: Omit<HistoryQuery, 'take'>): Promise<Searchable> {
  const all: Searchable[number][] = [];
  for (let revision = live.revision; ;) {
    const { entries } = await store.history.entries({ ...live, revision }, { ...query, take: BATCH });
    for (const entry of entries) all.push({ entry, text: textOf(entry) });
    const last = entries[BATCH - 1];
    if (!last) return all;
    revision = last.revision - 1;
  }
}

/** The latest list that was searched at a revision, which is kept while someone types. */
const searched = new WeakMap<State, { readonly key: string; readonly all: Searchable }>();

/** Some of a row's words are stored nowhere, so the database cannot do the search. */
async function searchable(requester: Requester, query: Omit<HistoryQuery, 'take'>): Promise<Searchable> {
  const [{ state }, key] = [requester.live, JSON.stringify(query)];
  const known = searched.get(state);
  if (known?.key === key) return known.all;
  const all = await readAll(requester, query);
  searched.set(state, { key, all });
  return all;
}

export const history = view(
  'overseers',
  z.object({
    user: name,
    object: name,
    tag: name,
    policy: name,
    until: z.number().optional(),
    size: pageSize(20),
    ...listParams,
  }),
  async ({ requester }, { size, until, ...asked }): Promise<Page<HistoryEntry>> => {
    const { store, live } = requester;
    const query = { filters: filtersFor(live.state, asked), until };
    if (asked.q) {
      const found = filtered(await searchable(requester, query), ({ text }) => text, asked, size);
      return mapPage(found, ({ entry }) => entry);
    }
    const { total } = await store.history.entries(live, { ...query, take: 0 });
    const page = pageWithin(asked.page, total, size);
    const { entries } = await store.history.entries(live, { ...query, skip: (page - 1) * size, take: size });
    return { items: entries, total, page, size };
  },
);

export const revision = view('overseers', z.object({ revision: z.int32() }), ({ requester }, asked) =>
  requester.entryAt(asked.revision),
);
