import clsx from 'clsx';
import { Check, EyeOff, Filter, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Refusal } from '@/components/console/refusal';
import { useView } from '@/components/console/use-view';
import { count } from '@/components/ui/format';
import { Skeleton } from '@/components/ui/notice';
import { inWords } from '@/lib/model/values';
import type { SampleRows as Sample } from '@/lib/services/access/sample';
import { useSimulation } from './use-simulation';

type Row = Sample['rows'][number];

function Fate({ removedBy }: Pick<Row, 'removedBy'>): ReactNode {
  const [Icon, tone] = removedBy.length === 0 ? [Check, 'text-good'] : [X, 'text-bad'];
  const text = removedBy.length === 0 ? 'Seen' : `Removed by ${inWords(removedBy)}`;
  return (
    <span title={text} className="flex max-w-80 items-center gap-1.5">
      <Icon aria-hidden className={clsx('size-3 shrink-0', tone)} />
      <span className="truncate">{text}</span>
    </span>
  );
}

function Cell({ stored, seen, column }: Row['cells'][number] & { column?: Sample['columns'][number] }): ReactNode {
  if (column?.problem) return <span className="text-muted">?</span>;
  const title = column?.masked ? `${stored ?? 'NULL'} becomes ${seen ?? 'NULL'}` : (seen ?? undefined);
  return (
    <span title={title} className={clsx('name block max-w-44 truncate', seen === null && 'text-muted italic')}>
      {seen ?? 'NULL'}
    </span>
  );
}

function Rows({ sample: { columns, rows } }: { sample: Sample }): ReactNode {
  const isFiltered = columns.some(({ filtered }) => filtered) || rows.some(({ removedBy }) => removedBy.length > 0);
  return (
    <figure tabIndex={0} aria-label="Sample" className="overflow-x-auto rounded-md border -outline-offset-2">
      <table aria-label="Made-up rows" className="w-full text-left text-xs whitespace-nowrap">
        <thead>
          <tr className="h-7 text-muted *:px-2 *:font-medium *:first:pl-3 *:last:pr-3">
            {isFiltered && <th scope="col">Row</th>}
            {columns.map(({ name, masked, filtered }) => (
              <th key={name} scope="col">
                <span className="flex items-center gap-1">
                  <span className="name">{name}</span>
                  {filtered && <Filter role="img" aria-label="filtered" className="size-3 text-warn" />}
                  {masked && <EyeOff role="img" aria-label="masked" className="size-3 text-warn" />}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cells, removedBy }, down) => (
            <tr
              key={down}
              className={clsx(
                'h-7 border-t *:px-2 *:first:pl-3 *:last:pr-3',
                removedBy.length > 0 && 'bg-canvas text-muted [&>td]:line-through',
              )}
            >
              {isFiltered && (
                <th scope="row" className="font-normal">
                  <Fate removedBy={removedBy} />
                </th>
              )}
              {cells.map((cell, across) => (
                <td key={across}>
                  <Cell {...cell} column={columns[across]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </figure>
  );
}

function notesOn({ columns, rows, more, problem }: Sample, hasNoRows: boolean): string[] {
  const passing = rows.filter(({ removedBy }) => removedBy.length === 0).length;
  return [
    problem && `The filter of ${inWords(problem.policies)} cannot be run on made-up rows: ${problem.cause}.`,
    ...columns.map(({ name, problem }) => problem && `The mask on ${name} cannot be run on made-up rows: ${problem}.`),
    !problem &&
      passing === 0 &&
      !hasNoRows &&
      'No made-up row passes the filter. That does not tell whether a real one would.',
    more > 0 && `${count(more, 'more column is', 'more columns are')} left out here.`,
  ].flatMap((note) => note || []);
}

interface SampleRowsProps {
  readonly user: string;
  readonly object: string;
  /** The explanation has already said that no row can pass. */
  readonly hasNoRows: boolean;
}

export default function SampleRows({ hasNoRows, ...asked }: SampleRowsProps): ReactNode {
  const { circumstances } = useSimulation();
  const { data, error } = useView('sampleRows', { ...asked, ...circumstances }, { background: true, prefetch: false });
  if (error) return <Refusal error={error} />;
  if (data === undefined) return <Skeleton />;
  if (data === null) return <p className="text-muted">There is no column to show.</p>;
  return (
    <>
      {data.rows.length > 0 && <Rows sample={data} />}
      {notesOn(data, hasNoRows).map((note) => (
        <p key={note} className="pt-1.5 text-xs wrap-anywhere text-muted">
          {note}
        </p>
      ))}
    </>
  );
}
