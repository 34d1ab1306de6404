import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import type { Query } from '@/components/console/paths';
import { number } from '@/components/ui/format';
import { Link } from '@/components/ui/link';

interface FigureProps {
  readonly screen: string;
  readonly query?: Query;
  readonly label: string;
  readonly value: number | undefined;
  readonly note: string | undefined;
}

/** A count that leads to the screen which lists what it counts. */
export function Figure({ screen, query, label, value, note }: FigureProps): ReactNode {
  return (
    <Link
      href={useConsole().pathTo(screen, query)}
      className="min-w-0 flex-1 px-4 py-2.5 -outline-offset-2 first:rounded-l-lg last:rounded-r-lg hover:bg-raised/50"
    >
      <span className="block text-xs font-medium text-muted">{label}</span>
      <span className="block text-xl font-semibold tracking-tight tabular-nums">
        {value === undefined ? '…' : number(value)}
      </span>
      <span className="block min-h-4 text-xs text-faint">{note}</span>
    </Link>
  );
}

export function Figures({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex divide-x rounded-lg border bg-surface">{children}</div>;
}
