'use client';

import { type ReactNode, use } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { NamesPicker } from '@/components/console/pickers';
import { DiscrepancyCard, useDiscrepancies } from '@/components/rollout/discrepancies';
import { capital } from '@/components/ui/format';
import { Checkbox, Select } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { Segmented } from '@/components/ui/segmented';
import { privilegeLabel } from '@/lib/model/labels';
import { type Action, ACTIONS } from '@/lib/model/vocabulary';
import { ByObject, ByPerson } from './access-list';
import { ExplanationDrawer } from './explanation';
import { Grid } from './grid';
import { AsOfInput, Past, RevisionInput } from './past';
import { useSimulation } from './use-simulation';

const VIEWS = { grid: 'Grid', object: 'By object', person: 'By person' };

function Circumstances(): ReactNode {
  const { url, set } = useSimulation();
  return (
    <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
      <label className="flex items-center gap-2">
        <span className="text-muted">Action</span>
        <Select<Action | ''>
          aria-label="Action"
          className="w-48"
          value={url.action ?? ''}
          options={[
            { value: '', label: 'Read' },
            ...ACTIONS.map((value) => ({ value, label: capital(privilegeLabel(value)) })),
          ]}
          onChange={(action) => set({ action: action || null })}
        />
      </label>
      <AsOfInput />
      {useConsole().viewer.seesEveryone && <RevisionInput />}
      <div className="flex items-center gap-2">
        <Checkbox
          className="shrink-0 text-muted"
          checked={url.roles !== null}
          onChange={(only) => set({ roles: only ? [] : null })}
        >
          With only some roles
        </Checkbox>
        {url.roles && (
          <NamesPicker
            kinds={['role']}
            placeholder="Add a role"
            className="w-auto! min-w-40"
            value={url.roles.map((name) => ({ kind: 'role', name }))}
            onChange={(refs) => set({ roles: refs.map(({ name }) => name) })}
          />
        )}
      </div>
    </div>
  );
}

export function Simulator(): ReactNode {
  const { seesEveryone, overseesAny, name } = useConsole().viewer;
  const { url, set, badDate } = useSimulation();
  const lens = use(LensContext);
  const view = overseesAny ? (url.view ?? 'grid') : 'person';
  const focus = {
    grid: { scope: url.under ?? undefined, group: url.group ?? undefined },
    object: { scope: url.object ?? undefined },
    person: { scope: url.under ?? undefined, user: url.user ?? (overseesAny ? undefined : name) },
  }[view];
  const discrepancies = useDiscrepancies(url.revision === null && !url.at ? focus : undefined);
  const Answer = { grid: Grid, object: ByObject, person: ByPerson }[view];
  return (
    <Screen
      title="Simulator"
      lead={
        overseesAny ? 'Who can do what, and why. It follows every change as it is made.' : 'What you can do, and why.'
      }
      actions={
        overseesAny && (
          <Segmented
            label="View"
            value={view}
            options={VIEWS}
            onChange={(next) => set({ view: next, q: null, page: null, status: null }, { history: 'push' })}
          />
        )
      }
    >
      <Circumstances />
      {seesEveryone && <Past />}
      <PartialNote />
      <DiscrepancyCard of={discrepancies} />
      <LensContext value={url.revision === null ? lens : { revision: url.revision }}>
        {badDate ? <Notice tone="warn">{badDate}</Notice> : <Answer />}
        <ExplanationDrawer />
      </LensContext>
    </Screen>
  );
}
