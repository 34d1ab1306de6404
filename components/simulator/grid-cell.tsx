import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONES } from '@/components/ui/badge';
import { number } from '@/components/ui/format';
import type { Cell, Tally } from '@/lib/services/access/grid';
import { lookOf, STATUS_LOOKS } from './status';

const BOX =
  'flex h-7.5 w-full items-center justify-center gap-1 rounded text-xs font-medium whitespace-nowrap tabular-nums hover:ring-1 hover:ring-current';

function tallyText({ unit, total, allowed, limited, denied, conflict }: Tally): string {
  const rest = [
    limited && `${limited} masked or filtered`,
    denied && `${denied} denied`,
    conflict && `${conflict} in conflict`,
  ];
  return [`${allowed} of ${total} ${unit} allowed`, ...rest.filter(Boolean)].join(', ');
}

/** One decision as an icon and a word, or many as "allowed / all". */
export function GridCell({ cell, label, onOpen }: { cell: Cell; label: string; onOpen: () => void }): ReactNode {
  if (!cell) {
    return (
      <span title="This action fits nothing there" className="block text-center text-xs text-faint">
        n/a
      </span>
    );
  }
  if ('status' in cell) {
    const { tone, icon: Icon, word } = lookOf(cell);
    return (
      <button
        type="button"
        aria-label={`${label}: ${word}`}
        onClick={onOpen}
        className={clsx(BOX, tone === 'neutral' ? 'text-faint' : TONES[tone])}
      >
        <Icon className="size-3 shrink-0" />
        {word}
      </button>
    );
  }
  const share = cell.total === 0 ? 0 : cell.allowed / cell.total;
  const marks = (['limited', 'denied', 'conflict'] as const).filter(
    (status) => cell[status] > 0 && (status !== 'denied' || cell.allowed + cell.conflict === 0),
  );
  return (
    <button
      type="button"
      aria-label={`${label}: ${tallyText(cell)}`}
      title={tallyText(cell)}
      onClick={onOpen}
      style={share > 0 ? { background: `color-mix(in oklab, var(--good) ${6 + share * 16}%, transparent)` } : undefined}
      className={clsx(BOX, share === 0 && 'text-faint')}
    >
      <span>
        {number(cell.allowed)}
        <span className="font-normal text-muted"> / {number(cell.total)}</span>
      </span>
      {marks.map((status) => {
        const { icon: Icon, tone } = STATUS_LOOKS[status];
        return <Icon key={status} className={clsx('size-3 shrink-0', tone === 'bad' ? 'text-bad' : 'text-warn')} />;
      })}
    </button>
  );
}
