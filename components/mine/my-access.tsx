'use client';

import { Clock, EyeOff, Filter, Grid3x3 } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListedTable, useUrlList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { maskText } from '@/components/policies/sentence';
import { RequestAccess } from '@/components/proposals/request-access';
import { ExplanationDrawer } from '@/components/simulator/explanation';
import { StatusBadge } from '@/components/simulator/status';
import { useSimulation } from '@/components/simulator/use-simulation';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card, Code } from '@/components/ui/card';
import { count, moment } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { actionsColumn } from '@/components/ui/table';
import type { AnswerOf } from '@/lib/services/console';
import type { MyList } from '@/lib/services/access/mine';

type AccessRow = AnswerOf<'myAccess'>['rows']['items'][number];

const LISTS: Readonly<Record<MyList, { label: string; empty: string }>> = {
  readable: { label: 'I can read', empty: 'You can read nothing yet. Find it under “I cannot read”, and ask for it.' },
  limited: { label: 'Masked or filtered', empty: 'Nothing that you read is masked or filtered.' },
  ending: { label: 'Ending', empty: 'None of your access has an end date.' },
  closed: { label: 'I cannot read', empty: 'You can read everything.' },
};
const NAMES = Object.keys(LISTS) as MyList[];

const isReadable = ({ status }: AccessRow): boolean => status === 'allowed' || status === 'limited';

export const Until = ({ at }: { at: number }): ReactNode => (
  <Badge tone="warn" icon={Clock}>
    Until {moment(at)}
  </Badge>
);

function Terms({ row }: { row: AccessRow }): ReactNode {
  const { summary, filter, columns, masked, hidden, until } = row;
  const more = masked + hidden - columns.length;
  return (
    <div className="space-y-1 wrap-anywhere text-muted">
      <p>
        {summary} {until !== undefined && <Until at={until} />}
      </p>
      {filter !== null && (
        <p className="text-xs leading-5">
          <Filter className="mr-1.5 inline size-3 text-warn" />
          Only rows where <Code>{filter}</Code>
        </p>
      )}
      {columns.map(({ name, mask }) => (
        <p key={name} className="text-xs leading-5">
          <EyeOff className="mr-1.5 inline size-3 text-warn" />
          <Name>{name}</Name> is {mask ? maskText(mask) : 'hidden'}
        </p>
      ))}
      {more > 0 && <p className="text-xs">and {count(more, 'more column')}</p>}
    </div>
  );
}

export function MyAccess(): ReactNode {
  const { pathTo, viewer } = useConsole();
  const { explain } = useSimulation();
  const [list, setList] = useQueryState('list', parseAsStringLiteral(NAMES).withDefault('readable'));
  const query = useUrlList('myAccess', { list });
  const user = query.data?.user ?? viewer.name;
  const buttons = (row: AccessRow): ReactNode => (
    <span className="flex justify-end gap-2">
      {(!isReadable(row) || row.until !== undefined) && <RequestAccess object={row.ref.name} small />}
      <Button small aria-label={`Explain ${row.ref.name}`} onClick={() => explain(user, row.ref.name)}>
        Explain
      </Button>
    </span>
  );
  return (
    <Screen
      title="My access"
      lead="What you can read, on which terms and until when; and what you cannot, and why."
      actions={
        <ButtonLink icon={Grid3x3} href={pathTo('simulator', { view: 'person', user })}>
          Other actions and dates
        </ButtonLink>
      }
    >
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
          <Segmented
            label="List"
            value={list}
            options={NAMES.map((value) => ({ value, label: LISTS[value].label, count: query.data?.counts[value] }))}
            onChange={(next) => {
              void setList(next);
              query.turn(1);
            }}
          />
          <SearchBox label="Search" className="w-60" of={query} />
        </div>
        <ListedTable
          query={{ ...query, data: query.data?.rows }}
          empty={LISTS[list].empty}
          keyOf={({ ref }) => ref.name}
          columns={[
            { head: 'Object', className: 'w-1/3', cell: ({ ref }) => <NameLink to={ref} /> },
            { head: 'Decision', className: 'w-28', cell: (row) => <StatusBadge of={row} /> },
            { head: 'Why, and how', cell: (row) => <Terms row={row} /> },
            actionsColumn(buttons),
          ]}
        />
      </Card>
      <ExplanationDrawer />
    </Screen>
  );
}
