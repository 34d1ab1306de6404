import type { ReactNode } from 'react';
import { ListCard, Row, RowsCard, TableCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { count, number } from '@/components/ui/format';
import { skippedBecause } from '@/lib/model/targets';
import type { ParamsOf } from '@/lib/services/console';
import { reportRow } from './reports';

/** One preview, which its digest names. */
export type Previewed = Pick<ParamsOf<'pendingSteps'>, 'name' | 'remove' | 'digest'>;

interface Props {
  readonly asked: Previewed;
}

export function Steps({
  asked,
  ...card
}: Props & { title: string; hint?: ReactNode; actions?: ReactNode; empty: string }): ReactNode {
  const query = useList('pendingSteps', asked);
  return (
    <ListCard {...card} query={query}>
      {(rows) => (
        <ol tabIndex={0} aria-label={card.title} className="max-h-[32rem] overflow-y-auto py-2 text-xs">
          {rows.map(({ number: line, text, more }) => (
            <li key={line} className="flex gap-3 px-4 py-0.5 hover:bg-raised/50">
              <span className="name min-w-7 shrink-0 text-right text-faint select-none">{number(line)}</span>
              <code className="name min-w-0 whitespace-pre-wrap">
                {text}
                {more > 0 && (
                  <span className="font-sans text-muted">
                    … and {count(more, 'more character')}, which the command prints
                  </span>
                )}
              </code>
            </li>
          ))}
        </ol>
      )}
    </ListCard>
  );
}

export function RowSecurity({ asked }: Props): ReactNode {
  return (
    <RowsCard
      title="Row security is turned on"
      hint="Row filters need this PostgreSQL setting on these tables. Logins that Tagwarden does not manage still see their rows."
      query={useList('pendingRowSecurity', asked)}
      empty="For no table."
    >
      {(name) => (
        <Row key={name}>
          <NameLink to={{ kind: 'object', type: 'TABLE', name }} />
        </Row>
      )}
    </RowsCard>
  );
}

export function Reports({ asked }: Props): ReactNode {
  return (
    <RowsCard
      title="Notes"
      hint="Where the database cannot enforce a rule exactly, people get less access, never more."
      query={useList('pendingReports', asked)}
    >
      {reportRow}
    </RowsCard>
  );
}

export function Skipped({ asked }: Props): ReactNode {
  const query = useList('pendingSkipped', asked);
  return (
    <RowsCard title="Skipped users" hint="They get no access in this database." query={query}>
      {(row) => (
        <Row key={row.user}>
          <NameLink to={{ kind: 'user', name: row.user }} />
          <span className="min-w-1/2 flex-1 text-right text-xs wrap-anywhere text-muted">{skippedBecause(row)}</span>
        </Row>
      )}
    </RowsCard>
  );
}

export function ViewSchemas({ asked }: Props): ReactNode {
  return (
    <TableCard
      title="Masking views"
      hint="People who see a column masked query a view with the table’s name, in these schemas."
      query={useList('pendingViewSchemas', asked)}
      keyOf={({ schema }) => schema}
      columns={[
        { head: 'For the schema', cell: ({ schema }) => <Name>{schema}</Name> },
        { head: 'Query', cell: ({ views }) => <Name>{views}</Name> },
      ]}
    />
  );
}
