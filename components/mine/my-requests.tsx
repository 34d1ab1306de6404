import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { TableCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { ApproverNames } from '@/components/proposals/prospect';
import { accessSentence, StatusBadge } from '@/components/proposals/status';
import { ButtonLink } from '@/components/ui/button';
import { capital, moment } from '@/components/ui/format';
import { actionsColumn } from '@/components/ui/table';
import type { AnswerOf } from '@/lib/services/console';

type RequestRow = AnswerOf<'myRequests'>['items'][number];

function Standing({ row }: { row: RequestRow }): ReactNode {
  const { proposer, status, lapsed, approvers, outcome, sentAt } = row;
  if (outcome) {
    return (
      <>
        <p>{accessSentence(row, proposer)}</p>
        <p className={row.access && 'text-xs'}>
          {capital(status)} by <Name>{outcome.by}</Name> on {moment(outcome.at)}
          {outcome.comment && `: ${outcome.comment}`}
        </p>
      </>
    );
  }
  if (!approvers) return lapsed;
  return (
    <>
      <p>
        {approvers.total > 0 ? (
          <>
            <ApproverNames {...approvers} /> can approve it.
          </>
        ) : (
          'Nobody has the right to approve it at present.'
        )}
      </p>
      <p className="text-xs">Sent on {moment(sentAt)}</p>
    </>
  );
}

function Requests(): ReactNode {
  const { pathTo } = useConsole();
  return (
    <TableCard
      title="What I asked for"
      onlyIfAny
      query={useList('myRequests', {})}
      keyOf={({ id }) => id}
      columns={[
        {
          head: 'Object',
          className: 'w-1/3',
          cell: ({ leaf, request }) => (
            <>
              {leaf ? <NameLink to={leaf} /> : <Name>{request?.object ?? ''}</Name>}
              {request && <p className="pl-5 text-xs text-muted">until {moment(request.until)}</p>}
            </>
          ),
        },
        { head: 'Status', className: 'w-28', cell: (row) => <StatusBadge of={row} /> },
        { head: 'Where it stands', className: 'wrap-anywhere text-muted', cell: (row) => <Standing row={row} /> },
        actionsColumn<RequestRow>(({ id }) => (
          <ButtonLink small href={pathTo('changes', { proposal: id })}>
            Open<span className="sr-only"> request {id}</span>
          </ButtonLink>
        )),
      ]}
    />
  );
}

/** Draws nothing for someone who has never asked. */
export function MyRequests(): ReactNode {
  return (
    <LensContext value={LIVE}>
      <Requests />
    </LensContext>
  );
}
