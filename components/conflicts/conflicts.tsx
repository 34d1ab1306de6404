'use client';

import { ShieldCheck } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { Paged, SideLink, useUrlList } from '@/components/console/lists';
import { useChosen } from '@/components/console/use-chosen';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen, Split } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { FindingDetails } from './finding-details';
import { FindingLine } from './finding-line';

const PARSERS = {
  severity: parseAsStringLiteral(['error', 'warning', 'info']).withDefault('error'),
  finding: parseAsString,
  page: parseAsString,
};

const ALL_CLEAR = {
  error: [
    'Nothing is failing closed',
    'When rules contradict each other, access is refused and the cause shows here, with ways to mend it.',
  ],
  warning: [
    'No warnings',
    'A policy that does nothing, an allow that is out of reach, or a re-tag that has no effect would show here.',
  ],
  info: ['Nothing is redundant', 'Removing any policy or grant would change someone’s access.'],
} as const;

export function Conflicts(): ReactNode {
  const { pathTo, viewer } = useConsole();
  const [{ severity }, set] = useQueryStates(PARSERS);
  const counts = useView('findingCounts', {}).data;
  const query = useUrlList('findings', { severity });
  const current = query.data?.items.every((row) => row.severity === severity) ? query : { ...query, data: undefined };
  const chosen = useChosen('finding', { first: current.data?.items[0]?.key, isCurrent: query.isCurrent }, severity);
  const kept = {
    severity,
    q: query.text || undefined,
    page: query.params.page > 1 ? query.params.page : undefined,
  };

  const tabs = (
    <Segmented
      label="Severity"
      value={severity}
      onChange={(next) => void set({ severity: next, finding: null, page: null })}
      options={[
        { value: 'error', label: 'Errors', count: counts?.error },
        { value: 'warning', label: 'Warnings', count: counts?.warning },
        { value: 'info', label: 'Redundant' },
      ]}
    />
  );

  return (
    <Screen
      title="Conflicts"
      lead="Where rules disagree, access fails closed. Each cause shows once, with ways to mend it."
      actions={tabs}
    >
      <PartialNote />
      <Loaded query={current} framed>
        {(page) =>
          page.total === 0 && !query.text && !query.params.q && !query.isPlaceholderData ? (
            <Card>
              <Empty
                icon={ShieldCheck}
                title={ALL_CLEAR[severity][0] + (viewer.partial ? ', as far as you may see' : '')}
              >
                {ALL_CLEAR[severity][1]}
              </Empty>
            </Card>
          ) : (
            <Split
              list={
                <>
                  <SearchBox label="Search by rule or object" className="m-2" of={query} />
                  <Paged page={page} listing={query}>
                    {(rows) => (
                      <nav aria-label="Findings" className="space-y-px overflow-y-auto border-t p-1.5 *:py-1.5">
                        {rows.map((row) => (
                          <SideLink
                            key={row.key}
                            href={pathTo('conflicts', { ...kept, finding: row.key })}
                            current={row.key === chosen}
                          >
                            <FindingLine finding={row} />
                          </SideLink>
                        ))}
                      </nav>
                    )}
                  </Paged>
                </>
              }
            >
              {chosen !== undefined && (
                <FindingDetails key={chosen} findingKey={chosen} onMended={() => void set({ finding: null })} />
              )}
            </Split>
          )
        }
      </Loaded>
    </Screen>
  );
}
