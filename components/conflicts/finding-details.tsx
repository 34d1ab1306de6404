import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Row, RowsCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { PolicyKindBadge } from '@/components/policies/badges';
import { Sentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { capital, count, people } from '@/components/ui/format';
import { Pager } from '@/components/ui/pager';
import { SearchBox } from '@/components/ui/search-box';
import type { GrantRef } from '@/lib/engine';
import { privilegeLabel } from '@/lib/model/labels';
import type { AnswerOf } from '@/lib/services/console';
import { SEVERITY_LOOKS } from './finding-line';
import { Fixes } from './fixes';
import { RefusedViews } from './views';

const RULE = 'flex min-w-0 flex-1 basis-64 flex-col gap-2 rounded-lg border bg-canvas/60 p-3';

export function GrantSentence({
  grant: { role, effect, privilege, fullName, onMetalake },
}: {
  grant: GrantRef;
}): ReactNode {
  return (
    <p className="text-muted">
      Role <NameLink to={{ kind: 'role', name: role }} bare /> is{' '}
      {effect === 'ALLOW' ? 'granted' : <span className="text-bad">denied</span>} permission to{' '}
      <span title={privilege} className="text-ink">
        {privilegeLabel(privilege)}
      </span>{' '}
      on {onMetalake ? 'the metalake' : <NameLink to={{ kind: 'object', name: fullName }} bare />}.
    </p>
  );
}

function Hits({ finding, list }: { finding: AnswerOf<'finding'>; list: 'users' | 'objects' }): ReactNode {
  const { pathTo } = useConsole();
  const query = useList('findingHits', { key: finding.key, list });
  return (
    <RowsCard
      title={`Affects ${list === 'users' ? people(finding.users) : count(finding.objects, 'object')}`}
      query={query}
      empty="Nobody."
    >
      {({ simulate, inherited = [], ...ref }) => (
        <Row key={ref.name}>
          <span className="min-w-0 flex-1">
            <NameLink to={ref} />
            {inherited.map(({ from, tag }) => (
              <span key={`${from.name} ${tag}`} className="block text-xs leading-5 text-muted">
                inherits <Name>{tag}</Name> from <NameLink to={from} bare />
              </span>
            ))}
          </span>
          <ButtonLink look="quiet" small href={pathTo('simulator', simulate)}>
            Simulate
          </ButtonLink>
        </Row>
      )}
    </RowsCard>
  );
}

export function FindingDetails({ findingKey, onFixed }: { findingKey: string; onFixed: () => void }): ReactNode {
  const { pathOf } = useConsole();
  const query = useList('finding', { key: findingKey });
  return (
    <Loaded query={query} framed>
      {(finding) => (
        <>
          <Card padded>
            <div>
              <h2 className="flex flex-wrap items-center gap-2 text-base font-semibold">
                {finding.title}
                <span className="mr-auto flex">
                  <Badge {...SEVERITY_LOOKS[finding.severity]}>
                    {finding.severity === 'info' ? 'Harmless' : capital(finding.severity)}
                  </Badge>
                </span>
                {finding.objects > 0 && (
                  <a
                    href="#hits"
                    className="text-sm font-normal text-muted underline decoration-line-strong underline-offset-3"
                  >
                    {finding.effect}
                  </a>
                )}
              </h2>
              <p className="mt-1 wrap-anywhere text-muted">{finding.sentence}</p>
            </div>
            {finding.policies.length > finding.rules.size && (
              <div className="flex flex-wrap items-center gap-3">
                <SearchBox label="Search these policies" className="w-56" of={query} />
                {finding.rules.total === 0 && <p className="text-muted">Nothing matches “{query.params.q}”.</p>}
                <Pager of={finding.rules} onPage={query.turn} noun="policies" className="ml-auto" />
              </div>
            )}
            <div className="flex flex-wrap gap-3">
              {finding.rules.items.map(({ definition, onColumns, rows }) => (
                <article key={definition.name} className={RULE}>
                  <header className="flex items-start gap-2">
                    <PolicyKindBadge policy={definition} />
                    <span className="min-w-0 flex-1 font-medium">
                      <Name>{definition.name}</Name>
                    </span>
                    <ButtonLink
                      look="quiet"
                      small
                      icon={Pencil}
                      className="-m-1"
                      href={pathOf({ kind: 'policy', name: definition.name })}
                    >
                      Edit
                    </ButtonLink>
                  </header>
                  <Sentence policy={definition} onColumns={onColumns} rows={rows} />
                </article>
              ))}
              {finding.grants.map((grant) => (
                <article key={JSON.stringify(grant)} className={RULE}>
                  <header>
                    <Badge tone={grant.effect === 'ALLOW' ? 'good' : 'bad'}>
                      {grant.effect === 'ALLOW' ? 'Grant' : 'Denying grant'}
                    </Badge>
                  </header>
                  <GrantSentence grant={grant} />
                </article>
              ))}
            </div>
          </Card>
          {finding.kind === 'RESTRICTED_SOURCE' && <RefusedViews finding={finding} />}
          <Fixes finding={finding} onFixed={onFixed} />
          {finding.kind === 'RESTRICTED_SOURCE' && <Hits finding={finding} list="users" />}
          {finding.kind !== 'RESTRICTED_SOURCE' && finding.objects > 0 && (
            <div id="hits" className="grid items-start gap-4 xl:grid-cols-[2fr_3fr]">
              <Hits finding={finding} list="users" />
              <Hits finding={finding} list="objects" />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
