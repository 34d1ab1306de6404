import { useState } from 'react';
import { toggled } from '@/components/ui/inputs';
import { isEqual } from '@/lib/model/values';
import type { Picked } from '@/lib/services/suggestions';

type Filter = NonNullable<Picked['allOf']>;

export interface Picks {
  /** With `allOf`, all that passes that filter but for `columns`. Otherwise `columns` alone. */
  readonly picked: Picked;
  has(column: string): boolean;
  set(column: string, on: boolean): void;
  setAll(on: boolean): void;
}

const NONE: Picked = { columns: [] };

/** Single picks outlast a change of filter. "All" does not, as it would come to mean what nobody has seen. */
export function usePicks(filter: Filter): Picks {
  const [last, setPicked] = useState(NONE);
  const picked = last.allOf && !isEqual(last.allOf, filter) ? NONE : last;
  const named = new Set(picked.columns);
  return {
    picked,
    has: (column) => named.has(column) === !picked.allOf,
    set: (column, on) => setPicked({ ...picked, columns: toggled(picked.columns, column, on === !picked.allOf) }),
    setAll: (on) => setPicked(on ? { allOf: filter, columns: [] } : NONE),
  };
}
