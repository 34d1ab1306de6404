import clsx from 'clsx';
import { Check, Circle, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import type { Progress } from './upload';

const STAGES = [
  { stage: 'uploading', label: 'Uploading' },
  { stage: 'reading', label: 'Reading the source' },
  { stage: 'comparing', label: 'Comparing it with what is here' },
  { stage: 'checking', label: 'Checking the changes' },
] as const;

interface StagesProps {
  readonly what: string;
  readonly uploads: boolean;
  readonly progress: Progress;
  readonly onCancel: () => void;
}

export function Stages({ what, uploads, progress, onCancel }: StagesProps): ReactNode {
  const stages = STAGES.slice(uploads ? 0 : 1);
  const current = stages.findIndex(({ stage }) => stage === progress.stage);
  return (
    <Dialog title={`Reading ${what}`} sticky onClose={onCancel}>
      <ol aria-label="Progress" aria-live="polite" className="space-y-3 p-5">
        {stages.map(({ stage, label }, at) => (
          <li
            key={stage}
            aria-current={at === current ? 'step' : undefined}
            className={clsx('flex items-center gap-2.5', at > current && 'text-faint')}
          >
            {at < current && <Check aria-label="Done" className="size-4 text-good" />}
            {at === current && <LoaderCircle className="size-4 motion-safe:animate-spin text-accent" />}
            {at > current && <Circle className="size-4" />}
            <span className={at === current ? 'font-medium' : undefined}>{label}</span>
            {at === current && 'sent' in progress && (
              <span
                role="progressbar"
                aria-label="Uploaded"
                aria-valuenow={Math.round(progress.sent * 100)}
                className="h-1.5 flex-1 overflow-hidden rounded-full bg-raised"
              >
                <span
                  className="block h-full bg-accent transition-[width]"
                  style={{ width: `${progress.sent * 100}%` }}
                />
              </span>
            )}
          </li>
        ))}
      </ol>
      <footer className="flex justify-end border-t px-5 py-3">
        <Button onClick={onCancel}>Cancel</Button>
      </footer>
    </Dialog>
  );
}
