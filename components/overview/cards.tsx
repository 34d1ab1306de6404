import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { RevisionLink } from '@/components/changes/history';
import { FindingLine } from '@/components/conflicts/finding-line';
import { useConsole } from '@/components/console/context';
import { Row, Rows, RowsCard, usePages } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Sentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count, moment, number, people } from '@/components/ui/format';
import { Link } from '@/components/ui/link';

export function Errors(): ReactNode {
  const { pathTo } = useConsole();
  const query = usePages('findings', { severity: 'error', size: 5 });
  return (
    <RowsCard
      title="Failing closed"
      hint="People are refused because rules disagree or cannot be applied."
      query={query}
      empty="Nothing is failing closed."
    >
      {(row) => (
        <li key={row.key}>
          <Link href={pathTo('conflicts', { finding: row.key })} className="flex px-4 py-2 hover:bg-raised/50">
            <FindingLine finding={row} />
          </Link>
        </li>
      )}
    </RowsCard>
  );
}

export function Expiring(): ReactNode {
  const query = usePages('expiring', {});
  return (
    <RowsCard title="About to expire" query={query} empty="No policy ends in the next 30 days.">
      {({ definition, days }) => (
        <li key={definition.name} className="px-4 py-2.5">
          <div className="flex items-start justify-between gap-2 font-medium">
            <NameLink to={{ kind: 'policy', name: definition.name }} />
            <Badge tone="warn" icon={Clock}>
              {count(days, 'day')} left
            </Badge>
          </div>
          <Sentence policy={definition} />
        </li>
      )}
    </RowsCard>
  );
}

export function Exposures(): ReactNode {
  const { pathTo } = useConsole();
  const query = usePages('exposures', {});
  return (
    <RowsCard
      title="Sensitive columns readable in clear"
      hint="Columns that carry a tag on which a mask or a deny hangs."
      query={query}
    >
      {(row) => (
        <Row key={row.name}>
          <span className="flex min-w-0 flex-1">
            <NameLink to={{ kind: 'object', name: row.name, type: 'COLUMN' }} />
          </span>
          <ButtonLink look="quiet" small href={pathTo('simulator', { view: 'object', object: row.name })}>
            {people(row.people)}
          </ButtonLink>
        </Row>
      )}
    </RowsCard>
  );
}

export function Coverage(): ReactNode {
  const query = usePages('tagCoverage', {});
  return (
    <RowsCard
      title="Tag coverage"
      hint="Objects with a tag of their own (solid), or only inherited ones (pale)."
      query={query}
      empty="No catalogs yet."
    >
      {({ leaves, tagged, own, ...ref }) => (
        <Row key={ref.name}>
          <span className="flex w-1/3">
            <NameLink to={ref} />
          </span>
          <span
            title={`${number(own)} of their own`}
            className="flex h-1.5 flex-1 overflow-hidden rounded-full bg-raised"
          >
            <span className="bg-accent" style={{ flex: own }} />
            <span className="bg-accent/30" style={{ flex: tagged - own }} />
            <span style={{ flex: leaves - tagged }} />
          </span>
          <span className="min-w-24 text-right text-xs text-muted tabular-nums">
            {number(tagged)} of {number(leaves)}
          </span>
        </Row>
      )}
    </RowsCard>
  );
}

export function Recent(): ReactNode {
  return (
    <Card title="Latest changes">
      <Loaded query={useView('history', { size: 5 })}>
        {({ items }) => (
          <Rows>
            {items.map((entry) => (
              <Row key={entry.revision}>
                <Badge>{entry.revision}</Badge>
                <span className="min-w-0 flex-1">
                  <RevisionLink entry={entry} />
                </span>
                <span className="text-right text-xs text-faint">
                  {entry.actor} · {moment(entry.at)}
                </span>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Card>
  );
}
