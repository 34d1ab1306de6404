import { z } from 'zod';
import { time } from '../../../model/definitions/fields';
import { formatTime } from '../../../model/time';
import { REVIEW_TYPES, reviewName } from '../../../reports/access/files';
import { exportReview } from '../../../services/access/export';
import { FOCUS } from '../../../services/access/review';
import { attachment } from '../../attachment';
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
    async ({ actor, params, query: { format = 'csv', ...asked } }) => {
      const { head, body } = await exportReview(actor, params.metalake, { format, ...asked });
      const type = REVIEW_TYPES[format] + (format === 'csv' ? '; charset=utf-8' : '');
      return attachment(`${reviewName(head)}.${format}`, type, body, {
        'Tagwarden-Revision': String(head.revision),
        'Tagwarden-As-Of': formatTime(head.at),
        'Tagwarden-Partial': String(head.partial),
        ...(head.discrepancies && { 'Tagwarden-Discrepancies': String(head.discrepancies.length) }),
      });
    },
  ),
];
