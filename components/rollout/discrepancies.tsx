/** What the access review and the simulator say of engines that differ from them. */
import type { ReactNode } from 'react';
import { type ListQuery, RowsCard, usePages } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Badge, type Tone } from '@/components/ui/badge';
import { number } from '@/components/ui/format';
import type { DiscrepancyKind } from '@/lib/model/targets';
import type { AnswerOf, ParamsOf } from '@/lib/services/console';
import { TargetLink } from './status';

const KINDS: Record<DiscrepancyKind, { label: string; tone: Tone }> = {
  drift: { label: 'Drift', tone: 'bad' },
  revocation_waiting: { label: 'Not yet revoked', tone: 'bad' },
  unconfirmed: { label: 'Unconfirmed', tone: 'warn' },
  gain_waiting: { label: 'Rollout waiting', tone: 'neutral' },
};

type Answer = AnswerOf<'discrepancies'>;

export type Discrepancies = ListQuery<Answer>;

/** Engines are known only as they are now, so a past revision or another date has no `focus`. */
export function useDiscrepancies(focus: Omit<ParamsOf<'discrepancies'>, 'page'> | undefined): Discrepancies {
  const query = usePages('discrepancies', focus, { ages: true });
  return focus && !query.error ? query : { ...query, data: undefined };
}

function People({ row: { who, more } }: { row: Answer['rows']['items'][number] }): ReactNode {
  if (who.length === 0) return null;
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-0.5">
      {who.map(({ user, login }) =>
        user === undefined ? (
          <span key={`login ${login}`} className="text-muted">
            the login <Name>{login}</Name>
          </span>
        ) : (
          <NameLink key={user} to={{ kind: 'user', name: user }} />
        ),
      )}
      {more > 0 && <span className="text-muted">and {number(more)} more</span>}
    </p>
  );
}

export function DiscrepancyCard({ of: query }: { of: Discrepancies }): ReactNode {
  return (
    <RowsCard
      title="Where the engines differ"
      hint="The policies decide one thing, and an engine is known to do another, or may."
      query={{ ...query, data: query.data?.rows }}
      onlyIfAny
    >
      {(row, at) => (
        <li key={at} className="flex items-start gap-3 px-4 py-2">
          <span className="flex w-28 shrink-0">
            <Badge tone={KINDS[row.kind].tone}>{KINDS[row.kind].label}</Badge>
          </span>
          <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
            <p className="flex flex-wrap items-center justify-between gap-x-3">
              {row.type ? (
                <NameLink to={{ kind: 'object', type: row.type, name: row.object }} />
              ) : (
                <Name>{row.object}</Name>
              )}
              {row.target !== undefined && <TargetLink name={row.target} />}
            </p>
            <People row={row} />
            <p className="text-muted">{row.message}</p>
          </div>
        </li>
      )}
    </RowsCard>
  );
}
