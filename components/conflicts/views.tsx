import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Listed, RowsCard, useList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { ButtonLink } from '@/components/ui/button';
import { count, number } from '@/components/ui/format';
import type { AnswerOf } from '@/lib/services/console';

const PAIR = 'grid items-start gap-x-4 gap-y-1 md:grid-cols-[2fr_3fr]';

/** The views of a finding, each with the tables and columns that the policy restricts. */
export function RefusedViews({ finding }: { finding: AnswerOf<'finding'> }): ReactNode {
  const { pathTo } = useConsole();
  const query = useList('findingSources', { key: finding.key });
  return (
    <div id="hits">
      <RowsCard
        title={`Refuses ${count(finding.objects, 'view')}`}
        hint="A view reads with its owner’s rights, so it would get round the policy."
        query={query}
      >
        {({ view, sources, more }) => (
          <li key={view.name} aria-label={view.name} className="flex items-start gap-3 px-4 py-2">
            <div className={`${PAIR} min-w-0 flex-1`}>
              <div>
                <NameLink to={view} />
              </div>
              <ul className="space-y-1">
                {sources.map(({ source, through }) => (
                  <li key={source.name} className="text-muted">
                    reads <NameLink to={source} bare />
                    {through && (
                      <>
                        {' through '}
                        <NameLink to={through} bare short />
                      </>
                    )}
                  </li>
                ))}
                {more > 0 && <li className="text-muted">and {number(more)} more</li>}
              </ul>
            </div>
            <ButtonLink
              look="quiet"
              small
              className="-my-1"
              href={pathTo('simulator', { view: 'object', object: view.name, action: finding.action })}
            >
              Simulate
            </ButtonLink>
          </li>
        )}
      </RowsCard>
    </div>
  );
}

/** The views that a fix does not resolve, and why. */
export function LeftViews({ findingKey, id, total }: { findingKey: string; id: string; total: number }): ReactNode {
  const query = useList('fixLeaves', { key: findingKey, id });
  const title = `${count(total, 'view')} ${total === 1 ? 'stays' : 'stay'} refused`;
  return (
    <section aria-label={title} className="rounded-lg border bg-canvas/60 text-xs leading-5">
      <p className="px-3 pt-2 font-medium">{title}</p>
      <Listed query={query}>
        {(rows) => (
          <ul className="space-y-1 px-3 pt-1 pb-2">
            {rows.map(({ ref, why }) => (
              <li key={ref.name} className={PAIR}>
                <div>
                  <NameLink to={ref} />
                </div>
                <p className="wrap-anywhere text-muted">{why}</p>
              </li>
            ))}
          </ul>
        )}
      </Listed>
    </section>
  );
}
