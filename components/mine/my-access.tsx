'use client';

import { Clock, Grid3x3, KeyRound } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListedTable, useUrlList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { AttributesCard } from '@/components/people/attributes-card';
import { RequestAccess } from '@/components/proposals/request-access';
import { QueryPlaces } from '@/components/rollout/query-places';
import { ExplanationDrawer } from '@/components/simulator/explanation';
import { Limits } from '@/components/simulator/limits';
import { StatusBadge } from '@/components/simulator/status';
import { useSimulation } from '@/components/simulator/use-simulation';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import { Empty, Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { actionsColumn } from '@/components/ui/table';
import type { Reason } from '@/lib/model/vocabulary';
import type { AnswerOf } from '@/lib/services/console';
import type { MyList } from '@/lib/services/access/mine';
import { MyRequests } from './my-requests';

type AccessRow = AnswerOf<'myAccess'>['rows']['items'][number];

const LISTS: Readonly<Record<MyList, { label: string; empty: string }>> = {
  readable: { label: 'I can read', empty: 'You can read nothing yet' },
  limited: { label: 'Masked or filtered', empty: 'Nothing that you read is masked or filtered.' },
  ending: { label: 'Ends on a date', empty: 'None of your access has an end date of its own.' },
  closed: { label: 'I cannot read', empty: 'You can read everything.' },
};
const NAMES = Object.keys(LISTS) as MyList[];

/** The usual refusals, which name no rule, as they are said to the person themselves. */
const REFUSALS: Partial<Record<Reason, string>> = {
  NO_ALLOW: 'You have not been given access to this.',
  NO_TRAVERSAL: 'You have not been given permission to enter its catalog or schema.',
};

const isReadable = ({ status }: AccessRow): boolean => status === 'allowed' || status === 'limited';

const Until = ({ at }: { at: number }): ReactNode => (
  <Badge tone="warn" icon={Clock}>
    Until {moment(at)}
  </Badge>
);

function Terms({ row }: { row: AccessRow }): ReactNode {
  const { reason, summary, filter, columns, masked, hidden, until } = row;
  return (
    <div className="space-y-1 wrap-anywhere text-muted">
      <p>
        {REFUSALS[reason] ?? summary} {until !== undefined && <Until at={until} />}
      </p>
      <Limits
        filter={filter}
        words={row.filterWords}
        noRows={row.noRows}
        columns={columns}
        more={masked + hidden - columns.length}
      />
      <QueryPlaces places={row.places} />
    </div>
  );
}

export function MyAccess(): ReactNode {
  const { pathTo, viewer } = useConsole();
  const { explain } = useSimulation();
  const [list, setList] = useQueryState('list', parseAsStringLiteral(NAMES).withDefault('readable'));
  const query = useUrlList('myAccess', { list });
  const user = query.data?.user ?? viewer.name;
  const show = (next: MyList): void => {
    void setList(next);
    query.turn(1);
  };
  const canAsk = list === 'readable' && Boolean(query.data?.counts.closed);
  const nothingYet = (
    <Empty
      icon={KeyRound}
      title={LISTS.readable.empty}
      action={
        <Button look="primary" onClick={() => show('closed')}>
          Find something to ask for
        </Button>
      }
    >
      Find the table that you need, and choose Request access. It goes to the people who can approve it.
    </Empty>
  );
  const buttons = (row: AccessRow): ReactNode => (
    <span className="flex items-end justify-end gap-x-2 gap-y-1 max-xl:flex-col max-xl:py-1.5">
      {(!isReadable(row) || row.until !== undefined) && (
        <RequestAccess object={row.ref.name} label={isReadable(row) ? 'Ask for longer' : undefined} small />
      )}
      <Button small aria-label={`Explain ${row.ref.name}`} onClick={() => explain(user, row.ref.name)}>
        Explain
      </Button>
    </span>
  );
  return (
    <Screen
      title="My access"
      lead="What you can read and have asked for. Ask for more under “I cannot read”."
      actions={
        <ButtonLink icon={Grid3x3} href={pathTo('simulator', { view: 'person', user })}>
          Open in the Simulator
        </ButtonLink>
      }
    >
      {query.data?.validUntil !== undefined && (
        <Notice tone="warn">
          All your access ends on {moment(query.data.validUntil)}. Someone who manages users can change that date.
        </Notice>
      )}
      <MyRequests />
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
          <Segmented
            label="List"
            value={list}
            options={NAMES.map((value) => ({ value, label: LISTS[value].label, count: query.data?.counts[value] }))}
            onChange={show}
          />
          <SearchBox label="Search" className="w-44 xl:w-60" of={query} />
        </div>
        <ListedTable
          query={{ ...query, data: query.data?.rows }}
          empty={canAsk ? nothingYet : LISTS[list].empty}
          keyOf={({ ref }) => ref.name}
          columns={[
            { head: 'Object', className: 'w-1/3', cell: ({ ref }) => <NameLink to={ref} /> },
            { head: 'Access', className: 'w-28', cell: (row) => <StatusBadge of={row} /> },
            { head: list === 'closed' ? 'Why not' : 'Why, and what you see', cell: (row) => <Terms row={row} /> },
            actionsColumn(buttons),
          ]}
        />
      </Card>
      <AttributesCard kind="user" name={user} isMine />
      <ExplanationDrawer />
    </Screen>
  );
}
