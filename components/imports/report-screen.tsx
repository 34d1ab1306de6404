import { CircleCheck, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { AppliedNotice, DraftButtons, DraftNotices } from '@/components/changes/draft-screen';
import { Plan } from '@/components/changes/plan/plan';
import { PlanMoved, useSeenPlan } from '@/components/changes/plan/seen';
import { useConsole } from '@/components/console/context';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import { Empty, Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { safeguardSentence } from '@/lib/model/import-notes';
import { listed } from '@/lib/model/values';
import type { ImportHead } from '@/lib/sources/report';
import { Removals } from './removals';
import { Counts, Notes } from './report';
import { SuggestedTags } from './suggested';

function Outcome({ head: { status, appliedAs, summary } }: { head: ImportHead }): ReactNode {
  if (status === 'draft') return null;
  if (status === 'discarded') return <Notice tone="neutral">This import was discarded, and changed nothing.</Notice>;
  if (status === 'unchanged') {
    if (summary.notes.kept)
      return <Notice tone="neutral">Nothing changes unless you remove what is kept below.</Notice>;
    return (
      <Card>
        <Empty icon={CircleCheck} title="Nothing to change">
          The metalake already had all that could be imported from this source.
        </Empty>
      </Card>
    );
  }
  return <AppliedNotice what="import" revision={appliedAs} />;
}

function Report({ head }: { head: ImportHead }): ReactNode {
  const { name, author, at, summary, mayChange } = head;
  const { pathTo } = useConsole();
  const draft = head.status === 'draft' ? head.draft : undefined;
  const source = draft === undefined ? undefined : { draft };
  const plan = useSeenPlan(source);
  const isStale = Boolean(useView('draft', source && { id: source.draft, page: 1 }).data?.stale);
  const safeguards = safeguardSentence({ ...summary.notes, ...(head.lifts && { kept: 0 }) });
  const actions = draft !== undefined && (
    <>
      <ButtonLink icon={Eye} href={pathTo('changes', { draft })}>
        Open as a draft
      </ButtonLink>
      <DraftButtons id={draft} name={name} mayChange={mayChange} plan={plan} leaveTo="import" stays />
    </>
  );
  return (
    <Screen
      title={name}
      lead={
        <>
          By {author}, {moment(at)}, from the source <span className="name">{listed(summary.sources)}</span>.
          {source && ' Nothing is imported until you apply it.'}
        </>
      }
      back={{ label: 'Import', href: pathTo('import') }}
      actions={actions}
    >
      {source && <PlanMoved plan={plan} because="the live state or the draft" />}
      {source && isStale && (
        <Notice>
          The metalake has changed since, and this import no longer fits. Discard it, and import the source again.
        </Notice>
      )}
      {source && <DraftNotices id={source.draft} />}
      <Outcome head={head} />
      {head.status === 'applied' && summary.counts.columns.read > 0 && <SuggestedTags />}
      {source && safeguards && <Notice tone="warn">{safeguards}</Notice>}
      <Counts counts={summary.counts} />
      <Removals head={head} onChanged={() => plan.markSeen()} />
      <Notes head={head} />
      {source && <Plan source={source} />}
    </Screen>
  );
}

export function ReportScreen({ id }: { id: number }): ReactNode {
  const { pathTo } = useConsole();
  const query = useView('importReport', { id }, { fresh: true });
  if (query.data && query.error?.failure.kind !== 'missing') return <Report head={query.data} />;
  return (
    <Screen title="Import" back={{ label: 'Import', href: pathTo('import') }}>
      <Loaded query={query} framed>
        {() => null}
      </Loaded>
    </Screen>
  );
}
