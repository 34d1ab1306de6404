import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import type { Failure, Result } from '@/lib/model/faults';
import type { ParamsOf } from '@/lib/services/console';
import { SendProposal } from './send-proposal';

/** Says that a proposal or a request is on its way, and offers to show it. */
export function useSent(): (proposal: number) => void {
  const { goTo } = useConsole();
  return (proposal) =>
    toast.success('Sent for approval', { action: { label: 'Show', onClick: () => goTo('changes', { proposal }) } });
}

type Propose = (
  of: ParamsOf<'proposalProspect'>,
  refusal: Failure,
  send: (reason: string, breakReason: string) => Promise<Result<number>>,
  /** The reason for breaking tests or guardrails, if one has been given. */
  breakReason?: string,
) => Promise<Result<number>>;

/** Offers to send a refused write for approval. If it is not sent, the answer is the refusal, for the form to show. */
export function usePropose(): Propose {
  const { through } = useConsole();
  const sent = useSent();
  return async (of, refusal, send, breakReason = '') => {
    const result = await through<number>((report) => (
      <SendProposal {...{ of, refusal, breakReason }} submit={(...reasons) => report(send(...reasons))} />
    ));
    if (result.failure) return { failure: refusal };
    sent(result.value);
    return result;
  };
}
