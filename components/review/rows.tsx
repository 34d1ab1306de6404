import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { Name, NameLink } from '@/components/console/name-link';
import { LimitLine, Limits } from '@/components/simulator/limits';
import { useSimulation } from '@/components/simulator/use-simulation';
import { Button } from '@/components/ui/button';
import { count } from '@/components/ui/format';
import { actionsColumn, Table } from '@/components/ui/table';
import type { ShownRow } from '@/lib/services/access/review';

function WhatTheySee({ row: { filter, noRows, masks, hidden, taggedInClear, more } }: { row: ShownRow }): ReactNode {
  const columns = [...masks.map(({ column, mask }) => ({ name: column, mask })), ...hidden.map((name) => ({ name }))];
  const isFull = filter === null && columns.length === 0;
  return (
    <div className="wrap-anywhere text-muted">
      {isFull && (
        <LimitLine icon={Eye} tone="text-good">
          All of it, in clear
        </LimitLine>
      )}
      <Limits filter={filter} noRows={noRows} columns={columns} more={more.limited} />
      {taggedInClear.length > 0 && (
        <LimitLine icon={Eye} tone="text-accent">
          Tagged, in clear: <Name>{taggedInClear.join(', ')}</Name>
          {more.inClear > 0 && ` and ${count(more.inClear, 'more column')}`}
        </LimitLine>
      )}
    </div>
  );
}

export function ReviewRows({ rows }: { rows: readonly ShownRow[] }): ReactNode {
  const { explain } = useSimulation();
  return (
    <Table<ShownRow>
      rows={rows}
      keyOf={({ user, object }) => JSON.stringify([user, object])}
      columns={[
        {
          head: 'Object',
          className: 'w-1/4',
          cell: ({ object, type }) => <NameLink to={{ kind: 'object', name: object, type }} />,
        },
        { head: 'Person', className: 'w-1/7', cell: ({ user }) => <NameLink to={{ kind: 'user', name: user }} /> },
        {
          head: 'Why',
          cell: ({ reason, through }) => (
            <div className="wrap-anywhere">
              <p>{reason}</p>
              <p className="text-xs text-muted">{through.join('; ').replaceAll(' > ', ' → ')}</p>
            </div>
          ),
        },
        { head: 'What they see', className: 'w-1/4', cell: (row) => <WhatTheySee row={row} /> },
        actionsColumn(({ user, object }) => (
          <Button small aria-label={`Explain ${user} on ${object}`} onClick={() => explain(user, object)}>
            Explain
          </Button>
        )),
      ]}
    />
  );
}
