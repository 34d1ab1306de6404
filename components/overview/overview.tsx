'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Loaded, useView } from '@/components/console/use-view';
import { WaitingCards } from '@/components/proposals/lists';
import { count, number } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { Coverage, Errors, Expiring, Exposures, Recent } from './cards';
import { FirstSteps } from './first-steps';

interface FigureProps {
  readonly screen: string;
  readonly label: string;
  readonly value: number | undefined;
  readonly note: string;
  readonly alarming?: boolean;
}

function Figure({ screen, label, value, note, alarming }: FigureProps): ReactNode {
  return (
    <Link
      href={useConsole().pathTo(screen)}
      className="flex-1 basis-40 rounded-lg border bg-surface px-4 py-3 hover:border-line-strong"
    >
      <span className="block text-xs font-medium text-muted">{label}</span>
      <span
        className={`block text-2xl font-semibold tracking-tight tabular-nums ${alarming && value ? 'text-bad' : ''}`}
      >
        {value === undefined ? '…' : number(value)}
      </span>
      <span className="block text-xs text-faint">{note}</span>
    </Link>
  );
}

export function Overview(): ReactNode {
  const { metalake, viewer } = useConsole();
  const findings = useView('findingCounts', viewer.seesEveryone ? {} : undefined).data;
  return (
    <Screen title="Overview" lead={`What needs you in ${metalake}.`}>
      <Loaded query={useView('totals', {})} framed>
        {(totals) => (
          <>
            <div className="flex flex-wrap gap-4">
              {viewer.seesEveryone && (
                <Figure
                  screen="conflicts"
                  label="Errors"
                  value={findings?.error}
                  alarming
                  note={findings ? `and ${count(findings.warning, 'warning')}` : 'Looking…'}
                />
              )}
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
                value={totals.users}
                note={`${count(totals.groups ?? 0, 'group')}, ${count(totals.roles ?? 0, 'role')}`}
              />
            </div>
            <WaitingCards />
            {viewer.canWrite && <FirstSteps totals={totals} />}
            {totals.leaves > 0 && (
              <div className="grid items-start gap-4 lg:grid-cols-2">
                <div className="space-y-4">
                  {viewer.seesEveryone && <Errors />}
                  <Coverage />
                </div>
                <div className="space-y-4">
                  <Expiring />
                  {viewer.seesEveryone && <Exposures />}
                  {viewer.seesEveryone && <Recent />}
                </div>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Screen>
  );
}
