'use client';

import { Plus, Rocket } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { ListCard } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { useUrlListing } from '@/components/console/use-url';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Nothing } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { Table } from '@/components/ui/table';
import { ENGINES } from '@/lib/model/engines';
import { LinkDialog } from './link-dialog';
import { behindText, StatusBadges, TargetLink, VerifiedBadges } from './status';
import { TargetScreen } from './target-screen';

function Targets(): ReactNode {
  const { viewer } = useConsole();
  const listing = useUrlListing();
  const query = useView('targets', listing.params, { ages: true });
  const link = viewer.isAdministrator && (
    <Opens label="Link a target" icon={Plus} look="primary">
      {(close) => <LinkDialog onClose={close} />}
    </Opens>
  );
  const empty = (
    <Empty
      icon={Rocket}
      title={
        viewer.seesEveryone || viewer.isAdministrator
          ? 'No engine enforces these policies yet'
          : 'There is no target that you may see'
      }
    >
      {viewer.isAdministrator ? 'Link' : 'The server’s administrator can link'} a catalog to a PostgreSQL database or a
      Trino catalog. Nothing changes there until you have read the SQL or the rules, and rolled them out.
    </Empty>
  );
  return (
    <Screen
      title="Rollout"
      lead="Which engines enforce the policies, and whether they do what the simulator says."
      actions={link}
    >
      <ListCard title="Targets" query={query} listing={listing} empty={empty}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              { head: 'Target', className: 'min-w-32 font-medium', cell: ({ name }) => <TargetLink name={name} /> },
              {
                head: 'Catalog',
                className: 'min-w-28',
                cell: ({ catalog }) => <NameLink to={{ kind: 'object', type: 'CATALOG', name: catalog }} />,
              },
              { head: 'Engine', cell: ({ kind, automatic }) => ENGINES[kind].name + (automatic ? ', automatic' : '') },
              {
                head: 'Revision',
                cell: (row) =>
                  row.rolledOut ? (
                    <>
                      {number(row.rolledOut.revision)} <span className="text-muted">· {behindText(row)}</span>
                    </>
                  ) : (
                    <Nothing />
                  ),
              },
              { head: 'State', cell: (row) => <StatusBadges of={row} /> },
              { head: 'Last verification', cell: (row) => <VerifiedBadges of={row} /> },
            ]}
          />
        )}
      </ListCard>
    </Screen>
  );
}

/** An engine follows the live state, whatever draft is open. */
export function Rollout(): ReactNode {
  const name = useSearchParams().get('target');
  return (
    <LensContext value={LIVE}>{name === null ? <Targets /> : <TargetScreen key={name} name={name} />}</LensContext>
  );
}
