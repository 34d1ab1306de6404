import type { ReactNode } from 'react';
import { Paged, Row, Rows, useList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Pending, useSettled } from '@/components/preview/preview';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Change } from '@/lib/model/change';

/** The objects that a policy would match after these changes. No changes: the form is not filled in yet. */
export function Matches({ policy, changes }: { policy: string; changes: readonly Change[] | undefined }): ReactNode {
  const { behind } = useSettled(changes);
  const asked = useDebounced(changes && { policy, changes: [...changes] }, 250);
  const query = useList('coverage', asked);
  const answer = asked && !query.error ? query.data : undefined;
  return (
    <Card
      title="Objects that match"
      hint={answer && !query.params.q && count(answer.total, 'object')}
      actions={
        answer && (answer.total > answer.size || query.text) && <SearchBox label="Search" className="w-32" of={query} />
      }
    >
      <Pending query={query} idle={!asked} behind={behind}>
        {(page) => (
          <Paged
            page={page}
            listing={query}
            empty="Nothing matches yet. It takes hold when an object in its scope gets the tag."
          >
            {(refs) => (
              <Rows>
                {refs.map((ref) => (
                  <Row key={ref.name}>
                    <NameLink to={ref} />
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
