'use client';

import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, Row, Rows } from '@/components/console/lists';
import { KindIcon, Name } from '@/components/console/name-link';
import { messageOf, reaching } from '@/components/console/read';
import { useListing, useView } from '@/components/console/use-view';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/segmented';
import { Table } from '@/components/ui/table';
import type { Count, Counted, Note } from '@/lib/sources';
import type { ImportHead } from '@/lib/sources/report';

const COUNTS: Readonly<Record<Counted, string>> = {
  objects: 'Objects',
  columns: 'Columns',
  tags: 'Tags',
  assignments: 'Tag assignments',
  owners: 'Owners',
  collections: 'Collections',
  placements: 'Places in collections',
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
  { value: 'skipped', label: 'Skipped' },
  { value: 'warning', label: 'Warnings' },
  { value: 'matched', label: 'Matched' },
] as const;

const HINTS: Readonly<Record<Note['kind'], string>> = {
  skipped: 'Left out of the import.',
  warning: 'Imported, but worth a look.',
  matched: 'Taken for a name that is spelled otherwise.',
};

export function Notes({ head: { id, summary } }: { head: ImportHead }): ReactNode {
  const { metalake } = useConsole();
  const options = KINDS.map((option) => ({ ...option, count: summary.notes[option.value] }));
  const [kind, setKind] = useState(options.find(({ count }) => count > 0)?.value);
  const listing = useListing();
  const query = useView('importNotes', kind && { id, kind, ...listing.params });
  if (!kind) return null;
  const choose = (next: Note['kind']): void => {
    setKind(next);
    listing.turn(1);
  };
  const actions = (
    <>
      <Segmented label="Notes to show" value={kind} options={options} onChange={choose} />
      <a
        download
        href={`/api/console/import?${new URLSearchParams({ metalake, id: String(id) })}`}
        className={buttonClass({})}
      >
        <Download className="size-3.5" />
        All as CSV
      </a>
    </>
  );
  return (
    <ListCard
      title="Notes on the source"
      hint={HINTS[kind]}
      actions={actions}
      query={query}
      listing={listing}
      empty="None."
    >
      {(notes) => (
        <Table
          rows={notes}
          keyOf={(_, at) => at}
          columns={[
            { head: 'Place', className: 'w-1/3', cell: ({ place }) => <Name>{place}</Name> },
            { head: 'Reason', className: 'wrap-anywhere', cell: ({ reason }) => reason },
          ]}
        />
      )}
    </ListCard>
  );
}

/** `onChanged`: this person has changed the plan, so the new one is no surprise. */
export function Gone({ head, onChanged }: { head: ImportHead; onChanged: () => void }): ReactNode {
  const { id, status, mayChange, summary } = head;
  const { metalake, actions, refresh } = useConsole();
  const listing = useListing();
  const query = useView('importGone', { id, ...listing.params });
  const [refusal, setRefusal] = useState<string>();
  // Shown until the server's answer says the same.
  const [wanted, setWanted] = useState<boolean>();
  if (wanted === head.drops) setWanted(undefined);
  const set = async (drops: boolean): Promise<void> => {
    setWanted(drops);
    const { failure } = await reaching(actions.setDropping(metalake, id, drops));
    setRefusal(failure && messageOf(failure));
    await refresh();
    if (failure) setWanted(undefined);
    else onChanged();
  };
  const isOpen = mayChange && summary.droppable > 0 && (status === 'draft' || status === 'unchanged');
  const toggle = isOpen && (
    <Checkbox checked={wanted ?? head.drops} disabled={wanted !== undefined} onChange={set} className="font-medium">
      Drop {summary.droppable === 1 ? 'it' : `these ${number(summary.droppable)}`} too
    </Checkbox>
  );
  const hint = head.drops
    ? 'Dropped by this import, with all that is in them.'
    : 'The source gave these before. They stay unless you drop them.';
  return (
    <>
      <ListCard title="Gone from the source" hint={hint} actions={toggle} query={query} listing={listing} empty="None.">
        {(gone) => (
          <Rows>
            {gone.map(({ fullName, type, keptBecause }) => (
              <Row key={fullName}>
                <KindIcon of={{ kind: 'object', type }} />
                <span className={head.drops && !keptBecause ? 'flex-1 text-muted line-through' : 'flex-1'}>
                  <Name>{fullName}</Name>
                </span>
                {keptBecause && <span className="text-xs text-muted">Stays: {keptBecause}</span>}
              </Row>
            ))}
          </Rows>
        )}
      </ListCard>
      {refusal && <Notice>{refusal}</Notice>}
    </>
  );
}
