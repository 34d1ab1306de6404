import type { ReactNode } from 'react';
import { CHANGE_LOOKS } from '@/components/preview/preview';
import { count, people } from '@/components/ui/format';
import type { Total } from '@/lib/services/plans/effects';

/** People and objects for each kind of change, on one short line each. */
export function ShortTotals({ totals }: { totals: readonly Total[] }): ReactNode {
  return (
    <span className="shrink-0 text-right text-xs tabular-nums">
      {totals.map(({ kind, users, objects }) => {
        const { Icon, colour, word } = CHANGE_LOOKS[kind];
        return (
          <span key={kind} className={`flex items-center justify-end gap-1 leading-5 ${colour}`}>
            <Icon aria-label={word} className="size-3" />
            {people(users)} · {count(objects, 'object')}
          </span>
        );
      })}
    </span>
  );
}
