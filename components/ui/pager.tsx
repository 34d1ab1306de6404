import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Page } from '@/lib/services/paging';
import { IconButton } from './button';
import { number } from './format';

interface PagerProps {
  readonly of: Page<unknown>;
  readonly onPage: (page: number) => void;
  /** What is counted, where two pagers stand side by side. */
  readonly noun?: string;
  readonly className?: string;
}

/** Shown only when there is more than one page. */
export function Pager({ of: { page, size, total }, onPage, noun, className = 'border-t' }: PagerProps): ReactNode {
  if (total <= size) return null;
  return (
    <div
      role="group"
      aria-label={`Pages${noun ? ` of ${noun}` : ''}`}
      className={`flex items-center gap-1 py-1 pr-2 pl-4 text-xs text-muted ${className}`}
    >
      <span className="mr-auto pr-2 whitespace-nowrap tabular-nums">
        {number((page - 1) * size + 1)}–{number(Math.min(page * size, total))} of {number(total)} {noun}
      </span>
      <IconButton label="Previous page" icon={ChevronLeft} disabled={page <= 1} onClick={() => onPage(page - 1)} />
      <IconButton
        label="Next page"
        icon={ChevronRight}
        disabled={page * size >= total}
        onClick={() => onPage(page + 1)}
      />
    </div>
  );
}
