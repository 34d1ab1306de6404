import { engineOf, type ResourceContext } from '../../../engine';
import { remember } from '../../../model/maps';
import type { Column, DataObject, State } from '../../../model/state';
import type { SourceNode } from '../tree';

export type PredecessorColumn = Pick<Column, 'name' | 'tags' | 'engineId'>;

/** An object as it was, with the rules that matched it then. */
export interface Predecessor extends Pick<DataObject, 'fullName' | 'engineId'> {
  readonly context: ResourceContext;
  readonly columns: readonly PredecessorColumn[];
  /** This import's sources gave it, and it has gone from them but not from the catalog. Its successor is recorded. */
  readonly isGiven?: boolean;
}

/** Something holds, or may hold, the data that another thing held, and must not be less restricted than that was. */
export type Succession = {
  /** The full name of a catalog, a schema or a leaf after the import. */
  readonly successor: string;
} & (
  | {
      readonly of: Predecessor;
      /** It is known to be the same data, so no tag that the successor has exempts it. */
      readonly isSure?: boolean;
    }
  | { readonly column: string; readonly ofColumn: PredecessorColumn }
);

/** A leaf that was here beside another has not replaced it, unless this source gave the other and not it. */
export const mayReplace = ({ isGiven = false }: Predecessor, { existing }: SourceNode): boolean => !existing || isGiven;

/** Keeps only the predecessors that have a rule which the earlier ones lack, since daily tables come in thousands. */
export function unlikeInRules(predecessors: readonly Predecessor[]): Predecessor[] {
  const seen = new Map<object, Set<string>>();
  const isNew = (rules: object, where = ''): boolean => {
    const places = remember(seen, rules, () => new Set());
    return places.size < places.add(where).size;
  };
  return predecessors.filter(({ context, columns }) =>
    [
      isNew(context.grants),
      isNew(context.policyGroups),
      isNew(context.columnClass().policyGroups),
      ...columns.map(({ name, tags }) => tags.length > 0 && isNew(context.columnClass(tags).policyGroups, name)),
    ].includes(true),
  );
}

export function predecessorOf(state: State, { fullName, engineId, columns }: DataObject): Predecessor {
  const context = engineOf(state).locate(fullName)?.context;
  if (!context) throw new Error(`${fullName} is not in the state.`);
  return { fullName, engineId, columns, context };
}
