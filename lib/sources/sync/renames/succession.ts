import { engineOf, type Site } from '../../../engine';
import { remember } from '../../../model/maps';
import type { Column, DataObject, State } from '../../../model/state';

export type FormerColumn = Pick<Column, 'name' | 'tags' | 'engineId'>;

/** An object as it was, with the rules that matched it then. */
export interface Former extends Pick<DataObject, 'fullName' | 'engineId'> {
  readonly site: Site;
  readonly columns: readonly FormerColumn[];
}

/** Something holds, or may hold, the data that another thing held, and must not be less restricted than that was. */
export type Succession = {
  /** The full name of a catalog, a schema or a leaf after the import. */
  readonly heir: string;
} & (
  | {
      readonly of: Former;
      /** It is known to be the same data, so no tag that the heir has exempts it. */
      readonly isSure?: boolean;
      /** The former has gone and is still in the catalog, so later imports must know that it has a successor. */
      readonly isRecorded?: boolean;
    }
  | { readonly column: string; readonly ofColumn: FormerColumn }
);

/** Of thousands of daily tables, those few that each have a rule, on themselves or a column, that the ones before lack. */
export function unlikeInRules(formers: readonly Former[]): Former[] {
  const seen = new Map<object, Set<string>>();
  const isNew = (rules: object, where = ''): boolean => {
    const places = remember(seen, rules, () => new Set());
    return places.size < places.add(where).size;
  };
  return formers.filter(({ site, columns }) =>
    [
      isNew(site.grants),
      isNew(site.blocs),
      isNew(site.kindOf().blocs),
      ...columns.map(({ name, tags }) => tags.length > 0 && isNew(site.kindOf(tags).blocs, name)),
    ].includes(true),
  );
}

export function formerOf(state: State, { fullName, engineId, columns }: DataObject): Former {
  const site = engineOf(state).locate(fullName)?.site;
  if (!site) throw new Error(`${fullName} is not in the state.`);
  return { fullName, engineId, columns, site };
}
