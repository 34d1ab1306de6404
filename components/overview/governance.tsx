/** The parts of the Overview for someone who sees the whole metalake. */
import type { ReactNode } from 'react';
import { RevisionLink } from '@/components/changes/history';
import { Row, Rows, RowsCard, usePages } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { NameLink } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { count, moment, number } from '@/components/ui/format';
import type { AnswerOf } from '@/lib/services/console';
import { Figure, Figures } from './figures';

export function Totals({ of }: { of: AnswerOf<'totals'> | undefined }): ReactNode {
  return (
    <Figures>
      <Figure
        screen="catalog"
        label="Tables and other objects"
        value={of?.leaves}
        note={of && `in ${count(of.catalogs, 'catalog')}`}
      />
      <Figure
        screen="tags"
        label="Tags"
        value={of?.tags}
        note={of && `on ${count(of.tagged, 'object')}, not counting columns`}
      />
      <Figure screen="policies" label="Policies" value={of?.policies} note={of && `${number(of.enabled)} enabled`} />
      <Figure
        screen="people"
        label="People"
        value={of?.users}
        note={of && `${count(of.groups ?? 0, 'group')}, ${count(of.roles ?? 0, 'role')}`}
      />
    </Figures>
  );
}

export function Coverage(): ReactNode {
  return (
    <RowsCard
      title="Tag coverage by catalog"
      hint="Objects that have a tag, or inherit one."
      query={usePages('tagCoverage', {})}
      empty="No catalogs yet."
    >
      {({ leaves, tagged, kind, name, type }) => (
        <Row key={name}>
          <span className="flex w-2/5">
            <NameLink to={{ kind, name, type }} />
          </span>
          <span aria-hidden className="flex h-1.5 flex-1 overflow-hidden rounded-full bg-line">
            <span className="bg-accent" style={{ flex: tagged }} />
            <span style={{ flex: leaves - tagged }} />
          </span>
          <span className="min-w-20 text-right text-xs text-muted tabular-nums">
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
      <Loaded query={useView('history', { size: 4 })}>
        {({ items }) => (
          <Rows>
            {items.map((entry) => (
              <li key={entry.revision} className="flex items-start gap-3 px-4 py-2">
                <Badge>{entry.revision}</Badge>
                <span className="min-w-0 flex-1">
                  <RevisionLink entry={entry} />
                  <span className="block text-xs wrap-anywhere text-faint">
                    {entry.actor} · {moment(entry.at)}
                  </span>
                </span>
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
    </Card>
  );
}
