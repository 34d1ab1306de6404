import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { Button, ButtonLink } from '@/components/ui/button';
import { moment } from '@/components/ui/format';
import { Input } from '@/components/ui/inputs';
import { MomentInput, UNFINISHED } from '@/components/ui/moment-input';
import { Notice } from '@/components/ui/notice';
import { useSimulation } from './use-simulation';

export function AsOfInput(): ReactNode {
  const { url, set } = useSimulation();
  return (
    <div className="flex items-center gap-2">
      <label htmlFor="as-of" className="text-muted">
        As of
      </label>
      <MomentInput id="as-of" value={url.at} onChange={(at) => at !== UNFINISHED && set({ at })} />
      {url.at ? (
        <button type="button" className="text-accent hover:underline" onClick={() => set({ at: '' })}>
          Back to now
        </button>
      ) : (
        <span className="text-faint">{url.revision === null ? 'now' : 'then'}</span>
      )}
    </div>
  );
}

export function RevisionInput(): ReactNode {
  const { revision } = useConsole();
  const { url, set } = useSimulation();
  return (
    <div className="flex items-center gap-2 text-muted">
      <Term of="revision">Revision</Term>
      <Input
        aria-label="Revision"
        type="number"
        min={1}
        max={revision}
        placeholder="latest"
        className="w-20! text-ink"
        value={url.revision ?? ''}
        onChange={({ target }) => set({ revision: target.value ? Math.trunc(target.valueAsNumber) : null })}
      />
    </div>
  );
}

function PastRevision({ revision }: { revision: number }): ReactNode {
  const { pathTo, draft } = useConsole();
  const { set } = useSimulation();
  const entry = useView('revision', { revision }).data;
  return (
    <section aria-label="Past revision" className="flex items-center gap-3 rounded-lg bg-warn-wash px-4 py-2 text-warn">
      <History className="size-4 shrink-0" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        <b className="font-semibold">
          You are looking at revision {revision}
          {draft?.shown && ', without the draft'}
        </b>
        {entry?.revision === revision &&
          `, made by ${entry.actor} on ${moment(entry.at)}${entry.message ? `: ${entry.message}` : '.'}`}
      </p>
      <ButtonLink small className="text-ink" href={pathTo('changes', { revision })}>
        Its plan
      </ButtonLink>
      <Button small className="text-ink" onClick={() => set({ revision: null })}>
        Back to the latest
      </Button>
    </section>
  );
}

/** "Who could read this on 1 March?" needs that day's rules as well as its date. */
function RulesOfThatDay({ at }: { at: number }): ReactNode {
  const { revision } = useConsole();
  const { set } = useSimulation();
  const { data, isPlaceholderData } = useView('history', { until: at, size: 1 });
  const then = data?.items[0]?.revision;
  if (!data || isPlaceholderData || then === revision) return null;
  return (
    <Notice tone="neutral">
      <p>
        These are today’s rules, read at that date.{' '}
        {then === undefined ? 'This metalake did not exist yet.' : `The rules then were those of revision ${then}.`}
      </p>
      {then !== undefined && (
        <Button small className="text-ink" onClick={() => set({ revision: then })}>
          Use the rules of that moment
        </Button>
      )}
    </Notice>
  );
}

export function Past(): ReactNode {
  const { url, circumstances } = useSimulation();
  const [opened] = useState(Date.now);
  if (url.revision !== null) return <PastRevision revision={url.revision} />;
  return circumstances.at !== undefined && circumstances.at < opened && <RulesOfThatDay at={circumstances.at} />;
}
