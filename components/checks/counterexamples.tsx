import type { ReactNode } from 'react';
import type { ListQuery } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { Pager } from '@/components/ui/pager';
import type { Counterexample } from '@/lib/services/findings/checks';
import type { Page } from '@/lib/services/paging';

export function Counterexamples({ query }: { query: ListQuery<Page<Counterexample>> }): ReactNode {
  // A guardrail also breaks by losing its scope, and then has none.
  if (query.data?.total === 0) return null;
  return (
    <div className="rounded-md border bg-canvas/60">
      <Loaded query={query}>
        {(page) => (
          <>
            <ul aria-label="Counterexamples" className="space-y-1 px-4 py-2">
              {page.items.map(({ user, object }) => (
                <li key={JSON.stringify([user, object.name])} className="flex flex-wrap gap-x-2">
                  <NameLink to={{ kind: 'user', name: user }} /> <span className="text-muted">reads in clear</span>{' '}
                  <NameLink to={object} />
                </li>
              ))}
            </ul>
            <Pager of={page} noun="counterexamples" onPage={query.turn} />
          </>
        )}
      </Loaded>
    </div>
  );
}
