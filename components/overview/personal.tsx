import type { ReactNode } from 'react';
import { Row, RowsCard, usePages } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Until } from '@/components/mine/my-access';
import { OwnedAs } from '@/components/mine/my-ownerships';
import { WaitingCards } from '@/components/proposals/lists';
import { number } from '@/components/ui/format';
import { Figure } from './figure';

/** The Overview of someone who does not govern the whole metalake. */
export function Personal(): ReactNode {
  const access = usePages('myAccess', { list: 'ending', size: 5 });
  const owned = usePages('myOwnerships', { size: 5 });
  const counts = access.data?.counts;
  return (
    <>
      <div className="flex flex-wrap gap-4">
        <Figure
          screen="access"
          label="You can read"
          value={counts?.readable}
          note={counts ? `${number(counts.limited)} masked or filtered` : 'Looking…'}
        />
        <Figure
          screen="access"
          query={{ list: 'closed' }}
          label="You cannot read"
          value={counts?.closed}
          note="See why, or ask for it"
        />
        <Figure screen="owned" label="You own" value={owned.data?.total} note="Counting objects and collections" />
      </div>
      <WaitingCards />
      <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
        <RowsCard
          title="Your access that ends"
          query={{ ...access, data: access.data?.rows }}
          empty="None of your access has an end date."
        >
          {({ ref, until }) => (
            <Row key={ref.name}>
              <span className="flex min-w-0 flex-1">
                <NameLink to={ref} />
              </span>
              {until !== undefined && <Until at={until} />}
            </Row>
          )}
        </RowsCard>
        <RowsCard title="What you own" query={owned} empty="Nothing.">
          {(row, at) => (
            <Row key={at}>
              <span className="flex min-w-0 flex-1">
                <NameLink to={row.ref} />
              </span>
              <OwnedAs ownership={row} />
            </Row>
          )}
        </RowsCard>
      </div>
    </>
  );
}
