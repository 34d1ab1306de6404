import type { ReactNode } from 'react';
import { type ListQuery, Paged, Row, Rows, useList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Pending, useSettled } from '@/components/preview/preview';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Change } from '@/lib/model/change';
import type { AnswerOf } from '@/lib/services/console';
import type { PolicyKind } from './draft';

type Coverage = AnswerOf<'coverage'>;

export interface MatchesQuery {
  readonly query: ListQuery<Coverage>;
  readonly idle: boolean;
  readonly behind: boolean;
  readonly answer: Coverage | undefined;
}

/** What a policy would match after these changes. No changes: the form is not filled in yet. */
export function useMatches(policy: string, changes: readonly Change[] | undefined): MatchesQuery {
  const { behind } = useSettled(changes);
  const asked = useDebounced(changes && { policy, changes: [...changes] }, 250);
  const query = useList('coverage', asked);
  return { query, idle: !asked, behind, answer: asked && !query.error ? query.data : undefined };
}

/** A deny refuses an object, but only hides a column. */
export function matchedText(kind: PolicyKind, { objects, columns }: { objects: number; columns: number }): string[] {
  const isDeny = kind === 'DENY';
  return [
    ...(objects > 0 || columns === 0 ? [count(objects, kind === 'MASK' && objects === 0 ? 'column' : 'object')] : []),
    ...(columns > 0 ? [`${count(columns, 'column')}${isDeny ? ' hidden' : ''}`] : []),
  ];
}

const ON_TABLE = 'a table, or its schema, gets the tag in the Catalog. A tag on a column is not enough.';
const NEEDS: Partial<Record<PolicyKind, string>> = { ALLOW: ON_TABLE, FILTER: ON_TABLE };

export function Matches({ kind, of: { answer, ...pending } }: { kind: PolicyKind; of: MatchesQuery }): ReactNode {
  const { query } = pending;
  return (
    <Card
      title="Objects that match"
      hint={answer && matchedText(kind, answer).join(' and ')}
      actions={
        answer && (answer.total > answer.size || query.text) && <SearchBox label="Search" className="w-32" of={query} />
      }
    >
      <Pending {...pending}>
        {(page) => (
          <Paged
            page={page}
            listing={query}
            empty={`Nothing matches yet. It applies as soon as ${NEEDS[kind] ?? 'a table or a column gets the tag, in the Catalog.'}`}
          >
            {(refs) => (
              <Rows>
                {refs.map((ref) => (
                  <Row key={ref.name}>
                    <span className="min-w-0 flex-1">
                      <NameLink to={ref} />
                    </span>
                    {kind === 'DENY' && <Badge tone="bad">{ref.type === 'COLUMN' ? 'Hidden' : 'Denied'}</Badge>}
                  </Row>
                ))}
              </Rows>
            )}
          </Paged>
        )}
      </Pending>
    </Card>
  );
}
