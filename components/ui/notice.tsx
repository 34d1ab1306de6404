import clsx from 'clsx';
import { CircleAlert, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, TONES } from './badge';

export function Notice({ tone = 'bad', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = tone === 'bad' || tone === 'warn' ? CircleAlert : Info;
  return (
    <div role={tone === 'bad' ? 'alert' : 'status'} className={clsx('flex gap-2 rounded-md px-3 py-2', TONES[tone])}>
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 space-y-2 wrap-anywhere whitespace-pre-line">{children}</div>
    </div>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  /** It is all that the page holds, so its title is the page's heading. */
  readonly isPage?: boolean;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

/** Says what to do first. */
export function Empty({ icon: Icon, title, isPage, action, children }: EmptyProps): ReactNode {
  const Title = isPage ? 'h1' : 'p';
  return (
    <div className="flex flex-col items-center px-6 py-14 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-raised text-muted">
        <Icon className="size-5" />
      </span>
      <Title className="font-semibold wrap-anywhere">{title}</Title>
      {children && <div className="mt-1 max-w-md text-muted">{children}</div>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}

/** One quiet line in place of an empty table. */
export function Blank({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-4 text-muted">{children}</p>;
}

export function Skeleton({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="progressbar" aria-label="Loading" className="animate-late space-y-3 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div
          key={row}
          className="h-4 rounded bg-line/70 motion-safe:animate-pulse"
          style={{ width: `${90 - ((row * 23) % 45)}%` }}
        />
      ))}
    </div>
  );
}
