'use client';

import { Plus, Rocket } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { TableCard, useUrlList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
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
  const entered = useView('connections', viewer.isAdministrator ? {} : undefined, { fresh: true }).data?.own ?? [];
  const link = viewer.isAdministrator && (
    <Opens label="Link a target" icon={Plus} look="primary">
      <LinkDialog entered={entered} />
    </Opens>
  );
  const empty = (
    <Empty
      icon={Rocket}
      title={
        viewer.seesEveryone || viewer.isAdministrator
          ? 'No database enforces these policies yet'
          : 'There is no target that you may see'
      }
    >
      {viewer.isAdministrator ? 'Choose “Link a target” to connect' : 'Ask the server’s administrator to link'} a
      catalog to the PostgreSQL database or Trino catalog that holds its tables. Nothing changes there until someone has
      read what would be run, and rolls it out.
    </Empty>
  );
  return (
    <Screen
      title="Rollout"
      lead={
        <>
          Policies take effect in a database once it is linked as a <Term of="target">target</Term> and{' '}
          <Term of="rollout">rolled out</Term>. Verifying it then finds any <Term of="drift">drift</Term>.
        </>
      }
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
            head: 'Revision rolled out',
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
