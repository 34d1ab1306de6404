import { CircleAlert, CircleCheck, CircleDashed, CircleHelp, Clock, Server, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { Nothing } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { TargetStatus } from '@/lib/model/targets';
import type { TargetRow } from '@/lib/services/rollout/views';
import { ageText } from './age';

const STANDINGS: Record<TargetStatus, BadgeLook & { label: string }> = {
  new: { label: 'Not rolled out', icon: CircleDashed },
  current: { label: 'Up to date', tone: 'good', icon: CircleCheck },
  pending: { label: 'Changes pending', tone: 'warn', icon: Clock },
  overdue: { label: 'Overdue', tone: 'bad', icon: CircleAlert },
  unknown: { label: 'Not confirmed', tone: 'warn', icon: CircleHelp },
};

const BADGES = 'inline-flex flex-wrap items-center gap-1.5';

function Age({ children }: { children: ReactNode }): ReactNode {
  return <span className="text-xs font-normal text-muted">{children}</span>;
}

function Alarm({ children }: { children: ReactNode }): ReactNode {
  return (
    <Badge tone="bad" icon={CircleAlert}>
      {children}
    </Badge>
  );
}

export function StatusBadges({ of }: { of: TargetRow }): ReactNode {
  const { standing, failure, unreachable, revoking, checkedAt, now } = of;
  const { label, ...look } = STANDINGS[standing];
  return (
    <span className={BADGES}>
      <Badge {...look}>{label}</Badge>
      {failure && <Alarm>{revoking ? 'Removed access still works' : 'Rollout failed'}</Alarm>}
      {unreachable && <Alarm>Unreachable</Alarm>}
      {checkedAt !== undefined && (
        <Age>
          {unreachable ? 'last seen' : 'checked'} {ageText(checkedAt, now)}
        </Age>
      )}
    </span>
  );
}

function VerificationBadge({ of: { verified, verifyFailure, unreachable } }: { of: TargetRow }): ReactNode {
  if (!verified) return null;
  if (verified.errors > 0) {
    return (
      <Badge tone="bad" icon={TriangleAlert}>
        Drift: {verified.errorCauses ? count(verified.errorCauses, 'cause') : count(verified.errors, 'error')}
      </Badge>
    );
  }
  if (verifyFailure || verified.unchecked) return null;
  return verified.isOutdated || unreachable ? (
    <Badge icon={CircleHelp}>Verification out of date</Badge>
  ) : (
    <Badge tone="good" icon={CircleCheck}>
      No drift
    </Badge>
  );
}

export function VerifiedBadges({ of }: { of: TargetRow }): ReactNode {
  const { verified, verifyFailure, now } = of;
  const last = verifyFailure ?? verified;
  if (!last) return <Nothing>Never verified</Nothing>;
  const { unchecked = 0, warnings = 0 } = verified ?? {};
  return (
    <span className={BADGES}>
      {verifyFailure && <Alarm>Verification failed</Alarm>}
      <VerificationBadge of={of} />
      {unchecked > 0 && (
        <Badge tone="warn" icon={CircleHelp}>
          Partly verified
        </Badge>
      )}
      {warnings > 0 && !verified?.errors && <Badge tone="warn">{count(warnings, 'warning')}</Badge>}
      <Age>{ageText(last.at, now)}</Age>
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
