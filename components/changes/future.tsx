import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, useUrlPages } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { checks, moment as when } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';

function Policies({ verb, names }: { verb: string; names: readonly string[] }): ReactNode {
  return names.map((name) => (
    <p key={name} className="flex items-start gap-2">
      <Badge tone={verb === 'Starts' ? 'accent' : 'neutral'}>{verb}</Badge>
      <NameLink to={{ kind: 'policy', name }} />
    </p>
  ));
}

export function Future(): ReactNode {
  const { pathTo } = useConsole();
  const empty = (
    <Empty icon={CalendarClock} title="Nothing is scheduled">
      Give a policy a date on which it starts or ends, or a user an end date, and this shows what will happen then.
    </Empty>
  );
  const query = useUrlPages('future', {});
  return (
    <ListCard title="What the dates will do" hint="If nothing else changes before then." query={query} empty={empty}>
      {(moments) => (
        <ol className="px-4 py-2">
          {moments.map(({ moment, starts, ends, leaving, headline, broken }) => (
            <li key={moment} className="flex gap-4">
              <time className="w-40 shrink-0 py-3 text-right text-muted">{when(moment)}</time>
              <div className="relative min-w-0 flex-1 space-y-1.5 border-l border-line-strong py-3 pl-5">
                <span className="absolute top-[17px] -left-[5.5px] size-2.5 rounded-full bg-accent ring-4 ring-surface" />
                <p className="font-medium">
                  {headline} {broken > 0 && <Badge tone="bad">Breaks {checks(broken)}</Badge>}
                </p>
                <Policies verb="Starts" names={starts} />
                <Policies verb="Ends" names={ends} />
                {leaving && (
                  <p className="flex items-start gap-2">
                    <Badge>End date of</Badge>
                    <Name>{leaving}</Name>
                  </p>
                )}
              </div>
              <ButtonLink small className="mt-2.5" href={pathTo('changes', { moment })}>
                See the plan
              </ButtonLink>
            </li>
          ))}
        </ol>
      )}
    </ListCard>
  );
}
