import type { ReactNode } from 'react';
import { ReasonField } from '@/components/changes/questions';
import { messageOf } from '@/components/console/read';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { checks } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import type { Failure, Result } from '@/lib/model/faults';
import type { ParamsOf } from '@/lib/services/console';
import { WhoCouldApprove } from './prospect';

export function WhyField(): ReactNode {
  return <TextField name="reason" label="Reason" prose multiline hint="For whoever approves it." />;
}

interface SendProposalProps {
  readonly of: ParamsOf<'proposalProspect'>;
  /** Says what is missing, and where. */
  readonly refusal: Failure;
  readonly breakReason: string;
  readonly submit: (reason: string, breakReason: string) => Promise<Result<unknown>>;
}

export function SendProposal({ of, refusal, breakReason, submit }: SendProposalProps): ReactNode {
  const query = useView('proposalProspect', of, { fresh: true });
  const broken = query.data?.broken ?? 0;
  return (
    <FormDialog
      title="This needs approval"
      verb="Send for approval"
      initial={{ reason: '', breakReason }}
      submit={(values) => submit(values.reason, values.breakReason)}
    >
      <Notice tone="warn">{messageOf(refusal)}</Notice>
      <Loaded query={query}>{(prospect) => <WhoCouldApprove prospect={prospect} />}</Loaded>
      <WhyField />
      {broken > 0 && <Notice tone="warn">This breaks {checks(broken)}.</Notice>}
      {(broken > 0 || breakReason !== '') && <ReasonField name="breakReason" />}
    </FormDialog>
  );
}
