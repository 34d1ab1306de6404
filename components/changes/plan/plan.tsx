import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { TouchedTargets } from '@/components/rollout/elsewhere';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { checks, count, moment } from '@/components/ui/format';
import type { AnswerOf } from '@/lib/services/console';
import type { PlanSource } from '@/lib/services/plans/source';
import { DownloadLink } from '../download-link';
import { BeforeAndAfter } from './before-and-after';
import { Edits } from './edits';
import { Entries } from './entries';
import { BrokenChecks, Findings, Moves, NewColumns, Risks } from './warnings';

/** What to know at a glance. Green is only for what has been ruled out. */
function Flags({ summary }: { summary: AnswerOf<'planSummary'> }): ReactNode {
  const { data, stewardship, risks, broken, findings, later, checksEdited, usersRenamed, partial } = summary;
  const { newColumns, recognised } = summary;
  const rewrites = data.some(({ kind }) => kind === 'CHANGED');
  return (
    <p className="flex flex-wrap gap-1.5">
      {broken > 0 && <Badge tone="bad">Breaks {checks(broken)}</Badge>}
      {checksEdited > 0 && <Badge tone="warn">Changes or removes {checks(checksEdited)}</Badge>}
      {broken + checksEdited === 0 && !partial && (
        <Badge tone="good">
          <span>
            Breaks no test or <Term of="guardrail">guardrail</Term>
          </span>
        </Badge>
      )}
      {risks > 0 ? (
        <Badge tone="warn">Exposes data in {count(risks, 'place')}</Badge>
      ) : rewrites ? (
        <Badge tone="warn">Changes masks or filters</Badge>
      ) : (
        !partial && <Badge tone="good">Lifts no mask or filter</Badge>
      )}
      {recognised > 0 && (
        <Badge tone="warn">{count(recognised, 'new column looks', 'new columns look')} like personal data</Badge>
      )}
      {recognised === 0 && newColumns > 0 && <Badge>Opens {count(newColumns, 'new column')}</Badge>}
      {later[0] !== undefined && (
        <Badge tone="warn">
          Also changes what happens on {moment(later[0])}
          {later.length > 1 && ` and ${count(later.length - 1, 'later date')}`}
        </Badge>
      )}
      {findings > 0 && <Badge>{count(findings, 'finding appears or goes', 'findings appear or go')}</Badge>}
      {stewardship.length > 0 && <Badge>Changes who may edit or manage</Badge>}
      {usersRenamed > 0 && <Badge>Renames {count(usersRenamed, 'user')}</Badge>}
    </p>
  );
}

/** Any plan: the headline, the risky parts first, then everything. `children` stand above what was edited. */
export function Plan({ source, children }: { source: PlanSource; children?: ReactNode }): ReactNode {
  return (
    <Loaded query={useView('planSummary', { source })} framed>
      {(summary) => {
        const { headline, data, stewardship, risks, newColumns, broken, findings } = summary;
        const changes = data.length + stewardship.length > 0;
        return (
          <>
            <Card padded className="border-accent/30">
              <div className="flex flex-wrap items-center gap-2">
                <div className="min-w-0 flex-1 basis-80 space-y-1.5">
                  <h2 className="text-xl font-semibold tracking-tight text-balance">{headline}</h2>
                  <Flags summary={summary} />
                  <TouchedTargets source={source} />
                  <PartialNote />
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
                {summary.hasMoves && <Moves source={source} />}
                {risks > 0 && <Risks source={source} />}
                {newColumns > 0 && <NewColumns source={source} />}
                {findings > 0 && <Findings source={source} />}
                {changes ? (
                  <Entries source={source} hasData={data.length > 0} hasStewardship={stewardship.length > 0} />
                ) : (
                  <Card padded>
                    <p className="text-muted">
                      Nobody gains or loses {newColumns > 0 ? 'any other ' : ''}access
                      {summary.partial && ', as far as you may see'}.
                    </p>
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
