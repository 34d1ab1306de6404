import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { ChooseDraft, GiveReason } from '@/components/changes/questions';
import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { useConsole } from './context';
import { reaching } from './read';

type Write = (changes: readonly Change[], message: string, toDraft?: boolean) => Promise<Result<string>>;

/** The user thought better of it: there is nothing to say, and the form stays. */
const WITHDRAWN = { failure: { kind: 'invalid', faults: [] } } as const;

/**
 * Commits changes as one revision, or adds them to a draft as one step; while a draft is shown, always the latter.
 * `message` says what was done, to the user and in the log. Answers with the metalake's name, which a write can change.
 */
export function useWrite(): Write {
  const { metalake, actions, draft, setDraft, refresh, interject } = useConsole();

  /** Lets a dialog make the call, and gives what came of the last try that it accepted. */
  async function through<T>(
    draw: (report: (call: Promise<Result<T>>) => Promise<Result<T>>, close: () => void) => ReactNode,
  ): Promise<Result<T>> {
    let outcome: Result<T> = WITHDRAWN;
    await interject((close) => draw(async (call) => (outcome = await reaching(call)), close));
    return outcome;
  }

  const stage = async (json: string, message: string): Promise<Result<string>> => {
    const result = draft
      ? await reaching(actions.stage(metalake, draft.id, json, message))
      : await through<number>((report, close) => (
          <ChooseDraft submit={(to) => report(actions.stage(metalake, to, json, message))} onClose={close} />
        ));
    if (result.failure) return result;
    toast.success(`In the draft: ${message}`);
    setDraft({ id: result.value, shown: true });
    return { value: metalake };
  };

  const commit = async (json: string, message: string): Promise<Result<string>> => {
    let result = await reaching(actions.write(metalake, json, message));
    const broken = result.failure?.faults.filter(({ path }) => path[0] === 'reason') ?? [];
    if (broken.length > 0) {
      result = await through<string>((report, close) => (
        <GiveReason
          broken={broken.slice(0, -1)}
          submit={(reason) => report(actions.write(metalake, json, message, reason))}
          onClose={close}
        />
      ));
    }
    if (!result.failure) toast.success(message);
    return result;
  };

  return async (changes, message, toDraft) => {
    const result = await (toDraft || draft?.shown ? stage : commit)(JSON.stringify(changes), message);
    if (result.failure || result.value === metalake) await refresh(!result.failure);
    return result;
  };
}
