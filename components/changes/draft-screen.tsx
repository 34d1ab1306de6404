import { Check, Trash2, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffectEvent, useLayoutEffect, useState } from 'react';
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
import { usePropose } from '@/components/proposals/use-propose';
import { Badge } from '@/components/ui/badge';
import { ButtonLink, IconButton } from '@/components/ui/button';
import { count } from '@/components/ui/format';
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
}

function ApplyDialog({ id, name, ...props }: ApplyProps): ReactNode {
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
      const sent = await propose({ draft: id }, result.failure, (reason) =>
        actions.proposeDraft(metalake, { ...applying, reason }),
      );
      if (sent.failure) return sent;
      closeDraft(id);
      goTo('changes', { proposal: sent.value });
      return sent;
    }
    if (!result.failure) {
      toast.success(`Applied as revision ${result.value.revision}`);
      closeDraft(id);
      router.push(screenPath(result.value.metalake, 'changes', { revision: result.value.revision }));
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
      {broken > 0 && (
        <Notice tone="warn">This breaks {count(broken, 'test or guardrail', 'tests or guardrails')}.</Notice>
      )}
      {takesReason && <ReasonField />}
    </FormDialog>
  );
}

interface DraftButtonsProps {
  readonly id: number;
  readonly name: string;
  readonly mayChange: boolean;
  readonly plan: SeenPlan;
  /** Whether its steps are fit to apply. */
  readonly isFit: boolean;
  /** The screen to go to once it is discarded. */
  readonly leaveTo: string;
}

export function DraftButtons({ id, name, mayChange, plan, isFit, leaveTo }: DraftButtonsProps): ReactNode {
  const { metalake, actions, closeDraft, goTo, refresh } = useConsole();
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
          <p>Its steps are lost, for everyone who has it open. The live state stays as it is.</p>
        </FormDialog>
      </Opens>
      <Opens
        intent={intent}
        label="Apply…"
        look="primary"
        icon={Check}
        disabled={!plan.summary || plan.moved || !isFit}
      >
        {plan.summary && <ApplyDialog id={id} name={name} summary={plan.summary} />}
      </Opens>
    </>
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
  const { metalake, actions, refresh } = useConsole();
  const query = usePages('draft', { id });
  const remove = async (step: number): Promise<void> => {
    if (await toastFailure(actions.removeStep(metalake, id, step))) onRemoved();
    await refresh();
  };
  return (
    <RowsCard
      title="Steps"
      query={{ ...query, data: query.data?.steps }}
      empty="None yet. Go to any screen and make an edit: it lands here."
    >
      {(step) => (
        <Row key={step.id}>
          <Badge tone={step.stale ? 'bad' : 'neutral'}>{step.number}</Badge>
          <div className="min-w-0 flex-1 py-1 wrap-anywhere">
            {step.message}
            <p className="name text-xs text-faint">{step.author}</p>
            {step.stale && (
              <p className="text-xs whitespace-pre-line text-bad">Stale, and left out of the plan: {step.stale}</p>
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
  draft: { name, author, stale, steps, mayChange },
}: {
  id: number;
  draft: AnswerOf<'draft'>;
}): ReactNode {
  const { pathTo, draft: open, setDraft } = useConsole();
  const openIt = useEffectEvent(() => open?.id !== id && setDraft({ id, shown: true }));
  useLayoutEffect(() => void openIt(), []);

  const plan = useSeenPlan({ draft: id });
  const isFit = stale === 0 && steps.total > 0;
  return (
    <Screen
      title={name}
      lead={`A draft by ${author}. Those with VIEW_ACCESS can open it at this address.`}
      back={{ label: 'Drafts', href: pathTo('changes') }}
      actions={<DraftButtons {...{ id, name, mayChange, plan, isFit }} leaveTo="changes" />}
    >
      <PlanMoved plan={plan} because="the live state or the draft" />
      {stale > 0 && (
        <Notice>
          {count(stale, 'step no longer fits', 'steps no longer fit')}. Take out what is stale, and make that edit again
          if it is still wanted.
        </Notice>
      )}
      {mayChange && <PermissionNotice of={{ draft: id }} />}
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
