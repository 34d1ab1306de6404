'use client';

import { type ReactNode, useState } from 'react';
import { Counterexamples } from '@/components/checks/counterexamples';
import { ShiftRows } from '@/components/conflicts/finding-line';
import { ListCard, Row, Rows } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { useListing, useView } from '@/components/console/use-view';
import { NewColumnRows } from '@/components/preview/new-columns';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { capital, number } from '@/components/ui/format';
import type { PlanSource } from '@/lib/services/plans/source';
import { usePlanUrl } from './use-plan-url';

interface OfPlan {
  readonly source: PlanSource;
}

function NewCounterexamples({ source, index }: OfPlan & { index: number }): ReactNode {
  const [page, turn] = useState(1);
  return <Counterexamples query={useView('planCounterexamples', { source, index, page })} onPage={turn} />;
}

export function BrokenChecks({ source }: OfPlan): ReactNode {
  const listing = useListing();
  return (
    <ListCard
      title="Tests and guardrails that break"
      unsearched
      query={useView('planBroken', { source, page: listing.params.page })}
      listing={listing}
      empty="None."
    >
      {(rows) => (
        <Rows>
          {rows.map(({ index, kind, name, sentence }) => (
            <li key={index} className="space-y-1.5 px-4 py-2.5">
              <p className="flex items-start gap-2 wrap-anywhere">
                <Badge tone="bad">{capital(kind)}</Badge>
                <b className="font-medium">{name}</b>
              </p>
              <p className="wrap-anywhere text-muted">{sentence}</p>
              {kind === 'guardrail' && <NewCounterexamples source={source} index={index} />}
            </li>
          ))}
        </Rows>
      )}
    </ListCard>
  );
}

const RISKS = {
  UNMASKED: 'Unmasked',
  EXPOSED: 'Read in clear',
  UNFILTERED: 'Filter lifted',
  VIEW_OPENED: 'View opened',
};

export function Risks({ source }: OfPlan): ReactNode {
  const listing = useListing();
  const { compare, narrow } = usePlanUrl();
  return (
    <ListCard
      title="Laid bare"
      hint="Sensitive columns that become readable in clear, row filters that are lifted, and refused views that open."
      unsearched
      query={useView('planRisks', { source, page: listing.params.page })}
      listing={listing}
      empty="Nothing."
    >
      {(rows) => (
        <Rows>
          {rows.map(({ kind, object, leaf, action, first, users }) => (
            <Row key={`${kind} ${object.name}`}>
              <span className="w-22 shrink-0">
                <Badge tone="warn">{RISKS[kind]}</Badge>
              </span>
              <span className="flex min-w-0 flex-1 flex-wrap gap-x-2 py-1">
                <NameLink to={object} />
                <span className="text-muted">
                  for <Name>{first}</Name>
                  {users > 1 && (
                    <>
                      {' and '}
                      <a
                        href="#entries"
                        className="text-accent underline underline-offset-3"
                        onClick={() =>
                          narrow({
                            where: leaf,
                            kind: kind === 'EXPOSED' || kind === 'VIEW_OPENED' ? 'GAINED' : 'CHANGED',
                            among: null,
                            stewardship: null,
                          })
                        }
                      >
                        {number(users - 1)} more
                      </a>
                    </>
                  )}
                </span>
              </span>
              <Button look="quiet" small onClick={() => compare({ who: first, what: object.name, action })}>
                Why?
              </Button>
            </Row>
          ))}
        </Rows>
      )}
    </ListCard>
  );
}

export function NewColumns({ source }: OfPlan): ReactNode {
  const listing = useListing();
  return (
    <ListCard
      title="New columns that become readable"
      hint="Whoever reads a table reads a new column in clear until a tag restricts it."
      unsearched
      query={useView('planNewColumns', { source, page: listing.params.page })}
      listing={listing}
      empty="None."
    >
      {(rows) => <NewColumnRows rows={rows} />}
    </ListCard>
  );
}

export function Findings({ source }: OfPlan): ReactNode {
  const listing = useListing();
  return (
    <ListCard
      title="Findings that appear and go"
      unsearched
      query={useView('planFindings', { source, page: listing.params.page })}
      listing={listing}
      empty="None."
    >
      {(rows) => <ShiftRows rows={rows} />}
    </ListCard>
  );
}
