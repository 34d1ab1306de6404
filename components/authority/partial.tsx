import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';

/** Stands by every answer that may lack something for this viewer, whether or not it does. */
export function PartialNote({ className = '' }: { className?: string }): ReactNode {
  const { partial, overseesAny } = useConsole().viewer;
  if (!partial) return null;
  return (
    <p role="note" className={`flex gap-1.5 text-xs text-muted ${className}`}>
      <EyeOff className="mt-0.5 size-3.5 shrink-0" />
      <span>
        {overseesAny
          ? 'Partial: you see other people’s access only on the objects whose access you manage.'
          : 'Partial: you see only your own access.'}
      </span>
    </p>
  );
}
