'use client';

import { Crown } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionBadges } from '@/components/catalog/stewards';
import { TableCard, useUrlList } from '@/components/console/lists';
import { kindLabel, NameLink } from '@/components/console/name-link';
import { ownerTypeTitle } from '@/components/form/owners-field';
import { Term } from '@/components/help/term';
import { Sentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { count } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { isLeafType } from '@/lib/model/vocabulary';
import type { AnswerOf } from '@/lib/services/console';
import type { Ref } from '@/lib/services/refs';

type Ownership = AnswerOf<'myOwnerships'>['items'][number];

function asOwner({ kind, type = '' }: Ref): string {
  if (kind === 'collection') return 'Change the collection, its owners and what it is in.';
  if (type === 'METALAKE') return 'Every privilege, and all data that no rule denies you.';
  return isLeafType(type)
    ? 'Everything with it except managing access, unless a rule denies that.'
    : 'Everything with it and with what is in it, unless a rule denies that.';
}

function Brings({
  ownership: { ref, byItself, policies, morePolicies, actions },
}: {
  ownership: Ownership;
}): ReactNode {
  return (
    <div className="space-y-1.5">
      {byItself && <p>{asOwner(ref)}</p>}
      {!byItself && policies.length === 0 && <p className="text-muted">Nothing: no policy names such owners.</p>}
      {policies.map(({ definition, rows }) => (
        <div key={definition.name}>
          <NameLink to={{ kind: 'policy', name: definition.name }} />
          <Sentence policy={definition} rows={rows} className="pl-5 text-xs" />
        </div>
      ))}
      {morePolicies > 0 && (
        <p className="text-xs text-muted">and {count(morePolicies, 'more policy', 'more policies')}</p>
      )}
      {!!actions?.length && (
        <p className="flex flex-wrap items-center gap-1 text-xs text-muted">
          Today you may: <ActionBadges actions={actions} />
        </p>
      )}
    </div>
  );
}

export function OwnedAs({ ownership: { type, via } }: { ownership: Ownership }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Badge>{ownerTypeTitle(type)}</Badge>
      {via && (
        <span className="text-xs text-muted">
          through group <NameLink to={via} bare />
        </span>
      )}
    </span>
  );
}

const NOTHING = (
  <Empty icon={Crown} title="You own nothing">
    Objects and collections show here once you, or a group that you are in, are among their owners. Owners are added
    with Edit, on an object’s page in the Catalog.
  </Empty>
);

export function MyOwnerships(): ReactNode {
  const query = useUrlList('myOwnerships', {});
  return (
    <Screen
      title="What I own"
      lead={
        <>
          What you or your groups are an <Term of="owner">owner</Term> of, and what that lets you do.
        </>
      }
    >
      <TableCard
        title="Objects and collections"
        query={query}
        empty={NOTHING}
        keyOf={({ ref, type, via }) => JSON.stringify([ref, type, via])}
        columns={[
          {
            head: 'Name',
            className: 'w-1/4',
            cell: ({ ref }) => (
              <>
                <NameLink to={ref} />
                <p className="pl-5 text-xs text-faint">{kindLabel(ref)}</p>
              </>
            ),
          },
          { head: 'Owned as', className: 'w-1/5', cell: (row) => <OwnedAs ownership={row} /> },
          { head: 'What it lets me do', cell: (row) => <Brings ownership={row} /> },
        ]}
      />
    </Screen>
  );
}
