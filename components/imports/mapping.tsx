import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ReadError } from '@/components/console/read';
import { Badge } from '@/components/ui/badge';
import { DownloadAnchor } from '@/components/ui/button';
import { Card, Nothing } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Input, Select } from '@/components/ui/inputs';
import { Notice, Skeleton } from '@/components/ui/notice';
import { Table } from '@/components/ui/table';
import { useDebounced } from '@/components/ui/use-debounced';
import { formatFault } from '@/lib/model/faults';
import {
  type MappedColumn,
  SHEET_FIELD_LABELS,
  SHEET_FIELDS,
  type SheetDescription,
  type SheetField,
  type SheetForm,
  type SheetMapping,
} from '@/lib/model/sheet-mapping';
import { distinct } from '@/lib/model/values';
import type { DescribedSheets } from '@/lib/sources/report';
import { formOf, send } from './upload';
import type { Choice } from './use-choice';

const FIELDS = SHEET_FIELDS.map((value) => ({ value, label: SHEET_FIELD_LABELS[value] }));

const ORDERS = [
  { value: '', label: 'Detect the order' },
  { value: 'dayFirst', label: 'Day first: 31/01' },
  { value: 'monthFirst', label: 'Month first: 01/31' },
] as const;

/** The fields that take a name, each with the key of a mapping that holds it. */
const NAMED = { tagColumn: ['tag', 'Tag'], attribute: ['attribute', 'Attribute'] } as const;

const FORMS: Readonly<Record<SheetForm, string>> = {
  long: 'A row for each tag',
  wide: 'A column for each tag',
  snowflake: 'Snowflake’s TAG_REFERENCES',
  databricks: 'Databricks’ column_tags',
  'csv-enricher': 'DataHub’s csv-enricher',
  people: 'Users and groups',
};

const ON_ATTRIBUTES = 'Attributes stay in the history, so leave out private columns such as a salary.';

interface Sheets extends DescribedSheets {
  readonly isReading: boolean;
  readonly error: ReadError | null;
}

const NONE: DescribedSheets = { sheets: [], mapping: [] };

/** Only so that a large manifest is not sent twice: the server recognises each file for itself. */
const looksLikeJson = async (file: File): Promise<boolean> =>
  /^\s*(\{|\[\s*[{\]])/.test(await file.slice(0, 4096).text());

/** The sheets among the chosen files, as the server reads them. */
export function useSheets({ files, excess, ...choice }: Choice): Sheets {
  const { metalake } = useConsole();
  const typed = JSON.stringify(
    choice.mapping.map((column) => ({
      ...column,
      tag: column.tag?.trim() || undefined,
      attribute: column.attribute?.trim() || undefined,
    })),
  );
  const settled = useDebounced(typed);
  const versions = files.map(({ name, size, lastModified }) => [name, size, lastModified]);
  const query = useQuery<DescribedSheets, ReadError>({
    queryKey: ['sheets', metalake, versions, excess, settled],
    gcTime: 0,
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const isJson = await Promise.all(files.map((file) => looksLikeJson(file).catch(() => false)));
      const sheets = files.filter((_, at) => !isJson[at]);
      if (sheets.length === 0 || excess) return NONE;
      const body = formOf(sheets, JSON.parse(settled) as SheetMapping);
      const result = await send<DescribedSheets>('/api/console/import/sheets', { query: { metalake }, body, signal });
      if (result.failure) throw new ReadError(result.failure);
      return result.value;
    },
  });
  return { ...(query.data ?? NONE), error: query.error, isReading: query.isFetching || typed !== settled };
}

/** What a field needs beside itself: the name of its tag or attribute, or the order in its dates. */
function Setting({
  column,
  guess,
  set,
}: {
  column: MappedColumn;
  guess?: string;
  set: (column: MappedColumn) => void;
}): ReactNode {
  const { header, field, dateOrder = '' } = column;
  if (field === 'endDate') {
    const choose = (order: typeof dateOrder): void => set({ ...column, dateOrder: order || undefined });
    return <Select aria-label={`Order of dates in ${header}`} value={dateOrder} options={ORDERS} onChange={choose} />;
  }
  if (field !== 'tagColumn' && field !== 'attribute') return null;
  const [key, label] = NAMED[field];
  return (
    <Input
      aria-label={`${label} for ${header}`}
      className="name"
      placeholder={guess ?? header}
      value={column[key] ?? ''}
      onChange={(event) => set({ ...column, [key]: event.target.value })}
    />
  );
}

function Sheet({ sheet, choice, saved }: { sheet: SheetDescription; choice: Choice; saved: SheetMapping }): ReactNode {
  const { name, headerRow, rowCount, form, problem } = sheet;
  const isFor = (header: string) => (column: MappedColumn) => column.sheet === name && column.header === header;
  const set = ({ header, field, tag, attribute, dateOrder }: MappedColumn): void => {
    const others = choice.mapping.filter((column) => !isFor(header)(column));
    const settings: Partial<Record<SheetField, object>> = {
      tagColumn: { tag },
      attribute: { attribute },
      endDate: { dateOrder },
    };
    choice.change({ mapping: [...others, { sheet: name, header, field, ...settings[field] }] });
  };
  const rows = sheet.columns.map((described, at) => {
    const chosen = choice.mapping.find(isFor(described.header));
    return {
      column: chosen ?? described,
      guess: described.attribute,
      isGuess: !chosen && !described.known,
      isRemembered: !chosen && saved.some(isFor(described.header)),
      cells: distinct(sheet.rows.map((row) => row[at] ?? '').filter(Boolean)),
    };
  });
  const hasNoTags = form === 'wide' && rows.every(({ column }) => column.field !== 'tagColumn');
  return (
    <Card
      title={`Columns of ${name}`}
      hint={`${count(rowCount, 'row')} below the header in row ${headerRow}.${form === 'people' ? ` ${ON_ATTRIBUTES}` : ''}`}
      actions={form && !hasNoTags && <Badge tone="accent">{FORMS[form]}</Badge>}
    >
      {problem && (
        <div className="px-4 pt-3">
          <Notice tone="warn">{problem}</Notice>
        </div>
      )}
      <Table
        rows={rows}
        keyOf={(_, at) => at}
        columns={[
          {
            head: 'Header',
            className: 'w-[27%]',
            cell: ({ column, isGuess, isRemembered }) => (
              <span className="flex flex-wrap items-center gap-x-2">
                <span className="name font-medium">{column.header}</span>
                {isGuess && <Badge tone="warn">Not recognised</Badge>}
                {isRemembered && <Badge>As last time</Badge>}
              </span>
            ),
          },
          {
            head: 'First values',
            className: 'max-w-0 truncate text-muted',
            cell: ({ cells }) =>
              cells.length > 0 ? <span className="name">{cells.join(' · ')}</span> : <Nothing>Empty</Nothing>,
          },
          {
            head: 'Import as',
            className: 'w-[24rem]',
            cell: ({ column, guess }) => (
              <span className="flex gap-2">
                <Select
                  aria-label={`Import ${column.header} as`}
                  className="w-48 shrink-0"
                  value={column.field}
                  options={FIELDS}
                  onChange={(field) => set({ ...column, field })}
                />
                <Setting column={column} guess={guess} set={set} />
              </span>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Mapping({
  choice,
  sheets: { sheets, mapping, error, isReading },
}: {
  choice: Choice;
  sheets: Sheets;
}): ReactNode {
  if (choice.files.length === 0) return null;
  if (error) return !choice.failure && <Notice>{error.failure.faults.map(formatFault).join('\n')}</Notice>;
  if (sheets.length === 0) return isReading && <Skeleton />;
  // With one sheet it is not named, so that the mapping fits next month's file too.
  const portable = sheets.length > 1 ? mapping : mapping.map(({ sheet, ...column }) => column);
  const file = `data:application/json,${encodeURIComponent(JSON.stringify(portable, null, 2))}`;
  return (
    <>
      {sheets.map((sheet) => (
        <Sheet key={sheet.name} sheet={sheet} choice={choice} saved={mapping} />
      ))}
      {mapping.length > 0 && (
        <DownloadAnchor download="mapping.json" href={file} look="quiet" small>
          Download this mapping, for the command line
        </DownloadAnchor>
      )}
    </>
  );
}
