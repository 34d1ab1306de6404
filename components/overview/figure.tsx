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
  readonly note: string;
  readonly alarming?: boolean;
}

export function Figure({ screen, query, label, value, note, alarming }: FigureProps): ReactNode {
  return (
    <Link
      href={useConsole().pathTo(screen, query)}
      className="flex-1 basis-40 rounded-lg border bg-surface px-4 py-3 hover:border-line-strong"
    >
      <span className="block text-xs font-medium text-muted">{label}</span>
      <span
        className={`block text-2xl font-semibold tracking-tight tabular-nums ${alarming && value ? 'text-bad' : ''}`}
      >
        {value === undefined ? '…' : number(value)}
      </span>
      <span className="block text-xs text-faint">{note}</span>
    </Link>
  );
}
