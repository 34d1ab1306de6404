/** What the server says of the SQL in the policy form. The parser and the catalog stay there. */
import { useValue } from '@/components/form/fields';
import { useView } from '@/components/console/use-view';
import { useDebounced } from '@/components/ui/use-debounced';
import type { BindingDef } from '@/lib/model/definitions';
import { isEqual } from '@/lib/model/values';
import type { Completion, Wanted } from '@/lib/services/policies/completions';
import type { Place } from '@/lib/services/policies/place';
import type { SqlCheck } from '@/lib/services/policies/sql-check';
import { type PolicyKind, scopeOf } from './draft';

function usePlace(): Place {
  const [kind] = useValue<PolicyKind>('kind');
  const [bindings] = useValue<BindingDef[]>('bindings');
  const [scope] = useValue<string>('content.scope');
  return {
    kind: kind === 'MASK' ? kind : 'FILTER',
    bindings: bindings.filter(({ tag }) => tag),
    ...(scope && { scope: scopeOf(scope) }),
  };
}

/** While the answer for these letters is on its way, it narrows the last one. `more` counts what the server left out. */
export function useCompletions(wanted: Wanted | undefined): { items: readonly Completion[]; more: number } {
  const place = usePlace();
  const asked = useDebounced(wanted && { ...wanted, place }, 80);
  const { data } = useView('sqlCompletions', asked, { prefetch: false });
  if (!wanted || data?.of !== wanted.of) return { items: [], more: 0 };
  const q = wanted.q.toLowerCase();
  return {
    items: data.items.filter(({ name }) => name.toLowerCase().includes(q)),
    more: data.q === wanted.q ? data.more : 0,
  };
}

/** The check of the text that was last asked about, and whether that is the text on screen. */
export function useSqlCheck(sql: string): { check: SqlCheck | undefined; isCurrent: boolean } {
  const place = usePlace();
  const typed = sql.trim() ? { sql, place } : undefined;
  const asked = useDebounced(typed, 250);
  const { data, isPlaceholderData } = useView('sqlCheck', asked, { prefetch: false, background: true });
  return { check: typed && data, isCurrent: !!data && isEqual(asked, typed) && !isPlaceholderData };
}
