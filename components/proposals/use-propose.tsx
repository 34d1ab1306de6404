import { useThrough } from '@/components/console/use-through';
import type { Failure, Result } from '@/lib/model/faults';
import type { ParamsOf } from '@/lib/services/console';
import { SendProposal } from './send-proposal';
import { useSent } from './use-sent';

type Propose = (
  of: ParamsOf<'proposalProspect'>,
  refusal: Failure,
  send: (reason: string) => Promise<Result<number>>,
) => Promise<Result<number>>;

/** Offers to send a refused write for approval. If it is not sent, the answer is the refusal, for the form to show. */
export function usePropose(): Propose {
  const through = useThrough();
  const sent = useSent();
  return async (of, refusal, send) => {
    const result = await through<number>((report) => (
      <SendProposal of={of} refusal={refusal} submit={(reason) => report(send(reason))} />
    ));
    if (result.failure) return { failure: refusal };
    sent(result.value);
    return result;
  };
}
