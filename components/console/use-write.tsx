import { toast } from 'sonner';
import { ChooseDraft, GiveReason } from '@/components/changes/questions';
import { usePropose } from '@/components/proposals/use-propose';
import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import type { Outcome } from '@/lib/services/write';
import { useConsole } from './context';

/** `proposed`: nothing was written, but it was sent for approval. */
type Written = Result<string> & { readonly proposed?: boolean };
export type Write = (changes: readonly Change[], message: string | undefined, toDraft?: boolean) => Promise<Written>;

/**
 * Commits changes as one revision, or adds them to a draft as one step; while a draft is shown, always the latter.
 * A write that only lacks an approval can be sent as a proposal instead.
 * `message` says what was done, to the user and in the log, unless nothing changed. Leave it out for tags, members and
 * roles, where some changes may have no effect: the server then says what happened. Answers with the metalake's name, which a write can change.
 */
export function useWrite(): Write {
  const { metalake, actions, draft, setDraft, refresh, through } = useConsole();
  const propose = usePropose();

  const stage = async (json: string, message?: string): Promise<Result<string>> => {
    const result =
      draft && !draft.gone && draft.mayChange !== false
        ? await actions.stage(metalake, draft.id, json, message)
        : await through<{ id: number; message?: string }>((report) => (
            <ChooseDraft submit={(to) => report(actions.stage(metalake, to, json, message))} />
          ));
    if (result.failure) return result;
    toast.success(`In the draft: ${result.value.message}`);
    setDraft({ id: result.value.id, shown: true });
    return { value: metalake };
  };

  const commit = async (json: string, message?: string): Promise<Written> => {
    let result = await actions.write(metalake, json, message);
    if (result.failure?.proposable) {
      const of = { changes: JSON.parse(json) as Change[] };
      const sent = await propose(of, result.failure, (...reasons) =>
        actions.propose(metalake, json, message, ...reasons),
      );
      return sent.failure ? sent : { value: metalake, proposed: true };
    }
    const broken = result.failure?.faults.filter(({ path }) => path[0] === 'reason') ?? [];
    if (broken.length > 0) {
      result = await through<Outcome>((report) => (
        <GiveReason
          broken={broken.slice(0, -1)}
          submit={(reason) => report(actions.write(metalake, json, message, reason))}
        />
      ));
    }
    if (result.failure) return result;
    const { done } = result.value;
    if (done === undefined) toast.info('Nothing changed: it was like that already');
    else toast.success(done);
    return { value: result.value.metalake };
  };

  return async (changes, message, toDraft) => {
    const result = await (toDraft || draft?.shown ? stage : commit)(JSON.stringify(changes), message);
    if (result.failure || result.value === metalake) await refresh(!result.failure);
    return result;
  };
}
