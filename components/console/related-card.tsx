import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Confirmation, ConfirmButton } from '@/components/form/confirm';
import { Badge } from '@/components/ui/badge';
import type { EntityKind } from '@/lib/model/change';
import type { Intent } from '@/lib/services/access/authority';
import type { Ref } from '@/lib/services/refs';
import type { RelatedRow, Relation } from '@/lib/services/catalog/related';
import { Row, RowsCard, useList } from './lists';
import { NameLink } from './name-link';

interface RelatedCardProps {
  readonly kind: EntityKind;
  readonly name: string;
  readonly relation: Relation;
  readonly title: string;
  readonly empty: ReactNode;
  readonly actions?: ReactNode;
  /** How to undo a direct tie. */
  readonly removal?: { intent(ref: Ref): Intent; write(ref: Ref): Confirmation };
}

export function RelatedLine({ of: { ref, note, via }, children }: { of: RelatedRow; children?: ReactNode }): ReactNode {
  return (
    <Row>
      <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 py-1">
        <NameLink to={ref} />
        {note && <Badge>{note}</Badge>}
        {via && (
          <span className="text-xs text-muted">
            through {via.kind} <NameLink to={via} bare />
          </span>
        )}
      </span>
      {children}
    </Row>
  );
}

export function RelatedCard({ kind, name, relation, removal, ...card }: RelatedCardProps): ReactNode {
  const query = useList('related', { kind, name, relation });
  return (
    <RowsCard {...card} query={query}>
      {(row) => (
        <RelatedLine key={JSON.stringify([row.ref, row.note])} of={row}>
          {removal && !row.via && (
            <ConfirmButton
              intent={removal.intent(row.ref)}
              iconOnly
              icon={X}
              label={`Remove ${row.ref.name}`}
              {...removal.write(row.ref)}
            />
          )}
        </RelatedLine>
      )}
    </RowsCard>
  );
}
