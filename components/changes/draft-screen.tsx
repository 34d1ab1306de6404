import { Check, Eye, FilePen, Trash2, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { PermissionNotice } from '@/components/authority/permission';
import { toastFailure } from '@/components/console/actions';
import { useConsole } from '@/components/console/context';
import { Row, RowsCard, usePages } from '@/components/console/lists';
import { screenPath } from '@/components/console/paths';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { usePropose } from '@/components/proposals/use-propose';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink, IconButton } from '@/components/ui/button';
import { checks, count } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import type { Result } from '@/lib/model/faults';
import type { AnswerOf } from '@/lib/services/console';
import type { Intent } from '@/lib/services/access/authority';
import { Plan } from './plan/plan';
import { PlanMoved, type SeenPlan, useSeenPlan } from './plan/seen';
import { ReasonField } from './questions';

interface ApplyProps {
  readonly id: number;
  readonly name: string;
  readonly summary: AnswerOf<'planSummary'>;
  readonly stays?: boolean;
}

function ApplyDialog({ id, name, stays, ...props }: ApplyProps): ReactNode {
  const { metalake, actions, closeDraft, refresh, goTo } = useConsole();
  const router = useRouter();
  const propose = usePropose();
  // The plan that was on screen when this opened, not one that arrives behind it.
  const [{ headline, token, broken }] = useState(props.summary);
  // A check that this person may not see asks for a reason only once the draft is sent.
  const [takesReason, setTakesReason] = useState(broken > 0);
  const submit = async (values: { message: string; reason: string }): Promise<Result<unknown>> => {
    const applying = { draft: id, token, ...values };
    const result = await actions.applyDraft(metalake, applying);
    if (result.failure?.faults.some(({ path }) => path[0] === 'reason')) setTakesReason(true);
    if (result.failure?.proposable) {
      const sent = await propose(
        { draft: id },
        result.failure,
        (why, reason) => actions.proposeDraft(metalake, { ...applying, reason, why }),
        values.reason,
      );
      if (sent.failure) return sent;
      closeDraft(id);
      goTo('changes', { proposal: sent.value });
      return sent;
    }
    if (!result.failure) {
      toast.success(`Applied as revision ${result.value.revision}`);
      closeDraft(id);
      if (!stays) router.push(screenPath(result.value.metalake, 'changes', { revision: result.value.revision }));
    }
    await refresh();
    return result;
  };
  return (
    <FormDialog
      title={`Apply ${name}`}
      verb={broken > 0 ? 'Apply all the same' : 'Apply'}
      danger={broken > 0}
      initial={{ message: name, reason: '' }}
      submit={submit}
    >
      <p className="font-medium">{headline}</p>
      <TextField name="message" label="Message" prose multiline hint="For the history." />
      {broken > 0 && <Notice tone="warn">This breaks {checks(broken)}.</Notice>}
      {takesReason && <ReasonField />}
    </FormDialog>
  );
}

interface DraftButtonsProps {
  readonly id: number;
  readonly name: string;
  readonly mayChange: boolean;
  readonly plan: SeenPlan;
  /** The screen to go to once it is discarded. */
  readonly leaveTo: string;
  /** Once it is applied the screen says so itself, in place of going to the new revision. */
  readonly stays?: boolean;
}

export function DraftButtons({ id, name, mayChange, plan, leaveTo, stays }: DraftButtonsProps): ReactNode {
  const { metalake, actions, closeDraft, goTo, refresh } = useConsole();
  const draft = useView('draft', { id, page: 1 }).data;
  const intent: Intent | undefined = mayChange ? undefined : { to: 'metalake.own' };
  const discard = async (): Promise<Result<unknown>> => {
    const result = await actions.discardDraft(metalake, id);
    if (result.failure) return result;
    closeDraft(id);
    goTo(leaveTo);
    await refresh();
    return result;
  };
  return (
    <>
      <Opens intent={intent} label="Discard" icon={Trash2}>
        <FormDialog title={`Discard ${name}?`} verb="Discard" danger submit={discard}>
          <p>Its steps are lost, for everyone who has it open. Nothing that is live changes.</p>
          {draft?.proposal !== undefined && <p>Its proposal is withdrawn, so nobody can approve it afterwards.</p>}
        </FormDialog>
      </Opens>
      <Opens
        intent={intent}
        label="Apply…"
        look="primary"
        icon={Check}
        disabled={!plan.summary || plan.moved || !draft || draft.stale > 0 || draft.changesNothing}
      >
        {plan.summary && <ApplyDialog id={id} name={name} summary={plan.summary} stays={stays} />}
      </Opens>
    </>
  );
}

/** Why a draft cannot be applied, or need not be. */
export function DraftNotices({ id }: { id: number }): ReactNode {
  const { pathTo } = useConsole();
  const draft = useView('draft', { id, page: 1 }).data;
  if (!draft) return null;
  const { proposal, changesNothing, stale, steps, mayChange } = draft;
  if (proposal !== undefined) {
    return (
      <Notice tone="accent">
        <p>This is waiting for approval. Editing, applying or discarding it withdraws its proposal.</p>
        <ButtonLink small className="text-ink" href={pathTo('changes', { proposal })}>
          See the proposal
        </ButtonLink>
      </Notice>
    );
  }
  if (!changesNothing || stale > 0) return mayChange && <PermissionNotice of={{ draft: id }} />;
  return (
    steps.total > 0 && (
      <Notice tone="neutral">
        There is nothing to apply: its steps cancel out, or someone has made the same edits already.
      </Notice>
    )
  );
}

export function AppliedNotice({ what, revision }: { what: string; revision: number | undefined }): ReactNode {
  return (
    <Notice tone="neutral">
      <p>
        This {what} was applied as revision {revision}.
      </p>
      <ButtonLink small className="text-ink" href={useConsole().pathTo('changes', { revision })}>
        See it in the history
      </ButtonLink>
    </Notice>
  );
}

function Steps({ id, onRemoved }: { id: number; onRemoved: () => void }): ReactNode {
  const { metalake, actions, refresh, draft } = useConsole();
  const query = usePages('draft', { id });
  const remove = async (step: number): Promise<void> => {
    if (await toastFailure(actions.removeStep(metalake, id, step))) onRemoved();
    await refresh();
  };
  return (
    <RowsCard
      title="Steps"
      query={{ ...query, data: query.data?.steps }}
      empty={`None yet. ${draft?.id === id ? 'Go' : 'Continue in this draft, go'} to any screen and make an edit: it appears here.`}
    >
      {(step) => (
        <Row key={step.id}>
          <Badge tone={step.stale ? 'bad' : 'neutral'}>{step.number}</Badge>
          <div className="min-w-0 flex-1 py-1 wrap-anywhere">
            {step.message}
            <p className="name text-xs text-faint">{step.author}</p>
            {step.stale && (
              <p className="text-xs whitespace-pre-line text-bad">
                No longer fits, and is left out of the plan: {step.stale}
              </p>
            )}
          </div>

          {query.data?.mayChange && (
            <IconButton label={`Take out step ${step.number}`} icon={X} onClick={() => remove(step.id)} />
          )}
        </Row>
      )}
    </RowsCard>
  );
}

function OpenDraft({
  id,
  draft: { name, author, stale, mayChange },
}: {
  id: number;
  draft: AnswerOf<'draft'>;
}): ReactNode {
  const { pathTo, draft: open, setDraft } = useConsole();
  const plan = useSeenPlan({ draft: id });
  // Only a click opens a draft: coming to this page, as Back may, must not redirect the edits that follow.
  const actions = (
    <>
      {open?.id !== id && (
        <Button icon={mayChange ? FilePen : Eye} onClick={() => setDraft({ id, shown: true })}>
          {mayChange ? 'Continue in this draft' : 'Browse this draft'}
        </Button>
      )}
      <DraftButtons {...{ id, name, mayChange, plan }} leaveTo="changes" />
    </>
  );
  return (
    <Screen
      title={name}
      lead={
        <>
          A <Term of="draft">draft</Term> by {author}. Nothing in it is live yet.
        </>
      }
      back={{ label: 'Drafts', href: pathTo('changes') }}
      actions={actions}
    >
      <PlanMoved plan={plan} because="the draft or what is live" />
      {stale > 0 && (
        <Notice>
          {count(stale, 'step no longer fits', 'steps no longer fit')}. Take out each step that is marked, and make that
          edit again if it is still wanted.
        </Notice>
      )}
      <DraftNotices id={id} />
      <Plan source={{ draft: id }}>
        <Steps id={id} onRemoved={() => plan.markSeen()} />
      </Plan>
    </Screen>
  );
}

export function DraftScreen({ id }: { id: number }): ReactNode {
  const { pathTo } = useConsole();
  const query = useView('draft', { id, page: 1 }, { fresh: true });
  if (query.data && query.data.appliedAs === undefined && query.error?.failure.kind !== 'missing')
    return <OpenDraft id={id} draft={query.data} />;
  return (
    <Screen title={query.data?.name ?? 'Draft'} back={{ label: 'Drafts', href: pathTo('changes') }}>
      <Loaded query={query} framed>
        {({ appliedAs }) => <AppliedNotice what="draft" revision={appliedAs} />}
      </Loaded>
    </Screen>
  );
}
