import type { ReactNode } from 'react';
import { RowsCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { number } from '@/components/ui/format';
import type { FieldEdit } from '@/lib/services/plans/origin-edits';
import type { PlanSource } from '@/lib/services/plans/source';

const SHOWN = 4;

function Fields({ fields }: { fields: readonly FieldEdit[] }): ReactNode {
  return fields.map(({ field, was, is }, at) => (
    <p key={at} className="name text-xs">
      <span className="text-faint">{field}: </span>
      {was !== undefined && <del className="text-bad">{was}</del>}{' '}
      {is !== undefined && (
        <ins className="text-good no-underline">
          {was === undefined ? '+ ' : '→ '}
          {is}
        </ins>
      )}
    </p>
  ));
}

export function Edits({ source }: { source: PlanSource }): ReactNode {
  const query = useList('planEdits', { source });
  return (
    <RowsCard title="What is edited" query={query} empty="Nothing.">
      {({ kind, name, verb, fields }) => (
        <li key={`${verb} ${kind} ${name}`} className="space-y-0.5 px-4 py-2">
          <p className="text-xs text-muted first-letter:uppercase">
            {kind} {verb}
          </p>
          <p>
            {verb === 'deleted' || kind === 'metalake' || kind === 'test' || kind === 'guardrail' ? (
              <Name>{name}</Name>
            ) : (
              <NameLink to={{ kind, name }} bare />
            )}
          </p>
          <Fields fields={fields.slice(0, SHOWN)} />
          {fields.length > SHOWN && (
            <details className="space-y-0.5">
              <summary className="text-xs text-muted">{number(fields.length - SHOWN)} more</summary>
              <Fields fields={fields.slice(SHOWN)} />
            </details>
          )}
        </li>
      )}
    </RowsCard>
  );
}
