'use client';

import { ClipboardCheck, Download, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { type Discrepancies, DiscrepancyCard, useDiscrepancies } from '@/components/rollout/discrepancies';
import { ExplanationDrawer } from '@/components/simulator/explanation';
import { AsOfInput, Past, RevisionInput } from '@/components/simulator/past';
import { useSimulation } from '@/components/simulator/use-simulation';
import { Button, DownloadAnchor } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count, moment, number, people } from '@/components/ui/format';
import { Empty, Notice, Skeleton } from '@/components/ui/notice';
import { Pager } from '@/components/ui/pager';
import { Screen } from '@/components/ui/screen';
import { LIMITS } from '@/lib/model/limits';
import { compact } from '@/lib/model/values';
import { FocusFields } from './focus-fields';
import { ReviewRows } from './rows';
import { useFocus } from './use-focus';

function DownloadButton({ format, disabled }: { format: 'csv' | 'xlsx'; disabled: boolean }): ReactNode {
  const { metalake } = useConsole();
  const { at, revision } = useSimulation().url;
  const asked = compact({ format, ...useFocus().focus, at: at || undefined, revision: revision?.toString() });
  const href = `/api/metalakes/${encodeURIComponent(metalake)}/access/review?${new URLSearchParams(asked as Record<string, string>)}`;
  const [look, label] = [format === 'xlsx' ? 'primary' : 'plain', `Download ${format.toUpperCase()}`] as const;
  return disabled ? (
    <Button disabled look={look} icon={Download}>
      {label}
    </Button>
  ) : (
    <DownloadAnchor href={href} look={look}>
      {label}
    </DownloadAnchor>
  );
}

/** It says "nobody" only once it is known that no engine says otherwise. `engines` is absent for another time than now. */
function NoRows({ engines }: { engines: Discrepancies | undefined }): ReactNode {
  const known = engines?.isPlaceholderData ? undefined : engines?.data;
  if (engines && !known && !engines.error) return <Skeleton />;
  if (engines && known?.givesMore !== false) {
    return (
      <Empty icon={TriangleAlert} title="The policies allow nobody, but an engine may">
        {engines.error?.message ?? 'Someone may still read this there. The differences are above, and in the files.'}
      </Empty>
    );
  }
  return (
    <Empty icon={ClipboardCheck} title="Nobody can read this">
      No person in this review can read any object in it. The workbook says so too, with the revision and the time.
    </Empty>
  );
}

function Review(): ReactNode {
  const { viewer, revision, draft } = useConsole();
  const { url, circumstances, badDate } = useSimulation();
  const { focus, page, set } = useFocus();
  const query = useView('accessReview', badDate ? undefined : { ...focus, at: circumstances.at, page });
  const isLive = !url.at && (url.revision ?? revision) === revision;
  const discrepancies = useDiscrepancies(isLive ? focus : undefined);
  const disabled = !!badDate || !!query.error;
  return (
    <Screen
      title="Access review"
      lead="Who can read what, by which rule, and with which filter and masks. Evidence to hand to an auditor."
      actions={
        <>
          <DownloadButton format="csv" disabled={disabled} />
          <DownloadButton format="xlsx" disabled={disabled} />
        </>
      }
    >
      <FocusFields />
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        <AsOfInput />
        {viewer.seesEveryone && <RevisionInput />}
      </div>
      {viewer.seesEveryone && <Past />}
      {draft?.shown && url.revision === null && (
        <Notice tone="neutral">A review is of what is live, so the draft is left out.</Notice>
      )}
      <PartialNote />
      <DiscrepancyCard of={discrepancies} />
      {badDate ? (
        <Notice tone="warn">{badDate}</Notice>
      ) : (
        <Card>
          <Loaded query={query}>
            {({ rows, at, ...totals }) => (
              <>
                <div
                  role="status"
                  className="flex flex-wrap items-baseline justify-between gap-x-4 border-b px-4 py-2.5"
                >
                  <p className="font-semibold">
                    {people(totals.people)} {discrepancies.data?.givesMore ? 'may' : 'can'} read{' '}
                    {count(totals.objects, 'object')}
                    {discrepancies.data?.givesMore && ' by the policies'}
                    <span className="ml-2 font-normal text-muted">{count(rows.total, 'row')}</span>
                  </p>
                  <p className="text-muted">
                    Revision {number(url.revision ?? revision)}, as of{' '}
                    {url.at || url.revision !== null ? moment(at) : 'now'}
                  </p>
                  {rows.total >= LIMITS.worksheetRows && (
                    <p className="w-full text-xs text-warn">
                      That is more than a worksheet holds, so the workbook goes on in further ones. A narrower review is
                      quicker.
                    </p>
                  )}
                </div>
                {rows.total === 0 ? (
                  <NoRows engines={isLive ? discrepancies : undefined} />
                ) : (
                  <ReviewRows rows={rows.items} />
                )}
                <Pager of={rows} onPage={(wanted) => set({ page: wanted })} />
              </>
            )}
          </Loaded>
        </Card>
      )}
      <ExplanationDrawer />
    </Screen>
  );
}

export function AccessReview(): ReactNode {
  const { revision } = useSimulation().url;
  return (
    <LensContext value={revision === null ? LIVE : { revision }}>
      <Review />
    </LensContext>
  );
}
