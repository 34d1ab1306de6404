import { Ban, Check, EyeOff, Filter, FilterX, TriangleAlert } from 'lucide-react';
import dynamic from 'next/dynamic';
import { Fragment, type ReactNode, useState } from 'react';
import { Name } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Pager } from '@/components/ui/pager';
import type { ColumnOutcome } from '@/lib/engine';
import { fitsMask } from '@/lib/model/masks';
import { columnName } from '@/lib/model/names';
import { allInWords } from '@/lib/model/values';
import type { NamedMask } from '@/lib/model/vocabulary';
import type { FilterWords } from '@/lib/services/filter-words';
import type { Page } from '@/lib/services/paging';
import { Path } from './path';
import { FilterText, LongCode } from './show-all';

const SampleRows = dynamic(() => import('./sample-rows'), { ssr: false, loading: () => <div aria-busy /> });

const SHAPES: Readonly<Record<NamedMask, string>> = {
  NULLIFY: 'NULL',
  REDACT: '****',
  HASH: 'a code in place of its value',
  LAST_4: '**** and its last four characters',
  YEAR: 'the start of its year',
};

function Outcome({ column: { outcome, reason, mask, dataType } }: { column: ColumnOutcome }): ReactNode {
  if (outcome === 'CLEAR')
    return (
      <Badge tone="good" icon={Check}>
        In clear
      </Badge>
    );
  if (!mask) {
    return (
      <>
        <Badge tone="bad" icon={reason === 'DENIED' ? Ban : TriangleAlert}>
          Hidden
        </Badge>
        <span className="text-muted">{reason === 'DENIED' ? 'by a deny' : 'its masks disagree'}</span>
      </>
    );
  }
  return (
    <>
      <Badge tone="warn" icon={EyeOff}>
        Masked
      </Badge>
      {typeof mask === 'string' ? (
        <span title={mask} className="text-muted">
          Shows {fitsMask(mask, dataType) ? SHAPES[mask] : `NULL, as this mask does not fit ${dataType}`}
        </span>
      ) : (
        <LongCode>{mask.expression}</LongCode>
      )}
    </>
  );
}

interface TableAsSeenProps {
  readonly role?: 'group';
  readonly user: string;
  /** The full name of the table or view. */
  readonly leaf: string;
  readonly filter: string | null;
  readonly words: FilterWords;
  /** The attributes for lack of which the filter lets no row through. */
  readonly lacked: readonly string[];
  /** The table or column to show made-up rows of. */
  readonly sampleOf?: string;
  readonly columns: Page<ColumnOutcome>;
  readonly onPage: (page: number) => void;
}

function Rows({
  user,
  filter,
  words,
  lacked,
}: Pick<TableAsSeenProps, 'user' | 'filter' | 'words' | 'lacked'>): ReactNode {
  if (filter === null) {
    return (
      <Badge tone="good" icon={Check}>
        All rows
      </Badge>
    );
  }
  const isEmpty = lacked.length > 0;
  return (
    <>
      <Badge tone="warn" icon={isEmpty ? FilterX : Filter}>
        {isEmpty ? 'No rows' : 'Only rows where'}
      </Badge>
      <span className="min-w-0 wrap-anywhere">
        {isEmpty ? (
          `${user} has no ${allInWords(lacked, 'or')}, so no row passes.`
        ) : (
          <FilterText filter={filter} words={words} />
        )}
        {!isEmpty && words.contradiction && (
          <span className="block text-warn">No row passes, as {words.contradiction}.</span>
        )}
      </span>
    </>
  );
}

export function TableAsSeen({
  role,
  user,
  leaf,
  filter,
  words,
  lacked,
  sampleOf,
  columns,
  onPage,
}: TableAsSeenProps): ReactNode {
  const explained = columns.items.filter(({ steps }) => steps.length > 0);
  const [open, setOpen] = useState(explained.length === 1 ? explained[0]?.name : undefined);
  return (
    <Card role={role} title={`As ${user} would see it`}>
      <p className="flex items-start gap-2 px-4 py-2.5">
        <Rows user={user} filter={filter} words={words} lacked={lacked} />
      </p>
      {sampleOf !== undefined && (
        <div className="space-y-2 px-4 pb-4">
          <p className="flex items-center gap-2 text-xs text-muted">
            <Badge>Made-up rows</Badge> None of this is your data. It shows what the rules do.
          </p>
          {/* It keeps the height of the rows, so that nothing moves when they come. */}
          <div className="min-h-49.5">
            <SampleRows user={user} object={sampleOf} hasNoRows={lacked.length > 0 || !!words.contradiction} />
          </div>
        </div>
      )}
      <table aria-label="Columns" className="w-full">
        <tbody>
          {columns.items.map((column) => (
            <Fragment key={column.name}>
              <tr className="h-9 border-t">
                <th
                  scope="row"
                  className={`w-1/4 pl-4 text-left font-normal ${column.outcome === 'HIDDEN' ? 'text-faint line-through' : ''}`}
                >
                  <Name>{column.name}</Name>
                </th>
                <td className="name w-1/6 px-2 text-faint">{column.dataType}</td>
                <td className="py-1">
                  <span className="flex flex-wrap items-center gap-2">
                    <Outcome column={column} />
                  </span>
                </td>
                <td className="w-0 pr-3">
                  {column.steps.length > 0 && (
                    <Button
                      look="quiet"
                      small
                      aria-expanded={open === column.name}
                      onClick={() => setOpen(open === column.name ? undefined : column.name)}
                    >
                      Why?
                    </Button>
                  )}
                </td>
              </tr>
              {open === column.name && column.steps.length > 0 && (
                <tr>
                  <td colSpan={4} className="space-y-4 bg-canvas px-4 py-3">
                    {column.steps.map((step) => (
                      <Path
                        key={step.policy}
                        step={step}
                        user={user}
                        object={columnName(leaf, column.name)}
                        isOnColumn
                      />
                    ))}
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
      <Pager of={columns} noun="columns" onPage={onPage} />
    </Card>
  );
}
