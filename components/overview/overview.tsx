'use client';

import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { WaitingCards } from '@/components/proposals/lists';
import { TargetTrouble } from '@/components/rollout/elsewhere';
import { count } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { Coverage, Errors, Expiring, Exposures, Recent } from './cards';
import { Figure } from './figure';
import { FirstSteps } from './first-steps';
import { Personal } from './personal';

function Governance(): ReactNode {
  const { viewer } = useConsole();
  const findings = useView('findingCounts', {}).data;
  return (
    <Loaded query={useView('totals', {})} framed>
      {({ users = 0, groups = 0, roles = 0, ...totals }) => (
        <>
          <div className="flex flex-wrap gap-4">
            <Figure
              screen="conflicts"
              label="Errors"
              value={findings?.error}
              alarming
              note={findings ? `and ${count(findings.warning, 'warning')}` : 'Looking…'}
            />
            <Figure
              screen="policies"
              label="Policies"
              value={totals.policies}
              note={`and ${count(totals.tags, 'tag')}`}
            />
            <Figure
              screen="catalog"
              label="Objects"
              value={totals.leaves}
              note={`in ${count(totals.catalogs, 'catalog')}`}
            />
            <Figure
              screen="people"
              label="People"
              value={users}
              note={`${count(groups, 'group')}, ${count(roles, 'role')}`}
            />
          </div>
          <TargetTrouble />
          <WaitingCards />
          {viewer.isOwner && <FirstSteps totals={{ users, groups, roles, ...totals }} />}
          {totals.leaves > 0 && (
            <div className="grid items-start gap-4 lg:grid-cols-2">
              <div className="space-y-4">
                <Errors />
                <Coverage />
              </div>
              <div className="space-y-4">
                <Expiring />
                <Exposures />
                {viewer.seesEveryone && <Recent />}
              </div>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function Managed(): ReactNode {
  return (
    <>
      <div className="pt-2">
        <h2 className="font-semibold">Where you manage grants</h2>
        <PartialNote />
      </div>
      <TargetTrouble />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Errors />
        <Exposures />
      </div>
    </>
  );
}

export function Overview(): ReactNode {
  const { metalake, viewer } = useConsole();
  return (
    <Screen title="Overview" lead={`What needs you in ${metalake}.`}>
      {viewer.partial ? <Personal /> : <Governance />}
      {viewer.partial && viewer.overseesAny && <Managed />}
    </Screen>
  );
}
