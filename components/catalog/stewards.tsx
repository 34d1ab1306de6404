import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { RowsCard, usePages } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { capital, lower } from '@/components/ui/format';
import type { Step } from '@/lib/engine';
import { ownerTypeLabel, privilegeLabel } from '@/lib/model/labels';
import { STEWARDSHIP_ACTIONS, type Action } from '@/lib/model/vocabulary';

export function ActionBadges({ actions }: { actions: readonly Action[] }): ReactNode {
  const words =
    actions.length === STEWARDSHIP_ACTIONS.length
      ? ['Every kind of change']
      : actions.map((action) => capital(privilegeLabel(action)));
  return words.map((word) => (
    <Badge key={word} tone="good">
      {word}
    </Badge>
  ));
}

function Why({ step }: { step: Step }): ReactNode {
  const { groups, role, owner } = step.route;
  const group = groups.at(-1);
  return (
    <span className="text-xs leading-5 text-muted">
      {step.kind === 'policy' && (
        <>
          by policy <NameLink to={{ kind: 'policy', name: step.policy }} bare />{' '}
        </>
      )}
      {step.kind === 'grant' && (
        <>
          by a grant on <Name>{step.on.name}</Name>{' '}
        </>
      )}
      {owner && (
        <>
          as {ownerTypeLabel(owner.type)} of the {lower(owner.of.type)} <Name>{owner.of.name}</Name>{' '}
        </>
      )}
      {role !== undefined && (
        <>
          to role <NameLink to={{ kind: 'role', name: role }} bare />{' '}
        </>
      )}
      {group !== undefined && (
        <>
          through group <NameLink to={{ kind: 'group', name: group }} bare />
        </>
      )}
    </span>
  );
}

export function Stewards({ object }: { object: string }): ReactNode {
  const { viewer } = useConsole();
  const query = usePages('stewards', { object });
  const partial = query.data?.partial;
  return (
    <RowsCard
      title="Who may change it"
      hint={partial && 'Only your own rights. To see other people’s, you need permission to manage access here.'}
      query={query}
      empty={partial ? 'You may not tag, describe or otherwise change it.' : 'Nobody.'}
    >
      {({ user, by }) => (
        <li key={user} aria-label={user} className="flex flex-wrap gap-x-3 px-4 py-2">
          <span className="flex w-48 items-start gap-1.5">
            <NameLink to={{ kind: 'user', name: user }} />
            {user === viewer.name && <Badge tone="accent">You</Badge>}
          </span>
          <div className="min-w-0 flex-1 basis-64 space-y-1">
            {by.map(({ actions, step }, at) => (
              <p key={at} className="flex flex-wrap items-center gap-1">
                <ActionBadges actions={actions} /> <Why step={step} />
              </p>
            ))}
          </div>
        </li>
      )}
    </RowsCard>
  );
}
