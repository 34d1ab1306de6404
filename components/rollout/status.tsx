'use client';

import { CircleAlert, CircleCheck, CircleDashed, Clock, Server, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { Nothing } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { Standing } from '@/lib/model/targets';
import type { TargetRow } from '@/lib/views/targets';

const STANDINGS: Record<Standing, BadgeLook & { label: string }> = {
  new: { label: 'Not rolled out', icon: CircleDashed },
  current: { label: 'Up to date', tone: 'good', icon: CircleCheck },
  pending: { label: 'Changes pending', tone: 'warn', icon: Clock },
  overdue: { label: 'Overdue', tone: 'bad', icon: CircleAlert },
};

export function StandingBadges({ of }: { of: TargetRow }): ReactNode {
  const { label, ...look } = STANDINGS[of.standing];
  return (
    <span className="inline-flex flex-wrap gap-1.5">
      <Badge {...look}>{label}</Badge>
      {of.failure && (
        <Badge tone="bad" icon={CircleAlert}>
          Rollout failed
        </Badge>
      )}
    </span>
  );
}

export function VerifiedBadges({ of: { verified } }: { of: TargetRow }): ReactNode {
  if (!verified) return <Nothing>Never verified</Nothing>;
  return (
    <span className="inline-flex flex-wrap gap-1.5">
      {verified.errors > 0 ? (
        <Badge tone="bad" icon={TriangleAlert}>
          Drift: {count(verified.errors, 'error')}
        </Badge>
      ) : (
        <Badge tone="good" icon={CircleCheck}>
          No drift
        </Badge>
      )}
      {verified.warnings > 0 && <Badge tone="warn">{count(verified.warnings, 'warning')}</Badge>}
    </span>
  );
}

export function behindText({ behind = 0, standing }: TargetRow): string {
  if (behind === 0) return 'the latest';
  return `${count(behind, 'revision')} behind${standing === 'current' ? ', with no effect on it' : ''}`;
}

export function TargetLink({ name }: { name: string }): ReactNode {
  return (
    <Link
      href={useConsole().pathTo('rollout', { target: name })}
      className="inline-flex max-w-full items-start gap-1.5 align-top decoration-line-strong underline-offset-3 hover:text-accent hover:underline"
    >
      <Server aria-hidden className="mt-[3px] size-3.5 shrink-0 text-faint" />
      <Name>{name}</Name>
    </Link>
  );
}
