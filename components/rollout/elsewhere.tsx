/** What other screens say of targets. */
import type { ReactNode } from 'react';
import { RowsCard, usePages } from '@/components/console/lists';
import { useView } from '@/components/console/use-view';
import { count, moment } from '@/components/ui/format';
import type { PlanSource } from '@/lib/services/plans/source';
import type { TargetRow } from '@/lib/services/rollout/views';
import { StatusBadges, TargetLink, VerifiedBadges } from './status';

function troubleText({ failure, unreachable, standing, verified, verifyFailure }: TargetRow): string {
  const problem = failure ?? unreachable ?? verifyFailure;
  if (problem) return problem.message;
  if (standing === 'overdue') return 'A policy has started or run out, and the engine does not know yet.';
  const { at = 0, errors = 0, unchecked = 0 } = verified ?? {};
  if (errors === 0) return `On ${moment(at)}, ${count(unchecked, 'decision')} could not be tried.`;
  return `On ${moment(at)} its users’ access was not what the simulator gives.`;
}

export function TargetTrouble(): ReactNode {
  const query = usePages('targetTrouble', {}, { ages: true });
  return (
    <RowsCard
      title="Drift and failed rollouts"
      hint="These engines may not be doing what the simulator says."
      query={query}
      onlyIfAny
    >
      {(row) => (
        <li key={row.name} className="space-y-0.5 px-4 py-2.5">
          <div className="flex flex-wrap items-center gap-2 font-medium">
            <TargetLink name={row.name} />
            {row.standing !== 'current' && <StatusBadges of={row} />}
            {Boolean(row.verifyFailure || row.verified?.errors || row.verified?.unchecked) && (
              <VerifiedBadges of={row} />
            )}
          </div>
          <p className="wrap-anywhere text-muted">{troubleText(row)}</p>
        </li>
      )}
    </RowsCard>
  );
}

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
