import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, useList } from '@/components/console/lists';
import { Name } from '@/components/console/name-link';
import { DownloadAnchor } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Segmented } from '@/components/ui/segmented';
import { Table } from '@/components/ui/table';
import type { Count, Counted, Note } from '@/lib/sources';
import type { ImportHead } from '@/lib/sources/report';

const COUNTS: Readonly<Record<Counted, string>> = {
  objects: 'Objects',
  columns: 'Columns',
  tags: 'Tags',
  assignments: 'Tags put on objects',
  owners: 'Owners',
  collections: 'Collections',
  placements: 'Places in collections',
  attributes: 'Values of attributes',
  users: 'Users',
  groups: 'Groups',
  members: 'Memberships',
  roles: 'Roles',
  policies: 'Policies',
};

export function Counts({ counts }: { counts: Readonly<Record<Counted, Count>> }): ReactNode {
  const shown = (Object.entries(counts) as [Counted, Count][]).filter(([, { read, removed }]) => read + removed > 0);
  if (shown.length === 0) return null;
  return (
    <Card padded>
      <dl aria-label="What was read" className="flex flex-wrap gap-x-10 gap-y-3">
        {shown.map(([what, { read, added, removed }]) => (
          <div key={what}>
            <dt className="text-xs text-muted">{COUNTS[what]}</dt>
            <dd className="flex items-baseline gap-2 tabular-nums">
              <span className="text-xl font-semibold tracking-tight">{number(read)}</span>{' '}
              {added > 0 && <span className="text-xs font-medium text-good">{number(added)} new</span>}{' '}
              {removed > 0 && <span className="text-xs font-medium text-bad">{number(removed)} removed</span>}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

const KINDS = [
  {
    value: 'taken-over',
    label: 'Taken over',
    hint: 'It may be a renamed table or column, so it has the old one’s restrictions until someone decides.',
  },
  { value: 'renamed', label: 'Renamed', hint: 'The database knows it by the same id under a new name.' },
  { value: 'changed', label: 'People', hint: 'Whose attributes change, and whose access is to end.' },
  { value: 'skipped', label: 'Skipped', hint: 'Left out of the import.' },
  { value: 'warning', label: 'Warnings', hint: 'Imported, but worth a look.' },
  { value: 'matched', label: 'Matched', hint: 'Matched to an existing name that is spelled differently.' },
] as const;

export function NoteTable({ notes }: { notes: readonly Note[] }): ReactNode {
  const isOfPeople = notes[0]?.kind === 'changed';
  return (
    <Table
      rows={notes}
      keyOf={(_, at) => at}
      columns={[
        { head: isOfPeople ? 'Who' : 'Place', className: 'w-1/3', cell: ({ place }) => <Name>{place}</Name> },
        { head: isOfPeople ? 'Change' : 'Reason', className: 'wrap-anywhere', cell: ({ reason }) => reason },
      ]}
    />
  );
}

export function Notes({ head: { id, summary } }: { head: ImportHead }): ReactNode {
  const { metalake } = useConsole();
  const options = KINDS.map((option) => ({ ...option, count: summary.notes[option.value] ?? 0 })).filter(
    ({ value, count }) => count > 0 || !['taken-over', 'renamed', 'changed'].includes(value),
  );
  const [kind, setKind] = useState(options.find(({ count }) => count > 0)?.value);
  const query = useList('importNotes', kind && { id, kind });
  if (!kind) return null;
  const choose = (next: typeof kind): void => {
    setKind(next);
    query.turn(1);
  };
  const actions = (
    <>
      <Segmented label="Notes to show" value={kind} options={options} onChange={choose} />
      <DownloadAnchor href={`/api/console/import?${new URLSearchParams({ metalake, id: String(id) })}`}>
        All as CSV
      </DownloadAnchor>
    </>
  );
  return (
    <ListCard
      title="Notes on the source"
      hint={options.find(({ value }) => value === kind)?.hint}
      actions={actions}
      query={query}
    >
      {(notes) => <NoteTable notes={notes} />}
    </ListCard>
  );
}
