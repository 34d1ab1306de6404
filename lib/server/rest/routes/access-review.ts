import { z } from 'zod';
import { inBatches } from '../../../changes/slices';
import { isPartial } from '../../../changes/visibility';
import { time } from '../../../model/definitions/fields';
import { formatTime, parseTime } from '../../../model/time';
import { REVIEW_TYPES, reviewFile, reviewName, type ReviewHead } from '../../../reports/access/files';
import { reviewRows } from '../../../reports/access/rows';
import { getStore } from '../../../store';
import { FOCUS, visibleReaders } from '../../../services/access/review';
import { visibleDiscrepancies } from '../../../services/rollout/visible-discrepancies';
import { attachment } from '../../attachment';
import { contextFor } from '../../../services/console/context';
import { wholeNumber } from '../../request';
import { METALAKE, read } from '../route';

export const ACCESS_REVIEW_ROUTES = [
  read(
    {
      method: 'GET',
      path: `${METALAKE}/access/review`,
      summary: 'Download who can read what, and why',
      description:
        'A row for each person and leaf, streamed. Without VIEW_ACCESS it holds the objects on which the caller has ' +
        'MANAGE_GRANTS, and their own access. The headers Tagwarden-Revision, Tagwarden-As-Of and Tagwarden-Partial say what it is for. ' +
        'Known drift and waiting rollouts come first, and Tagwarden-Discrepancies counts them.',
      query: {
        format: z.enum(['csv', 'xlsx']).optional().describe('By default csv.'),
        ...FOCUS,
        revision: wholeNumber.optional().describe('By default the latest. It takes VIEW_ACCESS.'),
        at: time.optional().describe('By default now, or the moment at which "revision" was made.'),
      },
      reply: z.string(),
      gives: Object.values(REVIEW_TYPES),
    },
    async ({ actor, params, query: { format = 'csv', revision, at: asked, ...focus } }, { metalakeId }) => {
      const context = await contextFor(actor, params.metalake, undefined, { revision });
      const at = asked === undefined ? context.now : Number(parseTime(asked));
      const leaves = visibleReaders(context, at, focus);
      const isLive = asked === undefined && (revision ?? context.revision) === context.revision;
      const discrepancies = isLive ? await visibleDiscrepancies(context, focus) : undefined;
      const rows = reviewRows(context.state, at, leaves, discrepancies);
      const head: ReviewHead = {
        metalake: context.live.name,
        revision: revision ?? context.revision,
        at,
        focus,
        partial: isPartial(context.rights),
        madeAt: Date.now(),
        madeBy: context.viewer.name,
        discrepancies,
      };
      const what = head.partial ? 'Part of the access review' : 'The access review';
      const detail = `${what} of revision ${head.revision}, as ${format.toUpperCase()}: ${JSON.stringify({ ...focus, at: asked })}`;
      await (await getStore()).securityLog.record({ kind: 'EXPORTED', metalakeId, actor, detail });
      const type = REVIEW_TYPES[format] + (format === 'csv' ? '; charset=utf-8' : '');
      return attachment(`${reviewName(head)}.${format}`, type, reviewFile(head, format, inBatches(rows)), {
        'Tagwarden-Revision': String(head.revision),
        'Tagwarden-As-Of': formatTime(at),
        'Tagwarden-Partial': String(head.partial),
        ...(discrepancies && { 'Tagwarden-Discrepancies': String(discrepancies.length) }),
      });
    },
  ),
];
