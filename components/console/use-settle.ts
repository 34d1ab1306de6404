import { toast } from 'sonner';
import type { Result } from '@/lib/model/faults';
import { useConsole } from './context';
import { reaching } from './read';

/** Awaits an action and reads the screen again: the action may make no revision that would bring that about. */
export function useSettle(): <T>(action: Promise<Result<T>>, done?: string) => Promise<Result<T>> {
  const { refresh } = useConsole();
  return async (action, done) => {
    const result = await reaching(action);
    if (!result.failure && done) toast.success(done);
    await refresh();
    return result;
  };
}
