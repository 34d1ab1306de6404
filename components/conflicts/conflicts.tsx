'use client';

import { ShieldCheck } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { Paged, SideLink, useUrlList } from '@/components/console/lists';
import { useChosen } from '@/components/console/use-chosen';
import { Loaded } from '@/components/console/loaded';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { Screen, Split } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { REASONS } from '@/lib/model/vocabulary';
import { FindingDetails } from './finding-details';
import { FindingLine } from './finding-line';

const PARSERS = {
  severity: parseAsStringLiteral(['error', 'warning', 'info']).withDefault('error'),
  finding: parseAsString,
  page: parseAsString,
  /** The refused decision that the simulator has sent here. */
  user: parseAsString,
  object: parseAsString,
  reason: parseAsStringLiteral(REASONS),
};

const EVERY_FINDING = { finding: null, page: null, user: null, object: null, reason: null };

const LEADS = {
  error: (
    <>
      Where policies <Term of="conflict">conflict</Term>, people are refused until it is fixed.
    </>
  ),
  warning: 'Policies and tags that may not do what was meant.',
  info: 'Policies and grants that change nobody’s access today.',
};

const ALL_CLEAR = {
  error: [
    'Nobody is blocked by a conflict',
    'If policies ever contradict each other, the people under them are refused, and the cause shows here with a fix.',
  ],
  warning: [
    'No warnings',
    'A policy that does nothing, an allow for people who cannot enter the schema, or a re-tag without effect would show here.',
  ],
  info: [
    'Nothing is redundant',
    'A policy or a grant that could be removed without changing anyone’s access would show here.',
  ],
} as const;

function AllClear({ severity, warnings = 0 }: { severity: keyof typeof ALL_CLEAR; warnings?: number }): ReactNode {
  const { pathTo, viewer } = useConsole();
  const [title, text] = ALL_CLEAR[severity];
  const next = (
    <>
      {severity === 'error' && warnings > 0 && (
        <ButtonLink look="primary" href={pathTo('conflicts', { severity: 'warning' })}>
          See {count(warnings, 'warning')}
        </ButtonLink>
      )}
      <ButtonLink href={pathTo('policies')}>Write a policy</ButtonLink>
      <ButtonLink href={pathTo('simulator')}>See who can read what</ButtonLink>
    </>
  );
  return (
    <Card>
      <Empty icon={ShieldCheck} title={title + (viewer.partial ? ', as far as you may see' : '')} action={next}>
        {text}
      </Empty>
    </Card>
  );
}

export function Conflicts(): ReactNode {
  const { pathTo } = useConsole();
  const [{ severity, user, object, reason }, set] = useQueryStates(PARSERS);
  const refused = user !== null && object !== null ? { user, object, reason: reason ?? undefined } : undefined;
  const counts = useView('findingCounts', {}).data;
  const listed = useUrlList('findings', { severity, refused });
  // Another search or page has another first finding, and may not hold the chosen one.
  const query = {
    ...listed,
    search: (text: string): void => {
      void set({ finding: null });
      listed.search(text);
    },
    turn: (page: number): void => {
      void set({ finding: null });
      listed.turn(page);
    },
  };
  const chosen = useChosen('finding', query, query.data?.items[0]?.key, [severity, refused]);
  const kept = {
    severity,
    ...refused,
    q: query.text || undefined,
    page: query.params.page > 1 ? query.params.page : undefined,
  };

  const tabs = (
    <Segmented
      label="Severity"
      value={severity}
      onChange={(next) => void set({ ...EVERY_FINDING, severity: next })}
      options={[
        { value: 'error', label: 'Errors', count: counts?.error },
        { value: 'warning', label: 'Warnings', count: counts?.warning },
        { value: 'info', label: 'Redundant' },
      ]}
    />
  );

  return (
    <Screen title="Conflicts" lead={LEADS[severity]} actions={tabs}>
      <PartialNote />
      {refused && (
        <div className="flex items-center gap-3 rounded-lg border bg-surface px-4 py-1.5">
          <p className="min-w-0 flex-1 text-muted">
            Only what blocks <Name>{refused.user}</Name> on <Name>{refused.object}</Name> now.
          </p>
          <Button small onClick={() => void set(EVERY_FINDING)}>
            Show all
          </Button>
        </div>
      )}
      <Loaded query={query} framed>
        {(page) =>
          page.total === 0 && !query.text && !query.params.q && !query.isPlaceholderData ? (
            refused ? (
              <Card>
                <Empty icon={ShieldCheck} title="No conflict blocks this now">
                  It has been fixed, or it holds only at the date, revision or active roles that were simulated.
                </Empty>
              </Card>
            ) : (
              <AllClear severity={severity} warnings={counts?.warning} />
            )
          ) : (
            <Split
              list={
                <>
                  <SearchBox label="Search, also by person" className="m-2" of={query} />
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
                <FindingDetails key={chosen} findingKey={chosen} onFixed={() => void set({ finding: null })} />
              )}
            </Split>
          )
        }
      </Loaded>
    </Screen>
  );
}
