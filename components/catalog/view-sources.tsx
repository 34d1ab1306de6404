import type { ReactNode } from 'react';
import { TableCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { ChipsField, NameField } from '@/components/form/fields';
import { RowsField } from '@/components/form/rows-field';
import { Badge } from '@/components/ui/badge';
import type { TableColumn } from '@/components/ui/table';
import type { ReviewedDef, ViewSourceDef } from '@/lib/model/definitions';
import { shortName } from '@/lib/model/names';

const COLUMNS_READ: TableColumn<{ columns?: readonly string[] }> = {
  head: 'Columns read',
  cell: ({ columns }) =>
    columns ? (
      <span className="name wrap-anywhere">{columns.join(', ')}</span>
    ) : (
      <span className="text-muted">All</span>
    ),
};

export function ViewSources({ object }: { object: string }): ReactNode {
  const query = useList('viewSources', { object });
  return (
    <TableCard
      title="Reads"
      hint="A view must not show what its sources hide. So whoever is denied, filtered or masked on one of these is refused the view, until someone reviews that policy in Edit."
      query={query}
      empty="No sources are listed. An import from PostgreSQL, Trino, dbt or DataHub fills them in."
      keyOf={({ name }) => name}
      columns={[
        {
          head: 'Source',
          cell: (row) => (
            <span className="flex flex-wrap items-center gap-1.5">
              {row.exists ? <NameLink to={row} /> : <Name>{row.name}</Name>}
              {!row.exists && <Badge>Not in the catalog</Badge>}
            </span>
          ),
        },
        COLUMNS_READ,
        {
          head: 'Reviewed',
          cell: ({ reviewed }) =>
            reviewed.map(({ policy, column }) => (
              <p key={`${policy} ${column}`} className="text-xs text-muted">
                <NameLink to={{ kind: 'policy', name: policy }} bare />
                {column !== undefined && (
                  <>
                    {' '}
                    on <Name>{shortName(column)}</Name>
                  </>
                )}
              </p>
            )),
        },
      ]}
    />
  );
}

/** Nothing is shown for a leaf that no view reads, as most are. */
export function ViewsReading({ object }: { object: string }): ReactNode {
  return (
    <TableCard
      title="Read by views"
      query={useList('viewsReading', { object })}
      empty="No view reads it."
      onlyIfAny
      keyOf={({ name }) => name}
      columns={[{ head: 'View', cell: (row) => <NameLink to={row} /> }, COLUMNS_READ]}
    />
  );
}

const NOT_LISTED = 'not in the catalog';

export function ViewFields(): ReactNode {
  return (
    <>
      <RowsField<ViewSourceDef>
        name="reads"
        label="Reads"
        noun="source"
        blank={{ object: '' }}
        hint="The tables and views that it reads, each with the columns that it uses. With none named, it reads them all."
      >
        {(path) => (
          <>
            <NameField
              name={`${path}.object`}
              label="Source"
              placeholder="Table or view"
              kinds={['object']}
              types={['TABLE', 'VIEW']}
              orNew={NOT_LISTED}
            />
            <ChipsField name={`${path}.columns`} label="Columns read" />
          </>
        )}
      </RowsField>
      <RowsField<ReviewedDef>
        name="reviewed"
        label="Reviewed"
        noun="review"
        blank={{ policy: '', source: '' }}
        hint="Confirm that the view shows nothing that a policy hides on one of its sources. The people whom that policy restricts can then read the view."
      >
        {(path) => (
          <>
            <NameField name={`${path}.policy`} label="Policy" placeholder="Policy" kinds={['policy']} />
            <NameField
              name={`${path}.source`}
              label="On source"
              placeholder="Table, view or column"
              kinds={['object']}
              types={['TABLE', 'VIEW', 'COLUMN']}
              orNew={NOT_LISTED}
            />
          </>
        )}
      </RowsField>
    </>
  );
}
