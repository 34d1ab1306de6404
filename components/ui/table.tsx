import clsx from 'clsx';
import type { ReactNode } from 'react';

export interface TableColumn<T> {
  readonly head: ReactNode;
  readonly cell: (row: T) => ReactNode;
  readonly className?: string;
}

export interface TableProps<T> {
  readonly rows: readonly T[];
  readonly columns: readonly (TableColumn<T> | false)[];
  readonly keyOf: (row: T, index: number) => string | number;
}

/** Draws one page of rows. Searching, sorting and paging happen on the server. */
export function Table<T>({ rows, columns, keyOf }: TableProps<T>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="relative overflow-x-auto">
      <table className="w-full text-left">
        <thead>
          <tr>
            {shown.map(({ head, className }, at) => (
              <th
                key={at}
                scope="col"
                className={clsx(
                  'h-8 px-2 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4',
                  className,
                )}
              >
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)} className="border-t hover:bg-raised/40">
              {shown.map(({ cell, className }, at) => (
                <td key={at} className={clsx('h-9 px-2 py-1.5 first:pl-4 last:pr-4', className)}>
                  {cell(row)}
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
