import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Paged, Rows, useList } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { Badge } from '@/components/ui/badge';
import { CopyButton } from '@/components/ui/copy-button';
import { count, number } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';
import type { AnswerOf } from '@/lib/services/console';
import { reportRow } from './reports';

type CauseRow = AnswerOf<'targetDrift'>['items'][number];

interface Props {
  readonly target: string;
  readonly cause: CauseRow;
}

function Findings({ target, cause: { id, errors, warnings, kept } }: Props): ReactNode {
  const query = useList('driftFindings', { name: target, cause: id });
  return (
    <div className="rounded-md border">
      {query.data && kept > query.data.size && (
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-1.5">
          <SearchBox label="Search the findings" className="w-56" of={query} />
        </div>
      )}
      <Loaded query={query}>
        {(page) => (
          <Paged page={page} listing={query}>
            {(rows) => <Rows>{rows.map(reportRow)}</Rows>}
          </Paged>
        )}
      </Loaded>
      {kept < errors + warnings && (
        <p className="border-t px-4 py-2 text-xs text-muted">Only the first {number(kept)} are kept here.</p>
      )}
    </div>
  );
}

function Statements({ cause: { title, statements, kept, errors, warnings } }: Pick<Props, 'cause'>): ReactNode {
  const text = statements.map((statement) => `${statement};`).join('\n');
  return (
    <div className="space-y-1">
      <div className="flex items-start gap-2">
        <pre
          tabIndex={0}
          role="group"
          aria-label={`SQL for: ${title}`}
          className="name max-h-24 min-w-0 flex-1 overflow-y-auto rounded-md bg-raised px-3 py-1.5 text-xs whitespace-pre-wrap"
        >
          {text}
        </pre>
        <CopyButton small text={text}>
          {statements.length > 1 ? `Copy ${count(statements.length, 'statement')}` : 'Copy'}
        </CopyButton>
      </div>
      {kept < errors + warnings && (
        <p className="text-xs text-warn">
          These cover only the first {count(kept, 'finding')}. Run them and verify again, or get them all from
          “tagwarden verify --all”.
        </p>
      )}
    </div>
  );
}

function CauseBadge({ of: { severity, givesMore } }: { of: CauseRow }): ReactNode {
  if (givesMore) return <Badge tone="bad">Reads too much</Badge>;
  return severity === 'error' ? <Badge tone="bad">Wrong access</Badge> : <Badge tone="warn">Warning</Badge>;
}

export function DriftCause({ target, cause }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { title, cure, statements, errors, warnings } = cause;
  return (
    <li className="space-y-1.5 px-4 py-3">
      <p className="flex items-start justify-between gap-3">
        <span className="min-w-0 font-medium wrap-anywhere">{title}</span>
        <CauseBadge of={cause} />
      </p>
      <p className="max-w-4xl wrap-anywhere text-muted">{cure}</p>
      {statements.length > 0 && <Statements cause={cause} />}
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="-ml-1 flex min-h-6 items-center gap-0.5 text-xs text-muted hover:text-ink"
      >
        <ChevronRight aria-hidden className={clsx('size-3.5 transition', isOpen && 'rotate-90')} />
        {count(errors + warnings, 'finding')}
      </button>
      {isOpen && <Findings target={target} cause={cause} />}
    </li>
  );
}
