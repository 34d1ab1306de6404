import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-raised text-muted',
  accent: 'bg-accent/10 text-accent',
  good: 'bg-good/10 text-good',
  warn: 'bg-warn-wash text-warn',
  bad: 'bg-bad/10 text-bad',
};

export type Tone = keyof typeof TONES;

export interface BadgeLook {
  readonly tone?: Tone;
  readonly icon?: LucideIcon;
}

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeLook & { children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-middle text-xs font-medium whitespace-nowrap',
        TONES[tone],
      )}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
