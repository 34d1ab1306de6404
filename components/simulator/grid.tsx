import { ChevronRight, Grid3x3, ListFilter } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Paged } from '@/components/console/lists';
import { KindIcon, Name, NameLink } from '@/components/console/name-link';
import { useUrlListing } from '@/components/console/use-url';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Chip } from '@/components/ui/chips';
import { count, people } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import { Empty } from '@/components/ui/notice';
import { Pager } from '@/components/ui/pager';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { useWindow } from '@/components/ui/use-window';
import { verbOf } from '@/lib/model/labels';
import { shortName } from '@/lib/model/names';
import { isLeafType } from '@/lib/model/vocabulary';
import type { Grid as GridAnswer, RowHead } from '@/lib/services/access/grid';
import type { Ref } from '@/lib/services/refs';
import { GridCell, MARKED } from './grid-cell';
import { STATUS_LOOKS } from './status';
import { useRovingFocus } from './use-roving-focus';
import { type Simulation, useSimulation } from './use-simulation';

const ROLL_UPS = { user: 'People', group: 'Groups', role: 'Roles', attribute: 'Attribute' };
const NO_ATTRIBUTES = 'Nobody has an attribute yet. Give one to a user or a group under People.';
const EVERYONE = { group: null, role: null, value: null, q: null, page: null };

/** As many columns as fit beside the navigation and the row names. */
const fittingColumns = (): number => Math.max(3, Math.min(12, Math.floor((innerWidth - 450) / 102)));

const isLeaf = ({ type = '' }: Ref): boolean => isLeafType(type);
const into = (under: string | null): Parameters<Simulation['set']>[0] => ({ under, objectQ: null, objectPage: null });

function RowName({ row, attribute }: { row: RowHead; attribute?: string }): ReactNode {
  if (row.kind !== 'value') return <NameLink to={row} />;
  return (
    <span className="inline-flex max-w-full items-start gap-1.5 wrap-anywhere">
      <ListFilter aria-hidden className="mt-px size-3.5 shrink-0 text-faint" />
      {row.name === '' ? <span className="text-muted">No {attribute}</span> : <Name>{row.name}</Name>}
    </span>
  );
}

function AttributeSelect({ value, names }: { value: string; names: readonly string[] }): ReactNode {
  const { set } = useSimulation();
  return (
    <Select
      aria-label="Attribute"
      className="w-40"
      value={value}
      options={names.includes(value) ? names : [value, ...names]}
      onChange={(attribute) => set({ attribute, ...EVERYONE })}
    />
  );
}

function Cells({ grid: { by, attribute, rows, columns, cells } }: { grid: GridAnswer }): ReactNode {
  const { set, explain } = useSimulation();
  const roving = useRovingFocus();
  const open = (row: RowHead, column: Ref): void => {
    if (row.kind === 'user' && isLeaf(column)) return explain(row.name, column.name);
    // Objects first, then people: a click never opens two levels at once.
    const members = { by: 'user', attribute: attribute ?? null, ...EVERYONE, [row.kind]: row.name } as const;
    set(isLeaf(column) ? members : into(column.name), { history: 'push' });
  };
  // A few columns stay narrow, and this takes up the rest of each row.
  const spare = columns.items.length < 5 && <td aria-hidden style={{ width: `${(5 - columns.items.length) * 15}%` }} />;
  return (
    <div className="overflow-x-auto">
      <table
        {...roving}
        aria-label="Decisions"
        className="w-full table-fixed"
        style={{ minWidth: 200 + columns.items.length * 96 }}
      >
        <thead>
          <tr>
            <th scope="col" className="w-50 pb-1.5 pl-4 text-left align-bottom text-xs font-medium text-muted">
              {attribute ?? ROLL_UPS[by]}
            </th>
            {columns.items.map((column) => (
              <th
                key={column.name}
                scope="col"
                className="px-1 pt-2 pb-1.5 align-top text-xs font-normal *:flex-col *:items-center *:gap-0.5"
              >
                {isLeaf(column) ? (
                  <NameLink to={column} short />
                ) : (
                  <button
                    type="button"
                    title={`Open ${column.name}`}
                    onClick={() => set(into(column.name), { history: 'push' })}
                    className="inline-flex items-start gap-1.5 hover:text-accent"
                  >
                    <KindIcon of={column} className="mt-[3px]" />
                    <Name>{shortName(column.name)}</Name>
                    <span className="text-faint tabular-nums">{count(column.size, 'object')}</span>
                  </button>
                )}
              </th>
            ))}
            {spare}
          </tr>
        </thead>
        <tbody>
          {rows.items.map((row, down) => (
            <tr key={row.name} className="border-t">
              <th scope="row" className="py-1 pr-2 pl-4 text-left font-normal">
                <span className="flex flex-col items-start leading-4">
                  <RowName row={row} attribute={attribute} />
                  {row.kind !== 'user' && (
                    <span className="pl-5 text-xs text-faint tabular-nums">{people(row.size)}</span>
                  )}
                </span>
              </th>
              {columns.items.map((column, across) => (
                <td key={column.name} className="p-0.5 last:pr-2">
                  <GridCell
                    cell={cells[across]?.[down] ?? null}
                    size={row.kind === 'user' ? undefined : row.size}
                    label={`${row.name || `No ${attribute}`} on ${column.name}`}
                    onOpen={() => open(row, column)}
                  />
                </td>
              ))}
              {spare}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Legend({ grid: { by, columns } }: { grid: GridAnswer }): ReactNode {
  const verb = verbOf(useSimulation().url.action);
  const whose = by === 'attribute' ? 'the people with each value' : `the ${by}’s people`;
  const rollUp =
    by === 'user'
      ? `How many of the objects each person can ${verb}.`
      : columns.items.every(isLeaf)
        ? `How many of ${whose} can ${verb} each object.`
        : `How many of ${whose} can ${verb} something there, and how many objects between them.`;
  const text =
    by === 'user' && columns.items.every(isLeaf) ? 'Click a decision to see why.' : `${rollUp} Click to go deeper.`;
  return (
    <div
      role="note"
      aria-label="Legend"
      className="flex flex-wrap items-center gap-2 border-b px-4 py-1.5 text-xs text-muted"
    >
      <p className="min-w-0 flex-1 basis-64">{text}</p>
      {MARKED.map((status) => {
        const { word, ...look } = STATUS_LOOKS[status];
        return (
          <Badge key={status} {...look}>
            {word}
          </Badge>
        );
      })}
    </div>
  );
}

function Trail({ path }: { path: readonly Ref[] }): ReactNode {
  const { set } = useSimulation();
  return (
    <nav aria-label="Objects shown" className="flex min-h-9 flex-1 flex-wrap items-center px-2">
      <Button look="quiet" small onClick={() => set(into(null), { history: 'push' })}>
        All catalogs
      </Button>
      {path.map(({ name }) => (
        <Fragment key={name}>
          <ChevronRight className="size-3 text-faint" />
          <Button look="quiet" small onClick={() => set(into(name), { history: 'push' })}>
            <Name>{shortName(name)}</Name>
          </Button>
        </Fragment>
      ))}
    </nav>
  );
}

export function Grid(): ReactNode {
  const { pathTo } = useConsole();
  const { url, set, circumstances } = useSimulation();
  const down = useUrlListing();
  const across = useUrlListing({ q: 'objectQ', page: 'objectPage' });
  const query = useView(
    'grid',
    {
      ...circumstances,
      by: url.by ?? undefined,
      group: url.group ?? undefined,
      role: url.role ?? undefined,
      attribute: url.attribute ?? undefined,
      value: url.value ?? undefined,
      under: url.under ?? undefined,
      rowSearch: down.params.q,
      rowPage: down.params.page,
      columnSearch: across.params.q,
      columnPage: across.params.page,
      columns: useWindow('resize', fittingColumns, 8),
    },
    { prefetch: false },
  );
  const by = url.by ?? query.data?.by ?? 'group';
  const within = url.group ?? url.role;
  const attribute = url.attribute ?? query.data?.attribute;
  const noObjects = (
    <Empty
      icon={Grid3x3}
      title="There are no objects here yet"
      action={<ButtonLink href={pathTo('catalog')}>Go to the catalog</ButtonLink>}
    >
      Add a table, and this grid shows who can read it.
    </Empty>
  );

  return (
    <Card>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <Segmented label="Rows" value={by} options={ROLL_UPS} onChange={(by) => set({ by, ...EVERYONE })} />
        {by === 'attribute' && attribute !== undefined && (
          <AttributeSelect value={attribute} names={query.data?.attributes ?? []} />
        )}
        <SearchBox
          label={`Search ${by === 'attribute' ? 'values' : ROLL_UPS[by].toLowerCase()}`}
          className="w-44"
          of={down}
        />
        {within !== null && (
          <Chip label={within} onRemove={() => set({ group: null, role: null })}>
            <KindIcon of={{ kind: url.group === null ? 'role' : 'group' }} />
          </Chip>
        )}
        {by === 'user' && url.attribute !== null && url.value !== null && (
          <Chip
            label={url.value === '' ? `No ${url.attribute}` : `${url.attribute}: ${url.value}`}
            onRemove={() => set({ value: null })}
          />
        )}
        <SearchBox label="Search objects" className="ml-auto w-44" of={across} />
      </div>
      <div className="flex items-center border-b bg-canvas/60">
        <Trail path={query.data?.path ?? []} />
        {query.data && <Pager of={query.data.columns} noun="objects" className="" onPage={across.turn} />}
      </div>
      <Loaded query={query}>
        {(grid) => (
          <Paged
            page={grid.columns.total === 0 ? grid.columns : grid.rows}
            listing={grid.columns.total === 0 ? across : down}
            empty={
              grid.columns.total === 0 ? noObjects : grid.by === 'attribute' ? NO_ATTRIBUTES : 'Nobody is here yet.'
            }
          >
            {() => (
              <>
                <Legend grid={grid} />
                <Cells grid={grid} />
              </>
            )}
          </Paged>
        )}
      </Loaded>
    </Card>
  );
}
