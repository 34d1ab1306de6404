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
import { SECURITY_KINDS, type SecurityEvent, type SecurityKind } from '@/lib/model/accounts';
import { LIMITS } from '@/lib/model/limits';

const KINDS: Readonly<Record<SecurityKind, { label: string; tone?: Tone }>> = {
  SIGNED_IN: { label: 'Signed in' },
  SIGN_IN_FAILED: { label: 'Sign-in failed', tone: 'bad' },
  SIGNED_OUT: { label: 'Signed out' },
  TOKEN_MADE: { label: 'Token made', tone: 'accent' },
  TOKEN_REVOKED: { label: 'Token revoked', tone: 'accent' },
  INVITED: { label: 'Invited', tone: 'accent' },
  PASSWORD_RESET: { label: 'Password reset', tone: 'accent' },
  PASSWORD_SET: { label: 'Password set', tone: 'accent' },
  IDENTITY_LINKED: { label: 'Identity linked', tone: 'accent' },
  IDENTITY_UNLINKED: { label: 'Identity unlinked', tone: 'accent' },
  GROUPS_NOT_SYNCED: { label: 'Groups not synced', tone: 'warn' },
  UNLOCK_LINK_MADE: { label: 'Unlock link made', tone: 'accent' },
  WRITE_REFUSED: { label: 'Write refused', tone: 'bad' },
  EXPORTED: { label: 'Exported', tone: 'warn' },
  CONNECTION_SET: { label: 'Connection set up', tone: 'accent' },
  CONNECTION_DELETED: { label: 'Connection deleted', tone: 'accent' },
  TARGET_LINKED: { label: 'Target set up', tone: 'accent' },
  TARGET_UNLINKED: { label: 'Target unlinked', tone: 'accent' },
  ROLLED_OUT: { label: 'Rolled out', tone: 'accent' },
  HASH_KEY_RESET: { label: 'Key of HASH reset', tone: 'warn' },
};

const OPTIONS: Option<SecurityKind | ''>[] = [
  { value: '', label: 'Every event' },
  ...SECURITY_KINDS.map((value) => ({ value, label: KINDS[value].label })),
];

const PARSERS = { kind: parseAsStringLiteral(SECURITY_KINDS), page: parseAsString };

const COLUMNS: TableColumn<SecurityEvent>[] = [
  { head: 'When', className: 'w-44 whitespace-nowrap text-muted', cell: ({ at }) => moment(at) },
  { head: 'Event', className: 'w-32', cell: ({ kind }) => <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge> },
  {
    head: 'By',
    className: 'w-28 xl:w-40',
    cell: ({ actor, viaToken }) => (
      <span className="flex flex-wrap items-center gap-x-2">
        {actor === undefined ? <Nothing>Unknown</Nothing> : <Name>{actor}</Name>}
        {viaToken && <Badge>Token</Badge>}
      </span>
    ),
  },
  { head: 'Account', className: 'w-32', cell: ({ user }) => user !== undefined && <Name>{user}</Name> },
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
  const kept = `Kept for ${LIMITS.securityLogDays} days, and at most ${number(LIMITS.securityEventsPerKind)} of a kind.`;
  return (
    <Screen
      title="Security log"
      lead={`Sign-ins, credentials, refused writes and exports. ${kept}`}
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
          <SearchBox label="Search names and details" className="w-64" of={query} />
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
