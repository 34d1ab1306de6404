import type { ReactNode } from 'react';
import { RowsCard, useList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Sentence } from '@/components/policies/sentence';
import { number } from '@/components/ui/format';
import type { AnswerOf } from '@/lib/services/console';
import type { FieldEdit } from '@/lib/services/plans/origin-edits';
import type { PlanSource } from '@/lib/services/plans/source';

const SHOWN = 4;

function Fields({ fields }: { fields: readonly FieldEdit[] }): ReactNode {
  return fields.map(({ field, column, was, is }, at) => (
    <p key={at} className="text-xs wrap-anywhere">
      <span className="text-faint">
        {field}
        {column !== undefined && (
          <>
            {' '}
            of <span className="name text-ink">{column}</span>
          </>
        )}
        :{' '}
      </span>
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

/** The fields that a policy's sentence is made from, and that would only repeat it in the words of a file. */
const IN_SENTENCE =
  /^(policyType|actions|effect|subjects|except|scope|bindings|mask|filter|dimension|valid|supersedes)/;

function Differences({ policy, fields }: Pick<AnswerOf<'planEdits'>['items'][number], 'policy' | 'fields'>): ReactNode {
  const shown = (policy ? fields.filter(({ field }) => !IN_SENTENCE.test(field)) : fields).slice(0, SHOWN);
  const rest = fields.filter((edit) => !shown.includes(edit));
  const was = policy?.is && fields.some(({ field }) => IN_SENTENCE.test(field)) ? policy.was : undefined;
  const is = policy?.is ?? policy?.was;
  return (
    <>
      {was && (
        <>
          <p className="text-xs text-faint">Before</p>
          <Sentence {...was} className="text-xs" />
          <p className="text-xs text-faint">After</p>
        </>
      )}
      {is && <Sentence {...is} className="text-xs" />}
      <Fields fields={shown} />
      {rest.length > 0 && (
        <details className="space-y-0.5">
          <summary className="text-xs text-muted">{policy ? 'Field by field' : `${number(rest.length)} more`}</summary>
          <Fields fields={rest} />
        </details>
      )}
    </>
  );
}

export function Edits({ source }: { source: PlanSource }): ReactNode {
  const query = useList('planEdits', { source });
  return (
    <RowsCard title="What is edited" query={query} empty="Nothing.">
      {({ kind, name, verb, policy, fields }) => (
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
          <Differences policy={policy} fields={fields} />
        </li>
      )}
    </RowsCard>
  );
}
