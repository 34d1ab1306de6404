'use client';

import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { messageOf } from '@/components/console/read';
import { Loaded, useView } from '@/components/console/use-view';
import { useWrite } from '@/components/console/use-write';
import { OWNERS_ONLY } from '@/components/form/opens';
import { Preview } from '@/components/preview/preview';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Blank, Notice } from '@/components/ui/notice';
import type { FindingKind, PlanSummary } from '@/lib/engine';
import type { Failure } from '@/lib/model/faults';
import type { AnswerOf } from '@/lib/views';

const BY_HAND: Partial<Record<FindingKind, string>> = {
  BROKEN_FILTER: 'Or correct the filter, or add the column to the object in the catalog.',
  UNKNOWN_COLUMNS: 'Or, usually better, list the object’s columns in the catalog.',
};

function Consequences({ summary: { gained, lost, changed } }: { summary: PlanSummary }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {gained > 0 && <Badge tone="good">{number(gained)} gained</Badge>}
      {lost > 0 && <Badge tone="bad">{number(lost)} lost</Badge>}
      {changed > 0 && <Badge tone="warn">{number(changed)} changed</Badge>}
      {gained + lost + changed === 0 && <Badge>Data access stays the same</Badge>}
    </span>
  );
}

function FixRow({ fix, onMended }: { fix: AnswerOf<'fixes'>[number]; onMended: () => void }): ReactNode {
  const { canWrite } = useConsole().viewer;
  const write = useWrite();
  const [previewing, setPreviewing] = useState(false);
  const [{ busy, failure }, setProgress] = useState<{ busy?: boolean; failure?: Failure }>({});
  const guard = canWrite ? {} : { disabled: true, title: OWNERS_ONLY };
  const apply = async (): Promise<void> => {
    setProgress({ busy: true });
    const result = await write(fix.changes, `Applied the fix “${fix.title}”`);
    setProgress({ failure: result.failure });
    if (!result.failure) onMended();
  };
  return (
    <li aria-label={fix.title} className="space-y-3 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-medium">
            <span className="mr-2">{fix.title}</span>
            <Consequences summary={fix.summary} />
          </p>
          <p className="text-xs leading-5 text-muted">{fix.detail}</p>
        </div>
        <Button look="quiet" small aria-expanded={previewing} onClick={() => setPreviewing(!previewing)} {...guard}>
          Preview
        </Button>
        <Button small busy={busy} onClick={apply} {...guard}>
          Apply
        </Button>
      </div>
      {failure && <Notice>{messageOf(failure)}</Notice>}
      {previewing && (
        <div className="grid items-start gap-3 rounded-lg bg-canvas p-3 xl:grid-cols-2">
          <Preview changes={fix.changes} />
        </div>
      )}
    </li>
  );
}

export function Fixes({
  findingKey,
  kind,
  onMended,
}: {
  findingKey: string;
  kind: FindingKind;
  onMended: () => void;
}): ReactNode {
  return (
    <Card
      title="Ways to mend it"
      hint={
        BY_HAND[kind] ?? 'Counts are of one person, one object and one action. Those that give nobody more come first.'
      }
    >
      <Loaded query={useView('fixes', { key: findingKey })}>
        {(fixes) =>
          fixes.length === 0 ? (
            <Blank>No single change mends this. Edit the rule by hand.</Blank>
          ) : (
            <ul className="divide-y">
              {fixes.map((fix) => (
                <FixRow key={fix.title} fix={fix} onMended={onMended} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
