import { z } from 'zod';
import { changesDraft } from '../../changes/draft';
import { changesNothing } from '../../changes/edits';
import { counted } from '../../model/values';
import { spokenTime } from '../../model/time';
import type { ListedDraft } from '../../store/drafts';
import { filtered, listParams, mapPage, pageNumber, paged } from '../paging';
import { view } from '../view';
import { listDrafts } from '.';

const textOf = ({ name, author, steps, updatedAt, proposal }: ListedDraft): string =>
  [name, author, counted(steps, 'step'), spokenTime(updatedAt), proposal ? 'Waiting for approval' : ''].join(' ');

export const drafts = view('members', z.object(listParams), async ({ requester, rights }, asked) =>
  mapPage(filtered(await listDrafts(requester), textOf, asked, 20), (draft) => ({
    ...draft,
    mayChange: changesDraft(rights, draft),
  })),
);

export const draft = view('members', z.object({ id: z.int32(), page: pageNumber }), async (context, { id, page }) => {
  const opened = await context.draft(id);
  const { name, author, appliedAs, steps, stale } = opened;
  const rows = steps.map(({ id, author, message }, at) => ({
    id,
    number: at + 1,
    author,
    message,
    stale: stale.get(id),
  }));
  // Those that need fixing come first, so that no page hides them.
  rows.sort((a, b) => Number(b.stale !== undefined) - Number(a.stale !== undefined));
  return {
    name,
    author,
    appliedAs,
    mayChange: changesDraft(context.rights, opened),
    proposal: (await listDrafts(context.requester)).find((each) => each.id === id)?.proposal,
    changesNothing: changesNothing(context.live, opened.state),
    stale: stale.size,
    steps: paged(rows, page, 10),
  };
});
