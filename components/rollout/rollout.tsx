'use client';

import { Plus, Rocket } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { TableCard, useUrlList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Opens } from '@/components/form/opens';
import { Nothing } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { ENGINES } from '@/lib/model/engines';
import { LinkDialog } from './link-dialog';
import { behindText, StatusBadges, TargetLink, VerifiedBadges } from './status';
import { TargetScreen } from './target-screen';

function Targets(): ReactNode {
  const { viewer } = useConsole();
  const query = useUrlList('targets', {}, { ages: true });
  const link = viewer.isAdministrator && (
    <Opens label="Link a target" icon={Plus} look="primary">
      <LinkDialog />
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
      <TableCard
        title="Targets"
        query={query}
        empty={empty}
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
