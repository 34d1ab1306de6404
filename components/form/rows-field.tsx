import { ArrowUp, Plus, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { type NamedField, useValue } from './fields';
import { Field, InRowContext } from './form';

interface RowsFieldProps<T> extends NamedField {
  /** What one row is, for the buttons' labels. */
  readonly noun: string;
  readonly blank: T;
  /** The order means something. */
  readonly ordered?: boolean;
  /** Each row is a small form, whose fields show their labels. */
  readonly labelled?: boolean;
  /** Drawn beside the button that adds a row. */
  readonly more?: ReactNode;
  /** Draws the fields of the row at a path. */
  readonly children: (path: string, row: T) => ReactNode;
}

/** A list of like rows that can grow and shrink. */
export function RowsField<T>(props: RowsFieldProps<T>): ReactNode {
  const { name, noun, blank, ordered, labelled, more, children, ...field } = props;
  const [value, set] = useValue<T[] | undefined>(name);
  const rows = value ?? [];
  const added = useRef<number>(undefined);
  const add = (): void => {
    added.current = rows.length;
    set([...rows, structuredClone(blank)]);
  };
  const focusIfAdded = (row: HTMLElement | null, at: number): void => {
    if (!row || at !== added.current) return;
    added.current = undefined;
    row.querySelector<HTMLElement>('input, select, button')?.focus();
  };
  return (
    <Field path={name} {...field}>
      {() => (
        <div className="space-y-2">
          {rows.map((row, at) => (
            <div
              key={at}
              ref={(element) => focusIfAdded(element, at)}
              role="group"
              aria-label={`${noun} ${at + 1}`}
              className="flex items-start gap-1.5"
            >
              <InRowContext value={!labelled}>{children(`${name}.${at}`, row)}</InRowContext>
              <span className="mt-0.5 flex">
                {ordered && (
                  <IconButton
                    label="Move up"
                    icon={ArrowUp}
                    disabled={at === 0}
                    onClick={() => set(rows.toSpliced(at, 1).toSpliced(at - 1, 0, row))}
                  />
                )}
                <IconButton label={`Remove this ${noun}`} icon={X} onClick={() => set(rows.toSpliced(at, 1))} />
              </span>
            </div>
          ))}
          <div className="flex gap-2">
            <Button small icon={Plus} onClick={add}>
              Add {noun}
            </Button>
            {more}
          </div>
        </div>
      )}
    </Field>
  );
}
