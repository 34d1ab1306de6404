import clsx from 'clsx';
import type { ReactNode } from 'react';
import { number } from './format';
import { labelled, type Options } from './inputs';

interface SegmentedProps<T extends string> {
  readonly label: string;
  readonly value: T;
  readonly options: Options<T>;
  readonly onChange: (value: T) => void;
  readonly className?: string;
}

export function Segmented<T extends string>({
  label,
  value,
  options,
  onChange,
  className,
}: SegmentedProps<T>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className={clsx('inline-flex max-w-full shrink-0 flex-wrap rounded-md border bg-raised p-0.5', className)}
    >
      {labelled(options).map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="h-6.5 flex-auto rounded px-2.5 font-medium whitespace-nowrap text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs dark:aria-pressed:bg-line-strong/60"
        >
          {option.label}
          {option.count !== undefined && (
            <span className="ml-1.5 text-xs font-normal text-muted tabular-nums">{number(option.count)}</span>
          )}
        </button>
      ))}
    </div>
  );
}
