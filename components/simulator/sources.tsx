import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import type { Explanation, SourceOutcome } from '@/lib/engine';
import { Path, ThingLink } from './path';

const CLEARED = { REVIEWED: 'Cleared by a review', FILTER: 'Cleared by the same filter' };

function Source({ outcome, user }: { outcome: SourceOutcome; user: string }): ReactNode {
  const { source, through, step, clearedBy } = outcome;
  const things = [...through.map((name) => ({ type: 'VIEW' as const, name })), source];
  return (
    <li className="space-y-2.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Badge tone={clearedBy ? 'good' : 'bad'}>{clearedBy ? CLEARED[clearedBy] : 'Would be shown'}</Badge>
        <ol aria-label="What reads what" className="flex min-w-0 flex-wrap items-center gap-y-1">
          {things.map((thing, at) => (
            <li key={at} className="flex max-w-full items-center">
              {at > 0 && (
                <span className="mx-1.5 inline-flex shrink-0 items-center gap-0.5 text-xs text-muted">
                  reads
                  <ArrowRight aria-hidden className="size-3.5 text-faint" strokeWidth={1.5} />
                </span>
              )}
              <ThingLink thing={thing} />
            </li>
          ))}
        </ol>
      </div>
      <Path step={step} user={user} object={source.name} isOnColumn={source.type === 'COLUMN'} />
    </li>
  );
}

interface Props {
  readonly of: Pick<Explanation, 'sources' | 'moreSources'>;
  readonly user: string;
  readonly role?: 'group';
}

/** The restrictions on what a view reads, each with the chain of views that leads to it. */
export function Sources({ of: { sources, moreSources }, user, role }: Props): ReactNode {
  if (sources.length === 0) return null;
  return (
    <Card
      role={role}
      title="Restrictions on what it reads"
      hint="A view runs with its owner’s rights, so it is refused to anyone to whom it would show restricted data."
    >
      <ul className="divide-y">
        {sources.map((outcome, at) => (
          <Source key={at} outcome={outcome} user={user} />
        ))}
      </ul>
      {moreSources !== undefined && (
        <p className="border-t px-4 py-2 text-muted">And {count(moreSources, 'more restriction')}.</p>
      )}
    </Card>
  );
}
