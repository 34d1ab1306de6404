'use client';

import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { RevisionLink } from '@/components/changes/history';
import { FindingLine } from '@/components/conflicts/finding-line';
import { useConsole } from '@/components/console/context';
import { ListCard, Row, Rows } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useListing, useView } from '@/components/console/use-view';
import { Sentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count, moment, number, people } from '@/components/ui/format';
import { Link } from '@/components/ui/link';

export function Errors(): ReactNode {
  const { pathTo } = useConsole();
  const listing = useListing();
  const query = useView('findings', { severity: 'error', size: 5, page: listing.params.page });
  return (
    <ListCard
      title="Failing closed"
      hint="People are refused because rules disagree or cannot be applied."
      unsearched
      query={query}
      listing={listing}
      empty="Nothing is failing closed."
    >
      {(rows) => (
        <Rows>
          {rows.map((row) => (
            <li key={row.key}>
              <Link href={pathTo('conflicts', { finding: row.key })} className="flex px-4 py-2 hover:bg-raised/50">
                <FindingLine finding={row} />
              </Link>
            </li>
          ))}
        </Rows>
      )}
    </ListCard>
  );
}

export function Expiring(): ReactNode {
  const listing = useListing();
  const query = useView('expiring', { page: listing.params.page });
  return (
    <ListCard
      title="About to expire"
      unsearched
      query={query}
      listing={listing}
      empty="No policy ends in the next 30 days."
    >
      {(rows) => (
        <Rows>
          {rows.map(({ definition, days }) => (
            <li key={definition.name} className="px-4 py-2.5">
              <div className="flex items-start justify-between gap-2 font-medium">
                <NameLink to={{ kind: 'policy', name: definition.name }} />
                <Badge tone="warn" icon={Clock}>
                  {count(days, 'day')} left
                </Badge>
              </div>
              <Sentence policy={definition} />
            </li>
          ))}
        </Rows>
      )}
    </ListCard>
  );
}

export function Exposures(): ReactNode {
  const { pathTo } = useConsole();
  const listing = useListing();
  const query = useView('exposures', { page: listing.params.page });
  return (
    <ListCard
      title="Sensitive columns readable in clear"
      hint="Columns that carry a tag on which a mask or a deny hangs."
      unsearched
      query={query}
      listing={listing}
      empty="None."
    >
      {(rows) => (
        <Rows>
          {rows.map((row) => (
            <Row key={row.name}>
              <span className="flex min-w-0 flex-1">
                <NameLink to={{ kind: 'object', name: row.name, type: 'COLUMN' }} />
              </span>
              <ButtonLink look="quiet" small href={pathTo('simulator', { view: 'object', object: row.name })}>
                {people(row.people)}
              </ButtonLink>
            </Row>
          ))}
        </Rows>
      )}
    </ListCard>
  );
}

export function Coverage(): ReactNode {
  const listing = useListing();
  const query = useView('tagCoverage', { page: listing.params.page });
  return (
    <ListCard
      title="Tag coverage"
      hint="Objects with a tag of their own (solid), or only inherited ones (pale)."
      unsearched
      query={query}
      listing={listing}
      empty="No catalogs yet."
    >
      {(rows) => (
        <Rows>
          {rows.map(({ leaves, tagged, own, ...ref }) => (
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
          ))}
        </Rows>
      )}
    </ListCard>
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
