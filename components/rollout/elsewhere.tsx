'use client';

/** What other screens say of targets. */
import type { ReactNode } from 'react';
import { ListCard, Rows } from '@/components/console/lists';
import { useListing, useView } from '@/components/console/use-view';
import { moment } from '@/components/ui/format';
import type { PlanSource } from '@/lib/views/plan/source';
import type { TargetRow } from '@/lib/views/targets';
import { StandingBadges, TargetLink, VerifiedBadges } from './status';

function troubleText({ failure, standing, verified }: TargetRow): string {
  if (failure) return failure.message;
  if (standing === 'overdue') return 'A policy has started or run out, and the engine does not know yet.';
  return `On ${moment(verified?.at ?? 0)} its users’ access was not what the simulator gives.`;
}

/** Shown only while there is some. */
export function TargetTrouble(): ReactNode {
  const listing = useListing();
  const query = useView('targetTrouble', { page: listing.params.page });
  if (!query.data?.total) return null;
  return (
    <ListCard
      title="Drift and failed rollouts"
      hint="These engines may not be doing what the simulator says."
      unsearched
      query={query}
      listing={listing}
      empty=""
    >
      {(rows) => (
        <Rows>
          {rows.map((row) => (
            <li key={row.name} className="space-y-0.5 px-4 py-2.5">
              <div className="flex flex-wrap items-center gap-2 font-medium">
                <TargetLink name={row.name} />
                {(row.failure || row.standing !== 'current') && <StandingBadges of={row} />}
                {Boolean(row.verified?.errors) && <VerifiedBadges of={row} />}
              </div>
              <p className="wrap-anywhere text-muted">{troubleText(row)}</p>
            </li>
          ))}
        </Rows>
      )}
    </ListCard>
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
