import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONES } from '@/components/ui/badge';
import { count, number, people } from '@/components/ui/format';
import type { Cell, Tally } from '@/lib/services/access/grid';
import { lookOf, STATUS_LOOKS } from './status';

const BOX =
  'flex w-full items-center justify-center rounded text-xs font-medium whitespace-nowrap tabular-nums hover:ring-1 hover:ring-current';

/** The outcomes that a cell of many decisions points out with an icon. */
export const MARKED = ['limited', 'denied', 'conflict'] as const;

function tallyText({ unit, total, allowed, limited, denied, conflict, people: some }: Tally, size?: number): string {
  const parts = [
    unit === 'objects' && size !== undefined && `${number(some)} of ${people(size)}`,
    `${number(allowed)} of ${unit === 'people' ? people(total) : count(total, 'object')} allowed`,
    limited && `${number(limited)} masked or filtered`,
    denied && `${number(denied)} denied`,
    conflict && `${number(conflict)} in conflict`,
  ];
  return parts.filter(Boolean).join(', ');
}

interface GridCellProps {
  readonly cell: Cell;
  /** How many people the row stands for. Absent: it is one user. */
  readonly size?: number;
  readonly label: string;
  readonly onOpen: () => void;
}

/** One decision as an icon and a word. Many are counted: the people who are allowed, and the objects. */
export function GridCell({ cell, size, label, onOpen }: GridCellProps): ReactNode {
  if (!cell) {
    return (
      <span title="Nothing there can have this action" className="block text-center text-xs text-faint">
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
        className={clsx(BOX, 'h-7.5 gap-1', tone === 'neutral' ? 'text-faint' : TONES[tone])}
      >
        <Icon className="size-3 shrink-0" />
        {word}
      </button>
    );
  }
  // A group's cell is shaded by its people, so that one reader of everything does not look like the whole group.
  const share = cell.allowed === 0 ? 0 : size === undefined ? cell.allowed / cell.total : cell.people / size;
  const marks = MARKED.filter(
    (status) => cell[status] > 0 && (status !== 'denied' || cell.allowed + cell.conflict === 0),
  );
  const text = tallyText(cell, size);
  const objects = count(cell.allowed, 'object');
  const [some, none] = size === undefined ? [objects, 'None'] : [people(cell.people), 'Nobody'];
  const first = share > 0 ? some : none;
  const second = share > 0 && size !== undefined && cell.unit === 'objects' && objects;
  return (
    <button
      type="button"
      aria-label={`${label}: ${text}`}
      title={text}
      onClick={onOpen}
      style={share > 0 ? { background: `color-mix(in oklab, var(--good) ${4 + share * 16}%, transparent)` } : undefined}
      className={clsx(BOX, 'flex-col', size === undefined ? 'h-7.5' : 'h-9.5', share === 0 && 'text-faint')}
    >
      {second && <span>{first}</span>}
      <span
        className={clsx('flex items-center gap-1', (second || share === 0) && 'font-normal', second && 'text-muted')}
      >
        {second || first}
        {marks.map((status) => {
          const { icon: Icon, tone } = STATUS_LOOKS[status];
          return <Icon key={status} className={clsx('size-3 shrink-0', tone === 'bad' ? 'text-bad' : 'text-warn')} />;
        })}
      </span>
    </button>
  );
}
