import type { ReactNode } from 'react';
import { Name } from '@/components/console/name-link';
import { TONES } from '@/components/ui/badge';
import { capital, moment } from '@/components/ui/format';
import type { ProposalRow } from '@/lib/services/proposals/row';
import { STAGE_LOOKS } from './status';

/** Every decision on a proposal, the oldest first. */
export function Decisions({ of }: { of: ProposalRow['decisions'] }): ReactNode {
  return (
    <ol aria-label="Decisions" className="w-full space-y-2">
      {of.map(({ decision, by, at, comment, lapsed }, index) => {
        const { icon: Icon, tone } = STAGE_LOOKS[lapsed ? 'lapsed' : decision];
        return (
          <li key={index} className="flex gap-2">
            <span className={`grid size-5 shrink-0 place-items-center rounded-full ${TONES[tone]}`}>
              <Icon className="size-3" />
            </span>
            <div className="min-w-0 wrap-anywhere">
              <p>
                {capital(decision)} by <Name>{by}</Name>
                {at !== undefined && <span className="text-muted"> · {moment(at)}</span>}
              </p>
              {comment && <p className="whitespace-pre-line text-muted">{comment}</p>}
              {lapsed && (
                <p className="text-xs text-warn">It stopped counting when they lost the right to approve this.</p>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
