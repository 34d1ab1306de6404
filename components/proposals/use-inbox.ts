import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useConsole } from '@/components/console/context';
import { LIVE } from '@/components/console/lens';
import { read } from '@/components/console/read';
import { RETRY_MS } from '@/components/console/use-events';
import { useAwaited } from '@/components/ui/together';
import type { AnswerOf } from '@/lib/services/console';

type Inbox = AnswerOf<'inbox'>;

/**
 * How many proposals wait, live. It is read apart from the revision, because after a write every open proposal is
 * made anew, and the screens must not wait for that.
 */
export function useInbox(): Inbox | undefined {
  const { metalake } = useConsole();
  const client = useQueryClient();
  const queryKey = ['inbox', metalake];
  const { data, isLoading } = useQuery<Inbox>({
    queryKey,
    refetchInterval: ({ state }) => state.error !== null && RETRY_MS,
    refetchOnWindowFocus: 'always',
    queryFn: async ({ signal }) => {
      const now = await read(metalake, LIVE, 'inbox', {}, signal);
      if (now.stamp !== client.getQueryData<Inbox>(queryKey)?.stamp) {
        for (const view of ['proposals', 'proposal', 'attention', 'myRequests', 'waitingRequests'])
          void client.invalidateQueries({ queryKey: ['view', metalake, LIVE, view] });
      }
      return now;
    },
  });
  useAwaited(isLoading);
  return data;
}
