import clsx from 'clsx';
import { X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { distinct } from '@/lib/model/values';
import { CONTROL, toggled } from './inputs';

export function Chip({
  label,
  onRemove,
  children,
}: {
  label: string;
  onRemove: () => void;
  children?: ReactNode;
}): ReactNode {
  return (
    <span className="inline-flex min-h-6 max-w-full items-center gap-1 rounded bg-raised pl-1.5">
      {children}
      <span className="name">{label}</span>
      <button
        type="button"
        aria-label={`Remove ${label}`}
        onClick={onRemove}
        className="self-stretch rounded px-1 text-faint hover:text-ink"
      >
        <X className="size-3" />
      </button>
    </span>
  );
}

export const CHIP_BOX = clsx(CONTROL, 'flex flex-wrap items-center gap-1 px-1! py-[3px]');

type ChipsInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  readonly value: readonly string[];
  readonly onChange: (value: string[]) => void;
  readonly labelOf?: (item: string) => string;
};

/** Free text values. Enter, or leaving the field, adds what was typed. Pasted lines or cells are one value each. */
export function ChipsInput({ value, onChange, labelOf = String, ...rest }: ChipsInputProps): ReactNode {
  const [text, setText] = useState('');
  const add = (): void => {
    if (text.trim()) onChange(toggled(value, text.trim(), true));
    setText('');
  };
  return (
    <div
      className={clsx(
        CHIP_BOX,
        'max-h-72 overflow-y-auto has-[input:focus]:outline-2 has-[input:focus]:-outline-offset-1 has-[input:focus]:outline-accent',
      )}
    >
      {value.map((item) => (
        <Chip key={item} label={labelOf(item)} onRemove={() => onChange(toggled(value, item, false))} />
      ))}
      <input
        autoComplete="off"
        placeholder="Type a value, then Enter"
        className="name h-6 min-w-24 flex-1 truncate px-1.5 outline-none placeholder:font-sans placeholder:text-sm placeholder:text-faint"
        {...rest}
        value={text}
        data-unsaved={text.trim() ? '' : undefined}
        onChange={(event) => setText(event.target.value)}
        onBlur={add}
        onPaste={(event) => {
          const cells = event.clipboardData.getData('text').split(/[\r\n\t]/);
          if (cells.length < 2) return;
          event.preventDefault();
          onChange(distinct([...value, ...cells.flatMap((cell) => cell.trim() || [])]));
          const input = event.currentTarget;
          requestAnimationFrame(() => input.scrollIntoView({ block: 'nearest' }));
        }}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
          event.preventDefault();
          add();
        }}
      />
    </div>
  );
}
