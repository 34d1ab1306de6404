'use client';

import { RefreshCw } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListedTable, useUrlList } from '@/components/console/lists';
import { Name } from '@/components/console/name-link';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, Nothing } from '@/components/ui/card';
import { moment, number } from '@/components/ui/format';
import { type Option, Select } from '@/components/ui/inputs';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import type { TableColumn } from '@/components/ui/table';
import { SECURITY_KINDS, SECURITY_LABELS, type SecurityEvent, type SecurityKind } from '@/lib/model/accounts';
import { LIMITS } from '@/lib/model/limits';

/** Any other event changes a credential or a setting, and has the accent. */
const TONES: Readonly<Partial<Record<SecurityKind, Tone>>> = {
  SIGNED_IN: 'neutral',
  SIGN_IN_FAILED: 'bad',
  SIGNED_OUT: 'neutral',
  INVITATION_VOIDED: 'warn',
  GROUPS_NOT_SYNCED: 'warn',
  ATTRIBUTES_NOT_SYNCED: 'warn',
  WRITE_REFUSED: 'bad',
  EXPORTED: 'warn',
  HASH_KEY_RESET: 'warn',
};

const OPTIONS: Option<SecurityKind | ''>[] = [
  { value: '', label: 'Every event' },
  ...SECURITY_KINDS.map((value) => ({ value, label: SECURITY_LABELS[value] })),
];

const PARSERS = { kind: parseAsStringLiteral(SECURITY_KINDS), page: parseAsString };

const COLUMNS: TableColumn<SecurityEvent>[] = [
  { head: 'When', className: 'w-44 whitespace-nowrap text-muted', cell: ({ at }) => moment(at) },
  {
    head: 'Event',
    className: 'w-32',
    cell: ({ kind }) => <Badge tone={TONES[kind] ?? 'accent'}>{SECURITY_LABELS[kind]}</Badge>,
  },
  {
    head: 'By',
    className: 'w-28 xl:w-40',
    cell: ({ actor, viaToken }) => (
      <span className="flex flex-wrap items-center gap-x-2">
        {actor === undefined ? <Nothing>Unknown</Nothing> : <Name>{actor}</Name>}
        {viaToken && <Badge>With a token</Badge>}
      </span>
    ),
  },
  { head: 'Whose account', className: 'w-32', cell: ({ user }) => user !== undefined && <Name>{user}</Name> },
  {
    head: 'Detail',
    cell: ({ detail, isServerWide }) => (
      <span className="flex flex-wrap items-start justify-between gap-2">
        <span className="min-w-0 wrap-anywhere">{detail}</span>
        {isServerWide && <Badge>Server-wide</Badge>}
      </span>
    ),
  },
];

export function SecurityLog(): ReactNode {
  const { refresh } = useConsole();
  const [{ kind }, set] = useQueryStates(PARSERS);
  const query = useUrlList('securityLog', { kind: kind ?? undefined }, { fresh: true });
  const kept = `Kept for ${LIMITS.securityLogDays} days, and at most ${number(LIMITS.securityEventsPerKind)} of each event.`;
  return (
    <Screen
      title="Security log"
      lead={`Who signed in, was invited or was refused, what was exported, and what reached a database. ${kept}`}
      actions={
        <Button icon={RefreshCw} onClick={() => refresh()}>
          Refresh
        </Button>
      }
    >
      <Card>
        <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
          <Select
            aria-label="Filter by event"
            className="w-44"
            value={kind ?? ''}
            options={OPTIONS}
            onChange={(next) => void set({ kind: next || null, page: null })}
          />
          <SearchBox label="Search the log" className="w-64" of={query} />
        </div>
        <ListedTable
          query={query}
          empty={kind ? 'Nothing of this kind has happened.' : 'Nothing has happened yet.'}
          keyOf={({ id }) => id}
          columns={COLUMNS}
        />
      </Card>
    </Screen>
  );
}
