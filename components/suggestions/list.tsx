import type { ReactNode } from 'react';
import { Name, NameLink, TagChip } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { Code, Nothing } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/inputs';
import { Table } from '@/components/ui/table';
import { tagText } from '@/lib/model/tagging';
import type { AnswerOf } from '@/lib/services/console';
import type { Picks } from './use-picks';

type Answer = AnswerOf<'suggestions'>;
type Row = Answer['rows']['items'][number];

export function SuggestionList({ answer: { rows, tag, fitting }, picks }: { answer: Answer; picks: Picks }): ReactNode {
  const { allOf, columns } = picks.picked;
  return (
    <Table<Row>
      rows={rows.items}
      keyOf={({ name }) => name}
      columns={[
        {
          head: (
            <Checkbox
              aria-label="Keep all"
              className="flex!"
              disabled={fitting === 0}
              checked={!!allOf && columns.length === 0}
              onChange={picks.setAll}
            />
          ),
          className: 'w-0',
          cell: ({ name, fits }) => (
            <Checkbox
              aria-label={`Keep ${name}`}
              className="flex!"
              disabled={!fits}
              checked={fits && picks.has(name)}
              onChange={(on) => picks.set(name, on)}
            />
          ),
        },
        { head: 'Column', cell: ({ name }) => <NameLink to={{ kind: 'object', name, type: 'COLUMN' }} /> },
        {
          head: 'Type',
          className: 'min-w-28 text-muted',
          cell: ({ dataType }) => (dataType ? <Name>{dataType}</Name> : <Nothing>Not stated</Nothing>),
        },
        {
          head: 'Why',
          cell: ({ label, phrase }) => (
            <>
              {label} <span className="text-muted">· ends in</span> <Code>{phrase.replace(/^\*/, '')}</Code>
            </>
          ),
        },
        {
          head: 'Suggested tag',
          cell: ({ values, fits }) =>
            fits && tag.exists ? (
              <TagChip tag={tag.name} values={values} />
            ) : (
              <>
                <Code>{tagText({ tag: tag.name, values })}</Code>{' '}
                {!fits && <Badge tone="warn">The tag lacks this value</Badge>}
              </>
            ),
        },
      ]}
    />
  );
}
