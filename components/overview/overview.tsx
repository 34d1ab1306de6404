'use client';

import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { Screen } from '@/components/ui/screen';
import { Attention } from './attention';
import { ExposuresDialog } from './exposures';
import { FirstSteps } from './first-steps';
import { Coverage, Recent, Totals } from './governance';
import { Owned, OwnTotals } from './personal';
import { Trends } from './trends';

function Governance(): ReactNode {
  const { viewer } = useConsole();
  const totals = useView('totals', {}).data;
  const hasObjects = totals?.leaves !== 0;
  return (
    <>
      {hasObjects && <Totals of={totals} />}
      <div className="grid items-start gap-4 xl:has-[>:nth-child(2)]:grid-cols-[minmax(0,1fr)_20rem] 2xl:has-[>:nth-child(2)]:grid-cols-[minmax(0,1fr)_26rem]">
        <div className="min-w-0 space-y-4">
          {viewer.isOwner && <FirstSteps isEmpty={!hasObjects} />}
          <Attention />
        </div>
        {hasObjects && (
          <div className="grid min-w-0 grid-cols-2 items-start gap-4 xl:grid-cols-1">
            {viewer.seesEveryone && (
              <div className="col-span-full">
                <Trends />
              </div>
            )}
            <Coverage />
            {viewer.seesEveryone && <Recent />}
          </div>
        )}
      </div>
    </>
  );
}

function Personal(): ReactNode {
  const { viewer } = useConsole();
  return (
    <>
      <OwnTotals />
      {viewer.overseesAny && <PartialNote />}
      <Attention />
      <Owned />
    </>
  );
}

export function Overview(): ReactNode {
  const { metalake, viewer } = useConsole();
  return (
    <Screen title="Overview" lead={`What needs you in ${metalake}.`}>
      {viewer.partial ? <Personal /> : <Governance />}
      <ExposuresDialog />
    </Screen>
  );
}
