import clsx from 'clsx';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '@/components/ui/badge';

const BORDERS: Partial<Record<Tone, string>> = {
  good: 'border-good/50 bg-good/5',
  bad: 'border-bad/50 bg-bad/5',
  warn: 'border-warn/50 bg-warn/5',
};

interface StopBoxProps {
  /** The words on the arrow that leads to it. */
  readonly caption: ReactNode;
  readonly tone?: Tone;
  /** For what does not count. */
  readonly dashed?: boolean;
  readonly children: ReactNode;
}

/** One box of a drawn path. */
export function StopBox({ caption, tone = 'neutral', dashed, children }: StopBoxProps): ReactNode {
  return (
    <div
      className={clsx(
        'min-w-0 rounded-md border px-2 py-1',
        BORDERS[tone] ?? 'bg-surface',
        dashed && 'border-dashed border-line-strong',
      )}
    >
      <div className="text-[11px] leading-4 text-muted">{caption}</div>
      <div className="flex min-h-5 items-center">{children}</div>
    </div>
  );
}

export function StopArrow(): ReactNode {
  return <ArrowRight aria-hidden className="mx-0.5 size-4 shrink-0 text-faint" strokeWidth={1.5} />;
}
