import { useRouter } from 'next/navigation';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';

/** Says that a proposal or a request is on its way, and offers to show it. */
export function useSent(): (id: number) => void {
  const { pathTo } = useConsole();
  const router = useRouter();
  return (id) =>
    toast.success('Sent for approval', {
      action: { label: 'Show', onClick: () => router.push(pathTo('changes', { proposal: String(id) })) },
    });
}
