import type { ReactNode } from 'react';
import { NameLink } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { capital } from '@/components/ui/format';
import type { Drift, Report, Displayed } from '@/lib/model/targets';

type ReportRow = Displayed<Report> & Partial<Pick<Drift, 'severity'>>;

export function reportRow({ severity, isFault, object, message, who }: ReportRow, at: number): ReactNode {
  return (
    <li key={at} className="flex items-start gap-3 px-4 py-2">
      {(severity || isFault) && (
        <span className="flex w-16 shrink-0">
          <Badge tone={severity === 'warning' ? 'warn' : 'bad'}>{capital(severity ?? 'failed')}</Badge>
        </span>
      )}
      <div className="min-w-0 space-y-0.5 wrap-anywhere">
        {object !== undefined && <NameLink to={{ kind: 'object', type: 'TABLE', name: object }} />}
        <p>{message}</p>
        {who && <p className="text-xs text-muted">{who}</p>}
      </div>
    </li>
  );
}
