import type { ReactNode } from 'react';
import { NameLink } from '@/components/console/name-link';
import { Button } from '@/components/ui/button';
import { actionsColumn, Table } from '@/components/ui/table';
import type { AccessRow } from '@/lib/services/access/simulator';
import { limitsOf, StatusBadge } from './status';

interface AccessTableProps {
  readonly rows: readonly AccessRow[];
  readonly head: 'Person' | 'Object';
  readonly onExplain: (name: string) => void;
}

/** Decisions, each with its reason. */
export function AccessTable({ rows, head, onExplain }: AccessTableProps): ReactNode {
  return (
    <Table
      rows={rows}
      keyOf={({ ref }) => ref.name}
      columns={[
        { head, className: head === 'Person' ? 'w-1/5' : 'w-1/3', cell: ({ ref }) => <NameLink to={ref} /> },
        { head: 'Decision', className: 'w-28', cell: (row) => <StatusBadge of={row} /> },
        {
          head: 'Reason',
          cell: (row) => <span className="wrap-anywhere text-muted">{[row.summary, ...limitsOf(row)].join(' ')}</span>,
        },
        actionsColumn<AccessRow>(({ ref }) => (
          <Button small aria-label={`Explain ${ref.name}`} onClick={() => onExplain(ref.name)}>
            Explain
          </Button>
        )),
      ]}
    />
  );
}
