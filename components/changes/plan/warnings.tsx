import type { ReactNode } from 'react';
import { Counterexamples } from '@/components/checks/counterexamples';
import { shiftRow } from '@/components/conflicts/finding-line';
import { Row, RowsCard, useList, usePages } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Term } from '@/components/help/term';
import { newColumnRow } from '@/components/preview/new-columns';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { capital, number } from '@/components/ui/format';
import type { PlanSource } from '@/lib/services/plans/source';
import { usePlanUrl } from './use-plan-url';

interface OfPlan {
  readonly source: PlanSource;
}

function NewCounterexamples({ source, index }: OfPlan & { index: number }): ReactNode {
  return <Counterexamples query={usePages('planCounterexamples', { source, index })} />;
}

export function BrokenChecks({ source }: OfPlan): ReactNode {
  const query = usePages('planBroken', { source });
  return (
    <RowsCard title="Tests and guardrails that break" query={query}>
      {({ index, kind, name, sentence }) => (
        <li key={index} className="space-y-1.5 px-4 py-2.5">
          <p className="flex items-start gap-2 wrap-anywhere">
            <Badge tone="bad">{capital(kind)}</Badge>
            <b className="font-medium">{name}</b>
          </p>
          <p className="wrap-anywhere text-muted">{sentence}</p>
          {kind === 'guardrail' && <NewCounterexamples source={source} index={index} />}
        </li>
      )}
    </RowsCard>
  );
}

const RISKS = {
  UNMASKED: 'Unmasked',
  EXPOSED: 'Read in clear',
  UNFILTERED: 'Filter lifted',
  VIEW_OPENED: 'View opened',
  NEW_ROWS: 'Other rows',
  INFERABLE: 'Inferable',
};

export function Risks({ source }: OfPlan): ReactNode {
  const { compare, narrow } = usePlanUrl();
  return (
    <RowsCard
      title="Data that is exposed"
      hint={
        <>
          Sensitive columns that become readable <Term of="clear">in clear</Term>, row filters that are lifted or let
          other rows through, and refused views that open.
        </>
      }
      query={usePages('planRisks', { source })}
      empty="Nothing."
    >
      {({ kind, object, leaf, action, first, users }) => (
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
                        kind:
                          kind === 'INFERABLE'
                            ? null
                            : kind === 'EXPOSED' || kind === 'VIEW_OPENED'
                              ? 'GAINED'
                              : 'CHANGED',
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
      )}
    </RowsCard>
  );
}

export function Moves({ source }: OfPlan): ReactNode {
  const { narrow } = usePlanUrl();
  return (
    <RowsCard
      title="People whose attributes change what they read"
      hint="Their filters or masks read these values."
      query={useList('planMoves', { source })}
      empty="Nobody."
    >
      {({ user, attribute, change, first, objects }) => (
        <li key={`${attribute} ${user}`} className="px-4 py-2">
          <p className="flex flex-wrap items-center gap-x-3">
            <NameLink to={{ kind: 'user', name: user }} />
            <span className="name min-w-0 wrap-anywhere">
              {attribute} {change}
            </span>
          </p>
          <p className="pl-5 text-xs leading-5 text-muted">
            on <NameLink to={first} bare />
            {objects > 1 && (
              <>
                {' and '}
                <a
                  href="#entries"
                  className="text-accent underline underline-offset-3"
                  onClick={() => narrow({ by: 'user', among: user, kind: 'CHANGED', where: null, stewardship: null })}
                >
                  {number(objects - 1)} more
                </a>
              </>
            )}
          </p>
        </li>
      )}
    </RowsCard>
  );
}

export function NewColumns({ source }: OfPlan): ReactNode {
  return (
    <RowsCard
      title="New columns that become readable"
      hint="Whoever reads a table reads a new column in clear until a tag restricts it."
      query={usePages('planNewColumns', { source })}
    >
      {newColumnRow}
    </RowsCard>
  );
}

export function Findings({ source }: OfPlan): ReactNode {
  const query = usePages('planFindings', { source });
  return (
    <RowsCard
      title="Findings that appear and go"
      hint="Conflicts and warnings, as the Conflicts screen lists them."
      query={query}
    >
      {shiftRow}
    </RowsCard>
  );
}
