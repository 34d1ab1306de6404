import * as Popover from '@radix-ui/react-popover';
import clsx from 'clsx';
import { ChevronsUpDown, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Chip, CHIP_BOX } from '@/components/ui/chips';
import { CONTROL } from '@/components/ui/inputs';
import { SYSTEM_ALL } from '@/lib/model/state';
import { EVERY_OBJECT } from '@/lib/model/tagging';
import type { Ref } from '@/lib/services/refs';
import { KindIcon } from './name-link';
import { NameSearch, type NameSource } from './name-search';

interface PickerProps extends NameSource {
  readonly id?: string;
  readonly 'aria-label'?: string;
  readonly 'aria-describedby'?: string;
  readonly placeholder?: string;
  readonly className?: string;
}

interface SearchPopoverProps {
  readonly source: NameSource;
  readonly hidden?: (ref: Ref) => boolean;
  readonly onPick: (ref: Ref) => void;
  readonly children: ReactNode;
}

function SearchPopover({ source, hidden, onPick, children }: SearchPopoverProps): ReactNode {
  const [open, setOpen] = useState(false);
  const pick = (ref: Ref): void => {
    setOpen(false);
    onPick(ref);
  };
  return (
    <Popover.Root modal open={open} onOpenChange={setOpen}>
      {children}
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a name"
          align="start"
          sideOffset={4}
          collisionPadding={12}
          className="z-50 w-[max(var(--radix-popover-trigger-width),24rem)] max-w-[90vw] rounded-lg border bg-surface shadow-xl"
        >
          <NameSearch {...source} placeholder="Search by name" hidden={hidden} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

const triggerProps = (props: PickerProps): object => ({
  id: props.id,
  'aria-label': props['aria-label'],
  'aria-describedby': props['aria-describedby'],
});

interface OneProps extends PickerProps {
  readonly value: string | undefined;
  readonly onPick: (ref: Ref) => void;
  /** Given when no choice is a choice too. */
  readonly onClear?: () => void;
}

export function NamePicker({ value, onPick, onClear, ...props }: OneProps): ReactNode {
  const isEvery = props.builtIn && value === SYSTEM_ALL.name;
  return (
    <span className={clsx('relative block min-w-0', props.className)}>
      <SearchPopover source={props} onPick={onPick}>
        <Popover.Trigger
          {...triggerProps(props)}
          title={value}
          className={clsx(CONTROL, 'flex h-8 items-center pr-7 text-left')}
        >
          <span className={clsx('truncate', value ? !isEvery && 'name' : 'text-faint')}>
            {isEvery ? EVERY_OBJECT : value || (props.placeholder ?? 'Choose…')}
          </span>
        </Popover.Trigger>
      </SearchPopover>
      {value && onClear ? (
        <button
          type="button"
          aria-label={`Clear ${value}`}
          onClick={onClear}
          className="absolute top-1 right-1 rounded p-1.5 text-faint hover:text-ink"
        >
          <X className="size-3" />
        </button>
      ) : (
        <ChevronsUpDown className="pointer-events-none absolute top-2.5 right-2 size-3.5 text-faint" />
      )}
    </span>
  );
}

interface ManyProps extends PickerProps {
  readonly value: readonly Ref[];
  readonly onChange: (value: Ref[]) => void;
}

export function NamesPicker({ value, onChange, ...props }: ManyProps): ReactNode {
  const isChosen = ({ kind, name }: Ref): boolean => value.some((ref) => ref.kind === kind && ref.name === name);
  return (
    <SearchPopover source={props} hidden={isChosen} onPick={(ref) => onChange([...value, ref])}>
      <Popover.Anchor className={clsx(CHIP_BOX, 'max-h-40 overflow-y-auto', props.className)}>
        {value.map((ref) => (
          <Chip
            key={`${ref.kind} ${ref.name}`}
            label={ref.name}
            onRemove={() => onChange(value.filter((other) => other !== ref))}
          >
            <KindIcon of={ref} />
          </Chip>
        ))}
        <Popover.Trigger
          {...triggerProps(props)}
          className="flex h-6 flex-1 items-center gap-1 rounded px-1.5 whitespace-nowrap text-faint hover:text-ink"
        >
          <Plus className="size-3" />
          {props.placeholder ?? 'Add'}
        </Popover.Trigger>
      </Popover.Anchor>
    </SearchPopover>
  );
}
