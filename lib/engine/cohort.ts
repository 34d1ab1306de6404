import { NONE } from '../model/maps';
import { columnName } from '../model/names';
import type { DataObject } from '../model/state';
import { hasColumns } from '../model/vocabulary';
import type { ColumnKind, Site } from './site';

/** Objects that share one site: a catalog, a schema, or some leaves of one schema. */
export interface Cohort {
  readonly site: Site;
  readonly objects: readonly DataObject[];
  /** Where `kindsOf` keeps its answer. */
  kinds?: readonly ColumnKind[];
}

/** The kinds of column that some leaves of one site have. A table or view that lists none is judged by an untagged one. */
export function kindsIn(site: Site, leaves: readonly Pick<DataObject, 'columns'>[]): readonly ColumnKind[] {
  if (!hasColumns(site.type)) return NONE;
  let tagged: Set<ColumnKind> | undefined;
  let anyUntagged = false;
  for (const { columns } of leaves) {
    anyUntagged ||= columns.length === 0;
    for (const { tags } of columns) {
      if (tags.length === 0) anyUntagged = true;
      else (tagged ??= new Set()).add(site.kindOf(tags));
    }
  }
  if (!tagged) return [site.kindOf()];
  return [...(anyUntagged ? tagged.add(site.kindOf()) : tagged)];
}

export const kindsOf = (cohort: Cohort): readonly ColumnKind[] =>
  (cohort.kinds ??= kindsIn(cohort.site, cohort.objects));

export const namesOf = ({ objects }: Cohort): string[] => objects.map(({ fullName }) => fullName);

/** The full names of a cohort's columns of one kind. A leaf that lists no columns stands for its untagged ones. */
export function columnsOfKind({ site, objects }: Cohort, kind: ColumnKind): string[] {
  const names: string[] = [];
  for (const { fullName, columns } of objects) {
    if (columns.length === 0 && kind.tags.length === 0) names.push(fullName);
    for (const { name, tags } of columns) {
      if (tags.length === kind.tags.length && site.kindOf(tags) === kind) names.push(columnName(fullName, name));
    }
  }
  return names;
}
