import { useRouter } from 'next/navigation';
import { useConsole } from '@/components/console/context';
import { reaching } from '@/components/console/read';
import type { Result } from '@/lib/model/faults';

/** Waits for an action that makes a draft, and then goes to its plan. */
export function useNewDraft(): (action: Promise<Result<number>>) => Promise<Result<number>> {
  const { pathTo } = useConsole();
  const router = useRouter();
  return async (action) => {
    const result = await reaching(action);
    if (!result.failure) router.push(pathTo('changes', { draft: String(result.value) }));
    return result;
  };
}
