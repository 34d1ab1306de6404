import { Ban, Braces, Check, EyeOff, Filter } from 'lucide-react';
import type { ReactNode } from 'react';
import { NameLink } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { capital } from '@/components/ui/format';
import type { PolicyDef } from '@/lib/model/definitions';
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

/** A policy in a list: its kind, name and state, over its sentence. */
export function PolicyLine({ definition, status, children }: PolicyRow & { children?: ReactNode }): ReactNode {
  return (
    <li className="flex items-start gap-3 px-4 py-2.5">
      <span className="flex w-21 shrink-0">
        <PolicyKindBadge policy={definition} />
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-2 font-medium">
          <NameLink to={{ kind: 'policy', name: definition.name }} />
          {status !== 'active' && (
            <Badge tone={status === 'disabled' ? 'neutral' : status === 'scheduled' ? 'accent' : 'warn'}>
              {capital(status)}
            </Badge>
          )}
        </div>
        <Sentence policy={definition} />
      </div>
      {children}
    </li>
  );
}
