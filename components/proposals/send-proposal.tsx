import type { ReactNode } from 'react';
import { messageOf } from '@/components/console/read';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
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
  readonly submit: (reason: string) => Promise<Result<unknown>>;
}

export function SendProposal({ of, refusal, submit }: SendProposalProps): ReactNode {
  return (
    <FormDialog
      title="This needs approval"
      verb="Send for approval"
      initial={{ reason: '' }}
      submit={({ reason }) => submit(reason)}
    >
      <Notice tone="warn">{messageOf(refusal)}</Notice>
      <Loaded query={useView('proposalProspect', of, { fresh: true })}>
        {(prospect) => <WhoCouldApprove prospect={prospect} />}
      </Loaded>
      <WhyField />
    </FormDialog>
  );
}
