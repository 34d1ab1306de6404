import { createContext, type ReactNode, use, useState } from 'react';
import { Button } from '@/components/ui/button';
import { number } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import type { Ref } from '@/lib/services/refs';
import { TagObjectsButton } from './tagging';

type Selected = ReadonlyMap<string, Ref>;

const Context = createContext<[Selected, (selected: Selected) => void]>([new Map(), () => undefined]);

/** Objects and columns ticked anywhere in the catalog, to be tagged together. */
export function Selection({ children }: { children: ReactNode }): ReactNode {
  const [selected, select] = useState<Selected>(new Map());
  const clear = (): void => select(new Map());
  return (
    <Context value={[selected, select]}>
      {children}
      {selected.size > 0 && (
        <div
          role="region"
          aria-label="Selection"
          className="sticky bottom-4 z-30 mx-auto flex w-fit items-center gap-2 rounded-xl border bg-surface py-2 pr-2 pl-4 shadow-xl"
        >
          <span className="mr-2 font-medium">{number(selected.size)} selected</span>
          <TagObjectsButton label="Tag the selection" look="primary" objects={[...selected.values()]} onDone={clear} />
          <Button look="quiet" onClick={clear}>
            Clear
          </Button>
        </div>
      )}
    </Context>
  );
}

/** Ticks one row, or with several, all of them. */
export function Tick({ refs, label }: { refs: readonly Ref[]; label: string }): ReactNode {
  const [selected, select] = use(Context);
  const change = (on: boolean): void => {
    const next = new Map(selected);
    for (const { kind, name, type } of refs) {
      if (on) next.set(name, { kind, name, type });
      else next.delete(name);
    }
    select(next);
  };
  return (
    <Checkbox
      aria-label={label}
      className="flex!"
      checked={refs.every(({ name }) => selected.has(name))}
      onChange={change}
    />
  );
}
