/** What other screens say of targets. */
import type { ReactNode } from 'react';
import { useView } from '@/components/console/use-view';
import type { PlanSource } from '@/lib/services/plans/source';
import { TargetLink } from './status';

export function TouchedTargets({ source }: { source: PlanSource }): ReactNode {
  const names = useView('planTargets', { source }).data ?? [];
  if (names.length === 0) return null;
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <span className="text-muted">Touches the {names.length === 1 ? 'target' : 'targets'}</span>{' '}
      {names.map((name) => (
        <TargetLink key={name} name={name} />
      ))}
    </p>
  );
}
