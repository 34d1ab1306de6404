/** The parts of the Overview for someone who does not see the whole metalake. */
import type { ReactNode } from 'react';
import { Row, RowsCard, usePages } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { OwnedAs } from '@/components/mine/my-ownerships';
import { useInbox } from '@/components/proposals/use-inbox';
import { number } from '@/components/ui/format';
import { Figure, Figures } from './figures';

export function OwnTotals(): ReactNode {
  const counts = useView('myAccess', { list: 'readable', size: 1 }).data?.counts;
  return (
    <Figures>
      <Figure
        screen="access"
        label="Objects you can read"
        value={counts?.readable}
        note={counts && `${number(counts.limited)} masked or filtered`}
      />
      <Figure
        screen="access"
        query={{ list: 'closed' }}
        label="Objects you cannot read"
        value={counts?.closed}
        note="See why, or ask for access"
      />
      <Figure
        screen="changes"
        query={{ tab: 'proposals' }}
        label="Your open requests"
        value={useInbox()?.waiting}
        note="For access, or for a change"
      />
    </Figures>
  );
}

export function Owned(): ReactNode {
  return (
    <RowsCard title="What you own" query={usePages('myOwnerships', { size: 5 })} onlyIfAny>
      {(row, at) => (
        <Row key={at}>
          <span className="flex min-w-0 flex-1">
            <NameLink to={row.ref} />
          </span>
          <OwnedAs ownership={row} />
        </Row>
      )}
    </RowsCard>
  );
}
