import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { withAttributesRenamed } from '@/lib/model/sql/quoting';
import type { SqlCheck } from '@/lib/services/policies/sql-check';
import { UnknownAttribute } from './attribute-inputs';

/** A refusal takes the hint's place, calmly, as most SQL is wrong while it is half typed. */
export function SqlHint({ check, children }: { check?: SqlCheck; children: string }): ReactNode {
  if (check?.refusal) return <span className="text-warn">{check.refusal}</span>;
  return `${children} Names are offered as you type, or with Ctrl+Space.`;
}

interface UnknownAttributesProps {
  readonly check: SqlCheck | undefined;
  readonly sql: string;
  readonly onChange: (sql: string) => void;
}

export function UnknownAttributes({ check, sql, onChange }: UnknownAttributesProps): ReactNode {
  const renamed = (from: string, to: string): string => withAttributesRenamed(sql, new Map([[from, to]]));
  return check?.attributes?.map((name) => (
    <UnknownAttribute key={name} name={name} onPick={(other) => onChange(renamed(name, other))} />
  ));
}

interface SqlNotesProps {
  readonly check: SqlCheck | undefined;
  /** False while they are about an earlier text, whose rewrite would undo what has been typed since. */
  readonly isCurrent: boolean;
  readonly onRewrite: (sql: string) => void;
}

export function SqlNotes({ check, isCurrent, onRewrite }: SqlNotesProps): ReactNode {
  return check?.notes.map(({ message, rewrite }) => (
    <Notice key={message} tone="warn">
      <p>{message}</p>
      {rewrite !== undefined && (
        <div className="flex items-start gap-2 text-ink">
          <Button small disabled={!isCurrent} onClick={() => onRewrite(rewrite)}>
            Write this instead
          </Button>
          <span className="max-h-24 min-w-0 overflow-hidden pt-1">
            <Code>{rewrite}</Code>
          </span>
        </div>
      )}
    </Notice>
  ));
}
