import { Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Name } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { count, number, people } from '@/components/ui/format';
import { grantLabel } from '@/lib/model/labels';
import type { FindingRow, ShiftRow } from '@/lib/services/findings/views';

export const SEVERITY_LOOKS = {
  error: { tone: 'bad', icon: OctagonAlert, colour: 'text-bad' },
  warning: { tone: 'warn', icon: TriangleAlert, colour: 'text-warn' },
  info: { tone: 'neutral', icon: Info, colour: 'text-muted' },
} as const;

const nounOf = (kind: FindingRow['kind']): string => (kind === 'RESTRICTED_SOURCE' ? 'view' : 'object');

const NAMED_RULES = 3;

function RuleNames({ names }: { names: readonly string[] }): ReactNode {
  return (
    <>
      <Name>{names.slice(0, NAMED_RULES).join(' + ')}</Name>
      {names.length > NAMED_RULES && ` and ${number(names.length - NAMED_RULES)} more`}
    </>
  );
}

export function FindingLine({ finding }: { finding: FindingRow & Partial<ShiftRow> }): ReactNode {
  const { kind, severity, policies, grants, users, objects, shift, joining, leaving } = finding;
  const { icon: Icon, colour, tone } = SEVERITY_LOOKS[severity];
  const rules = [...policies, ...grants.map(grantLabel)];
  return (
    <span className="flex min-w-0 flex-1 gap-2 text-ink">
      <Icon aria-label={severity} className={`mt-[3px] size-3.5 shrink-0 ${colour}`} />
      <span className="min-w-0 flex-1">
        <span className="flex flex-wrap items-center justify-between gap-x-2 font-medium">
          {finding.title}
          {shift && <Badge tone={shift === 'Goes' || shift === 'Shrinks' ? 'good' : tone}>{shift}</Badge>}
        </span>
        <span className="block text-xs text-muted">
          <RuleNames names={rules} />
        </span>
        {(joining ?? leaving) && (
          <span className="block text-xs text-muted">
            {joining ? 'Joining' : 'Leaving'}: <RuleNames names={joining ?? leaving ?? []} />
          </span>
        )}
        {objects > 0 && (
          <span className="block text-xs text-faint">
            {shift ? `${people(users)} · ${count(objects, nounOf(kind))}` : finding.effect}
          </span>
        )}
      </span>
    </span>
  );
}

export const shiftRow = (row: ShiftRow): ReactNode => (
  <li key={`${row.shift} ${row.key}`} className="px-4 py-2">
    <FindingLine finding={row} />
  </li>
);
