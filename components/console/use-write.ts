import { toast } from 'sonner';
import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { useConsole } from './context';
import { UNREACHABLE } from './read';

/** A server action that cannot be reached throws. Here that is one more failure, so that a form keeps its input. */
export const reaching = <T>(action: Promise<Result<T>>): Promise<Result<T>> =>
  action.catch(() => ({ failure: UNREACHABLE }));

/** Commits changes as one revision. `message` says what was done, to the user and in the log. */
export function useWrite(): (changes: readonly Change[], message: string) => Promise<Result<string>> {
  const { metalake, actions, refresh } = useConsole();
  return async (changes, message) => {
    const result = await reaching(actions.write(metalake, JSON.stringify(changes), message));
    if (!result.failure) toast.success(message);
    if (result.failure || result.value === metalake) await refresh();
    return result;
  };
}
