import { Ban, Braces, Check, EyeOff, Filter } from 'lucide-react';
import type { ReactNode } from 'react';
import { NameLink } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { capital } from '@/components/ui/format';
import type { PolicyDef } from '@/lib/model/definitions';
import { STATUS_WORDS } from '@/lib/model/labels';
import type { PolicyRow } from '@/lib/services/catalog/policies';
import { kindOf } from './draft';
import { Sentence } from './sentence';

export const POLICY_KINDS = {
  ALLOW: { tone: 'good', icon: Check, label: 'Allow' },
  DENY: { tone: 'bad', icon: Ban, label: 'Deny' },
  FILTER: { tone: 'warn', icon: Filter, label: 'Row filter' },
  MASK: { tone: 'warn', icon: EyeOff, label: 'Mask' },
  CUSTOM: { tone: 'neutral', icon: Braces, label: 'Custom' },
} as const;

export function PolicyKindBadge({ policy }: { policy: PolicyDef }): ReactNode {
  const { label, ...look } = POLICY_KINDS[kindOf(policy)];
  return <Badge {...look}>{label}</Badge>;
}

/** A policy's kind, name and state, over its sentence. */
export function PolicySummary({ definition, status, onColumns, rows }: PolicyRow): ReactNode {
  return (
    <div className="min-w-0 flex-1">
      <div className="flex flex-wrap items-center gap-x-2 font-medium">
        <PolicyKindBadge policy={definition} />
        <NameLink to={{ kind: 'policy', name: definition.name }} />
        {status !== 'active' && (
          <Badge tone={status === 'disabled' ? 'neutral' : status === 'scheduled' ? 'accent' : 'warn'}>
            {capital(STATUS_WORDS[status])}
          </Badge>
        )}
      </div>
      <Sentence policy={definition} onColumns={onColumns} rows={rows} className="mt-0.5" />
    </div>
  );
}

export function PolicyLine(row: PolicyRow): ReactNode {
  return (
    <li className="flex px-4 py-2.5">
      <PolicySummary {...row} />
    </li>
  );
}
