import { Eye, EyeOff, Filter, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Name, NameLink } from '@/components/console/name-link';
import { maskText } from '@/components/policies/sentence';
import { useSimulation } from '@/components/simulator/use-simulation';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { actionsColumn, Table } from '@/components/ui/table';
import type { ShownRow } from '@/lib/services/access/review';

function Line({
  icon: Icon,
  tone = 'text-warn',
  children,
}: {
  icon: LucideIcon;
  tone?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <p className="flex gap-1.5">
      <Icon className={`mt-1 size-3 shrink-0 ${tone}`} />
      <span>{children}</span>
    </p>
  );
}

function WhatTheySee({ row: { filter, masks, hidden, taggedInClear, more } }: { row: ShownRow }): ReactNode {
  const isFull = filter === null && masks.length + hidden.length === 0;
  return (
    <div className="text-xs leading-5 wrap-anywhere text-muted">
      {isFull && (
        <Line icon={Eye} tone="text-good">
          All of it, in clear
        </Line>
      )}
      {filter !== null && (
        <Line icon={Filter}>
          Only rows where <Code>{filter}</Code>
        </Line>
      )}
      {[...masks, ...hidden.map((column) => ({ column, mask: undefined }))].map(({ column, mask }) => (
        <Line key={column} icon={EyeOff}>
          <Name>{column}</Name> is {mask ? maskText(mask) : 'hidden'}
        </Line>
      ))}
      {more.limited > 0 && <p className="pl-4.5">and {count(more.limited, 'more column')}</p>}
      {taggedInClear.length > 0 && (
        <Line icon={Eye} tone="text-accent">
          Tagged, in clear: <Name>{taggedInClear.join(', ')}</Name>
          {more.inClear > 0 && ` and ${count(more.inClear, 'more column')}`}
        </Line>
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
