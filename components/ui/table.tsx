import {
  type Column,
  type ColumnSort,
  functionalUpdate,
  type RowData,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import clsx from 'clsx';
import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';

export interface TableColumn<T> {
  readonly head: ReactNode;
  readonly cell: (row: T) => ReactNode;
  readonly className?: string;
  /** The name by which the server sorts on this column. */
  readonly sort?: string;
  /** For counts and dates, where the first click should bring the largest or the latest. */
  readonly descFirst?: boolean;
}

export interface Sorting {
  readonly by: ColumnSort;
  change(by: ColumnSort): void;
}

export interface TableProps<T> {
  readonly rows: readonly T[];
  readonly columns: readonly (TableColumn<T> | false)[];
  readonly keyOf: (row: T, index: number) => string | number;
  readonly sorting?: Sorting;
}

const features = tableFeatures({ rowSortingFeature });
const ORDERS = {
  asc: { Icon: ArrowUp, word: 'ascending' },
  desc: { Icon: ArrowDown, word: 'descending' },
  false: { Icon: ChevronsUpDown, word: undefined },
} as const;

function Head<T>({ of, column }: { of: TableColumn<T>; column?: Column<typeof features, RowData> }): ReactNode {
  const { Icon, word } = ORDERS[`${column?.getIsSorted() ?? false}`];
  return (
    <th
      scope="col"
      aria-sort={word}
      className={clsx('h-8 px-2 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4', of.className)}
    >
      {column?.getCanSort() ? (
        <button
          type="button"
          onClick={column.getToggleSortingHandler()}
          className={clsx('inline-flex h-6 items-center gap-1 hover:text-ink', word && 'text-ink')}
        >
          {of.head}
          <Icon className={clsx('size-3', !word && 'text-faint')} />
        </button>
      ) : (
        of.head
      )}
    </th>
  );
}

/** Draws one page of rows. Searching, sorting and paging happen on the server. */
export function Table<T>({ rows, columns, keyOf, sorting }: TableProps<T>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  const order = sorting ? [sorting.by] : [];
  const table = useTable({
    features,
    data: rows as readonly RowData[],
    columns: shown.map(({ sort, descFirst = false }, at) => ({
      id: sort ?? String(at),
      // The library sorts only columns that have a value.
      accessorFn: (row: RowData) => row,
      enableSorting: sort !== undefined && sorting !== undefined,
      sortDescFirst: descFirst,
    })),
    getRowId: (row, index) => String(keyOf(row as T, index)),
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    state: { sorting: order },
    onSortingChange: (update) => functionalUpdate(update, order).forEach((by) => sorting?.change(by)),
  });
  const heads = table.getAllColumns();
  return (
    <div className="relative overflow-x-auto">
      <table className="w-full text-left">
        <thead>
          <tr>
            {shown.map((of, at) => (
              <Head key={at} of={of} column={heads[at]} />
            ))}
          </tr>
        </thead>
        <tbody>
          {table.getRowModel().rows.map(({ id, original }) => (
            <tr key={id} className="border-t hover:bg-raised/40">
              {shown.map(({ cell, className }, at) => (
                <td key={at} className={clsx('h-9 px-2 py-1.5 first:pl-4 last:pr-4', className)}>
                  {cell(original as T)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A column of buttons. */
export const actionsColumn = <T,>(cell: (row: T) => ReactNode): TableColumn<T> => ({
  head: <span className="sr-only">Actions</span>,
  className: 'w-0 py-0!',
  cell: (row) => <span className="flex justify-end gap-1">{cell(row)}</span>,
});
