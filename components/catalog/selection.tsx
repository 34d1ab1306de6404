import { createContext, type ReactNode, use, useState } from 'react';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { NameLink } from '@/components/console/name-link';
import { read, type ReadError } from '@/components/console/read';
import { Button } from '@/components/ui/button';
import { number } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import type { TableColumn } from '@/components/ui/table';
import type { ParamsOf } from '@/lib/services/console';
import type { Page } from '@/lib/services/paging';
import type { Ref } from '@/lib/services/refs';

interface Selected {
  has(ref: Ref): boolean;
  set(refs: readonly Ref[], on: boolean): void;
}

const Context = createContext<Selected>({ has: () => false, set: () => undefined });

interface SelectionProps {
  /** Draws the buttons that act on what is ticked. */
  readonly actions: (objects: Ref[], clear: () => void) => ReactNode;
  readonly children: ReactNode;
}

/** Objects and columns that are ticked anywhere in `children`, to be changed together. */
export function Selection({ actions, children }: SelectionProps): ReactNode {
  const [selected, select] = useState<ReadonlyMap<string, Ref>>(new Map());
  const clear = (): void => select(new Map());
  const set: Selected['set'] = (refs, on) =>
    select((last) => {
      const next = new Map(last);
      for (const { kind, name, type } of refs) {
        if (on) next.set(name, { kind, name, type });
        else next.delete(name);
      }
      return next;
    });
  return (
    <Context value={{ has: ({ name }) => selected.has(name), set }}>
      {children}
      {selected.size > 0 && (
        <div
          role="region"
          aria-label="Selection"
          className="sticky bottom-4 z-30 mx-auto flex w-fit items-center gap-2 rounded-xl border bg-surface py-2 pr-2 pl-4 shadow-xl"
        >
          <span className="mr-2 font-medium">{number(selected.size)} selected</span>
          {actions([...selected.values()], clear)}
          <Button look="quiet" onClick={clear}>
            Clear
          </Button>
        </div>
      )}
    </Context>
  );
}

/** Ticks one row, or with several, all of them. */
function Tick({ refs, label }: { refs: readonly Ref[]; label: string }): ReactNode {
  const { has, set } = use(Context);
  const checked = refs.every(has);
  return (
    <Checkbox
      aria-label={label}
      className="flex!"
      checked={checked}
      mixed={!checked && refs.some(has)}
      onChange={(on) => set(refs, on)}
    />
  );
}

export const ticksColumn = <T extends Ref>(rows: readonly T[]): TableColumn<T> => ({
  head: <Tick refs={rows} label="Select all on this page" />,
  className: 'w-0',
  cell: (row) => <Tick refs={[row]} label={`Select ${row.name}`} />,
});

/** Ticks what a search finds on all its pages. */
function SelectMatches({ filter, of }: { filter: ParamsOf<'catalogMatches'>; of: Page<Ref> }): ReactNode {
  const { metalake } = useConsole();
  const lens = use(LensContext);
  const { set } = use(Context);
  const [busy, setBusy] = useState(false);
  if (of.total <= of.size) return null;
  const selectAll = async (): Promise<void> => {
    setBusy(true);
    await read(metalake, lens, 'catalogMatches', filter).then(
      (refs) => set(refs, true),
      ({ message }: ReadError) => toast.error(message),
    );
    setBusy(false);
  };
  return (
    <Button look="quiet" small busy={busy} onClick={selectAll} className="-my-1 text-accent!">
      Select all {number(of.total)} that match
    </Button>
  );
}

/** The names that a search found, under a head that can tick all of them. */
export const matchesColumn = <T extends Ref>(filter: ParamsOf<'catalogMatches'>, found: Page<T>): TableColumn<T> => ({
  head: (
    <span className="flex flex-wrap items-center gap-x-1">
      Name <SelectMatches filter={filter} of={found} />
    </span>
  ),
  cell: (row) => <NameLink to={row} />,
});
