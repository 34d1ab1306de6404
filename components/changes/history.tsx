import { GitCompareArrows } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { ListedTable, useUrlList } from '@/components/console/lists';
import { NamePicker } from '@/components/console/pickers';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import { Checkbox, toggled } from '@/components/ui/inputs';
import { Link } from '@/components/ui/link';
import { SearchBox } from '@/components/ui/search-box';
import { BROKE_A_CHECK, channelOf, type HistoryEntry } from '@/lib/model/history';

const FILTERS = [
  { kind: 'user', label: 'Any person' },
  { kind: 'object', label: 'Any object' },
  { kind: 'tag', label: 'Any tag' },
  { kind: 'policy', label: 'Any policy' },
] as const;

const PARSERS = {
  user: parseAsString,
  object: parseAsString,
  tag: parseAsString,
  policy: parseAsString,
  page: parseAsString,
};

export function RevisionLink({ entry: { revision, title, broken } }: { entry: HistoryEntry }): ReactNode {
  return (
    <>
      <Link
        href={useConsole().pathTo('changes', { revision })}
        className="mr-2 wrap-anywhere hover:text-accent hover:underline"
      >
        {title}
      </Link>
      {broken.length > 0 && <Badge tone="bad">{BROKE_A_CHECK}</Badge>}
    </>
  );
}

function Authors({ entry: { actor, approver } }: { entry: HistoryEntry }): ReactNode {
  return (
    <>
      <span className="name">{actor}</span>
      {approver !== undefined && (
        <span className="block text-xs text-muted">
          approved by <span className="name">{approver}</span>
        </span>
      )}
    </>
  );
}

export function History(): ReactNode {
  const { pathTo } = useConsole();
  const [url, set] = useQueryStates(PARSERS);
  const filters = Object.fromEntries(FILTERS.map(({ kind }) => [kind, url[kind] ?? undefined]));
  const query = useUrlList('history', filters);
  const [ticked, setTicked] = useState<number[]>([]);
  const [from, to] = ticked.toSorted((a, b) => a - b);

  return (
    <Card>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <SearchBox label="Search" className="w-full xl:w-44 2xl:w-60" of={query} />
        {FILTERS.map(({ kind, label }) => (
          <NamePicker
            key={kind}
            aria-label={`Filter by ${kind}`}
            className="w-34 2xl:w-52"
            kinds={[kind]}
            orNew="Or one that is gone"
            placeholder={label}
            value={url[kind] ?? undefined}
            onPick={({ name }) => void set({ [kind]: name, page: null })}
            onClear={() => void set({ [kind]: null })}
          />
        ))}
        <span className="ml-auto text-xs text-muted">
          {to ? (
            <ButtonLink look="primary" small icon={GitCompareArrows} href={pathTo('changes', { from, to })}>
              Compare {from} and {to}
            </ButtonLink>
          ) : (
            'Tick two to compare them'
          )}
        </span>
      </div>
      <ListedTable
        query={query}
        empty="No revision matches all of these filters. Clear one to see more."
        keyOf={({ revision }) => revision}
        columns={[
          {
            head: 'Revision',
            className: 'w-24 tabular-nums',
            cell: ({ revision }) => (
              <Checkbox
                aria-label={`Revision ${revision}`}
                className="flex!"
                checked={ticked.includes(revision)}
                onChange={(on) => setTicked(toggled(ticked, revision, on).slice(-2))}
              >
                {revision}
              </Checkbox>
            ),
          },
          { head: 'What was done', cell: (entry) => <RevisionLink entry={entry} /> },
          { head: 'Who', className: 'w-36 xl:w-44', cell: (entry) => <Authors entry={entry} /> },
          { head: 'How', className: 'xl:w-32', cell: ({ route }) => <Badge>{channelOf(route)}</Badge> },
          { head: 'When', className: 'w-44 whitespace-nowrap text-muted', cell: ({ at }) => moment(at) },
        ]}
      />
    </Card>
  );
}
