import { Grid3x3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Paged, useList } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { AccessTable } from '@/components/simulator/access-table';
import { ExplanationDrawer } from '@/components/simulator/explanation';
import { useSimulation } from '@/components/simulator/use-simulation';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import type { Status } from '@/lib/services/access/status';

const LISTS = {
  readable: { label: 'Can read', statuses: ['allowed', 'limited'], empty: 'They can read nothing.' },
  limited: { label: 'Masked or filtered', statuses: ['limited'], empty: 'Nothing is masked or filtered for them.' },
  refused: { label: 'Blocked', statuses: ['conflict', 'denied'], empty: 'No deny or conflict blocks them.' },
} satisfies Record<string, { label: string; statuses: Status[]; empty: string }>;

type ListName = keyof typeof LISTS;

/** What one user can read and why, as far as the viewer may see. */
export function AccessCard({ user }: { user: string }): ReactNode {
  const { viewer, pathTo } = useConsole();
  const { explain } = useSimulation();
  const [shown, show] = useState<ListName>('readable');
  const isSelf = user === viewer.name;
  const isVisible = isSelf || viewer.overseesAny;
  const query = useList('personAccess', isVisible ? { user, statuses: LISTS[shown].statuses, size: 5 } : undefined);
  if (!isVisible) return null;
  return (
    <Card
      title="Access"
      hint={viewer.partial && !isSelf ? 'Only on the objects whose access you manage.' : undefined}
      actions={
        <ButtonLink small icon={Grid3x3} href={pathTo('simulator', { view: 'person', user })}>
          Open in the Simulator
        </ButtonLink>
      }
    >
      <Loaded query={query}>
        {({ counts, rows }) => (
          <>
            <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
              <Segmented
                label="Outcome"
                value={shown}
                onChange={(next) => {
                  show(next);
                  query.turn(1);
                }}
                options={(Object.keys(LISTS) as ListName[]).map((value) => ({
                  value,
                  label: LISTS[value].label,
                  count: LISTS[value].statuses.reduce((sum, status) => sum + counts[status], 0),
                }))}
              />
              <SearchBox label="Search objects" className="w-40" of={query} />
            </div>
            <Paged page={rows} listing={query} empty={LISTS[shown].empty}>
              {(items) => <AccessTable rows={items} head="Object" onExplain={(object) => explain(user, object)} />}
            </Paged>
          </>
        )}
      </Loaded>
      <ExplanationDrawer />
    </Card>
  );
}
