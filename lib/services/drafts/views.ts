import { z } from 'zod';
import { changesDraft } from '../../changes/draft';
import { itsName, listParams, pageNumber, paged, searched } from '../paging';
import { view } from '../view';
import { listDrafts } from '.';

export const drafts = view('members', z.object(listParams), async ({ requester }, asked) =>
  searched(await listDrafts(requester), itsName, asked, 20),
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
  // Those that need mending come first, so that no page hides them.
  rows.sort((a, b) => Number(b.stale !== undefined) - Number(a.stale !== undefined));
  return {
    name,
    author,
    appliedAs,
    mayChange: changesDraft(context.rights, opened),
    stale: stale.size,
    steps: paged(rows, page, 10),
  };
});
