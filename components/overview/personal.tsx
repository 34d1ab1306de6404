'use client';

import type { ReactNode } from 'react';
import { ListCard, Row, Rows } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { useListing, useView } from '@/components/console/use-view';
import { Until } from '@/components/mine/my-access';
import { OwnedAs } from '@/components/mine/my-ownerships';
import { WaitingCards } from '@/components/proposals/lists';
import { number } from '@/components/ui/format';
import { Figure } from './figure';

/** The Overview of someone who does not govern the whole metalake. */
export function Personal(): ReactNode {
  const [endingList, ownedList] = [useListing(), useListing()];
  const access = useView('myAccess', { list: 'ending', size: 5, page: endingList.params.page });
  const owned = useView('myOwnerships', { size: 5, page: ownedList.params.page });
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
        <ListCard
          title="Your access that ends"
          unsearched
          query={{ ...access, data: access.data?.rows }}
          listing={endingList}
          empty="None of your access has an end date."
        >
          {(rows) => (
            <Rows>
              {rows.map(({ ref, until }) => (
                <Row key={ref.name}>
                  <span className="flex min-w-0 flex-1">
                    <NameLink to={ref} />
                  </span>
                  {until !== undefined && <Until at={until} />}
                </Row>
              ))}
            </Rows>
          )}
        </ListCard>
        <ListCard title="What you own" unsearched query={owned} listing={ownedList} empty="Nothing.">
          {(rows) => (
            <Rows>
              {rows.map((row, at) => (
                <Row key={at}>
                  <span className="flex min-w-0 flex-1">
                    <NameLink to={row.ref} />
                  </span>
                  <OwnedAs ownership={row} />
                </Row>
              ))}
            </Rows>
          )}
        </ListCard>
      </div>
    </>
  );
}
