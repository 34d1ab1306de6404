import { byText } from './names';
import type { ViewSource } from './state';
import { compact, distinct } from './values';

/** The form in which a state holds `reads`: each source once and in order, with every column that any entry names. */
export function mergedSources(sources: Iterable<ViewSource>): ViewSource[] {
  const merged = new Map<string, ViewSource>();
  for (const { object, columns, comment } of sources) {
    const known = merged.get(object);
    const isAll = !columns?.length || (known && !known.columns);
    const named = isAll ? undefined : distinct([...(known?.columns ?? []), ...columns]).sort(byText);
    merged.set(object, compact({ object, columns: named, comment: comment ?? known?.comment }));
  }
  return [...merged.values()].sort((a, b) => byText(a.object, b.object));
}

const formatOf = (definitionHash: string): string => definitionHash.split(':')[0] ?? '';

/** A `definitionHash` starts with the format that gave it, as in `dbt:…`. Those of two formats say nothing of each other. */
export const isRedefined = (old: string | undefined, now: string | undefined): boolean =>
  old !== undefined && now !== undefined && old !== now && formatOf(old) === formatOf(now);
