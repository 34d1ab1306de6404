import { inBatches } from '../../changes/slices';
import { isPartial } from '../../changes/visibility';
import type { Focus } from '../../engine';
import { parseTime } from '../../model/time';
import { reviewFile, type ReviewHead } from '../../reports/access/files';
import { reviewRows } from '../../reports/access/rows';
import type { Actor } from '../../store';
import { contextFor } from '../console/context';
import { visibleDiscrepancies } from '../rollout/visible-discrepancies';
import { visibleReaders } from './review';

/** As much of the access review as the actor may see, as a file that is made as it is read. */
export async function exportReview(
  actor: Actor,
  metalake: string,
  { format, revision, at: asked, ...focus }: Focus & { format: 'csv' | 'xlsx'; revision?: number; at?: string },
): Promise<{ head: ReviewHead; body: ReturnType<typeof reviewFile> }> {
  const context = await contextFor(actor, metalake, undefined, { revision });
  const latest = context.requester.live.revision;
  const at = asked === undefined ? context.now : Number(parseTime(asked));
  const leaves = visibleReaders(context, at, focus);
  const isLive = asked === undefined && (revision ?? latest) === latest;
  const discrepancies = isLive ? await visibleDiscrepancies(context, focus) : undefined;
  const rows = reviewRows(context.state, at, leaves, discrepancies);
  const head: ReviewHead = {
    ...{ at, focus, discrepancies },
    metalake: context.live.name,
    revision: revision ?? latest,
    partial: isPartial(context.rights),
    madeAt: Date.now(),
    madeBy: context.viewer.name,
  };
  const what = `${head.partial ? 'Part of the access review' : 'The access review'} of revision ${head.revision}`;
  await context.requester.recordExport(
    `${what}, as ${format.toUpperCase()}: ${JSON.stringify({ ...focus, at: asked })}`,
  );
  return { head, body: reviewFile(head, format, inBatches(rows)) };
}
