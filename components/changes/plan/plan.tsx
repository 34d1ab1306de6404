'use client';

import type { ReactNode } from 'react';
import { Loaded, useView } from '@/components/console/use-view';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import type { PlanSource } from '@/lib/views/plan/source';
import { DownloadLink } from '../download-link';
import { BeforeAndAfter } from './before-and-after';
import { Edits } from './edits';
import { Entries } from './entries';
import { BrokenChecks, Findings, Risks } from './warnings';

/** Any plan: the headline, the risky parts first, then everything. `children` stand above what was edited. */
export function Plan({ source, children }: { source: PlanSource; children?: ReactNode }): ReactNode {
  return (
    <Loaded query={useView('planSummary', { source })} framed>
      {({ headline, data, stewardship, risks, broken, findings }) => {
        const changes = data.length + stewardship.length > 0;
        return (
          <>
            <Card padded className="border-accent/30">
              <div className="flex flex-wrap items-center gap-2">
                <div className="min-w-0 flex-1 basis-80 space-y-1.5">
                  <h2 className="text-xl font-semibold tracking-tight text-balance">{headline}</h2>
                  <p className="flex flex-wrap gap-1.5">
                    <Badge tone={broken > 0 ? 'bad' : 'good'}>
                      {broken > 0 ? `Breaks ${count(broken, 'check')}` : 'Breaks no test or guardrail'}
                    </Badge>
                    <Badge tone={risks > 0 ? 'warn' : 'good'}>
                      {risks > 0 ? `Lays data bare in ${count(risks, 'place')}` : 'Lifts no mask or filter'}
                    </Badge>
                    {findings > 0 && (
                      <Badge>{count(findings, 'finding appears or goes', 'findings appear or go')}</Badge>
                    )}
                    {stewardship.length > 0 && <Badge>Changes stewardship</Badge>}
                  </p>
                </div>
                <DownloadLink format="csv" source={source}>
                  CSV
                </DownloadLink>
                <DownloadLink format="md" source={source}>
                  Markdown
                </DownloadLink>
              </div>
            </Card>
            <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem] 2xl:grid-cols-[minmax(0,1fr)_28rem]">
              <div className="space-y-4">
                {broken > 0 && <BrokenChecks source={source} />}
                {risks > 0 && <Risks source={source} />}
                {findings > 0 && <Findings source={source} />}
                {changes ? (
                  <Entries source={source} hasData={data.length > 0} hasStewardship={stewardship.length > 0} />
                ) : (
                  <Card padded>
                    <p className="text-muted">Every decision stays as it is.</p>
                  </Card>
                )}
              </div>
              <div className="space-y-4">
                {children}
                {!('moment' in source) && <Edits source={source} />}
              </div>
            </div>
            <BeforeAndAfter source={source} />
          </>
        );
      }}
    </Loaded>
  );
}
