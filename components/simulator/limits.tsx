import { EyeOff, Filter, FilterX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Name } from '@/components/console/name-link';
import { maskText } from '@/components/policies/sentence';
import { count } from '@/components/ui/format';
import type { MaskDef } from '@/lib/model/definitions';
import type { FilterWords } from '@/lib/services/filter-words';
import { FilterText } from './show-all';

interface LimitLineProps {
  readonly icon: LucideIcon;
  readonly tone?: string;
  readonly children: ReactNode;
}

export function LimitLine({ icon: Icon, tone = 'text-warn', children }: LimitLineProps): ReactNode {
  return (
    <p className="flex gap-1.5 text-xs leading-5">
      <Icon className={`mt-1 size-3 shrink-0 ${tone}`} />
      <span>{children}</span>
    </p>
  );
}

interface LimitsProps {
  readonly filter: string | null;
  /** Without them the filter is shown as SQL. */
  readonly words?: FilterWords;
  /** The filter lets no row through. */
  readonly noRows?: boolean;
  /** A column without a mask is hidden. */
  readonly columns: readonly { name: string; mask?: MaskDef | null }[];
  /** How many such columns are not named. */
  readonly more: number;
}

/** The rows and columns that are kept back from someone who may read a table. */
export function Limits({ filter, words = {}, noRows, columns, more }: LimitsProps): ReactNode {
  return (
    <>
      {noRows && <LimitLine icon={FilterX}>No rows</LimitLine>}
      {filter !== null && !noRows && (
        <LimitLine icon={Filter}>
          Only rows where <FilterText filter={filter} words={words} />
        </LimitLine>
      )}
      {columns.map(({ name, mask }) => (
        <LimitLine key={name} icon={EyeOff}>
          <Name>{name}</Name> is {mask ? maskText(mask) : 'hidden'}
        </LimitLine>
      ))}
      {more > 0 && <p className="pl-4.5 text-xs leading-5">and {count(more, 'more column')}</p>}
    </>
  );
}
