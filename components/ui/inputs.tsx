import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export const CONTROL =
  'min-h-8 w-full min-w-0 rounded-md border border-line-strong/70 bg-surface px-2.5 placeholder:font-sans placeholder:text-faint ' +
  'focus-visible:outline-offset-[-1px] disabled:opacity-60 aria-invalid:border-bad';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input autoComplete="off" spellCheck={false} className={clsx(CONTROL, 'h-8', className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      rows={1}
      spellCheck={false}
      className={clsx(CONTROL, 'block field-sizing-content max-h-40 resize-none py-[5px]', className)}
      {...rest}
    />
  );
}

export type Option<T extends string = string> = T | Labelled<T>;

interface Labelled<T> {
  readonly value: T;
  readonly label: string;
  readonly count?: number;
}

/** A list, or the label of each value in the order to show. */
export type Options<T extends string = string> = readonly Option<T>[] | Readonly<Record<T, string>>;

export const labelled = <T extends string>(options: Options<T>): Labelled<T>[] =>
  Array.isArray(options)
    ? options.map((option: Option<T>) => (typeof option === 'string' ? { value: option, label: option } : option))
    : (Object.entries(options) as [T, string][]).map(([value, label]) => ({ value, label }));

type SelectProps<T extends string> = Omit<ComponentProps<'select'>, 'value' | 'onChange'> & {
  readonly value: T;
  readonly options: Options<T>;
  readonly onChange: (value: T) => void;
};

export function Select<T extends string>({ options, onChange, className, ...rest }: SelectProps<T>): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <select
        className={clsx(CONTROL, 'h-8 appearance-none truncate pr-7')}
        onChange={(event) => onChange(event.target.value as T)}
        {...rest}
      >
        {labelled(options).map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.5 right-2 size-3.5 text-faint" />
    </span>
  );
}

type CheckboxProps = Omit<ComponentProps<'input'>, 'onChange'> & {
  /** It stands for several things, of which only some are ticked. */
  readonly mixed?: boolean;
  readonly onChange: (checked: boolean) => void;
};

export function Checkbox({ children, className, mixed = false, onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className={clsx('inline-flex cursor-pointer items-start gap-2', className)}>
      <input
        type="checkbox"
        ref={(input) => void (input && (input.indeterminate = mixed))}
        className="tick mt-[3px] shrink-0"
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {children}
    </label>
  );
}

/** A list with an item put in or taken out. */
export const toggled = <T,>(list: readonly T[], item: T, on: boolean): T[] => [
  ...list.filter((other) => other !== item),
  ...(on ? [item] : []),
];
