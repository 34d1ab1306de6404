import { remember } from '../model/maps';
import type { DataObject, State } from '../model/state';
import { hasColumns, type Mask, readActionOf } from '../model/vocabulary';
import { ruledColumns } from './resource-class';
import { engineOf } from './engine';
import { filterOf, inSpellingOrder, maskOf } from './filling';
import { ObjectEvaluator } from './object-evaluator';
import { combinationsOf, type FilterResults } from './row-filters';
import { both, minus, NOBODY, type UserSet } from './user-set';

export interface LimitedColumn {
  readonly name: string;
  readonly hidden: UserSet;
  readonly masks: readonly { readonly mask: Mask; readonly users: UserSet }[];
}

/** Everyone's decisions on one table or view. Filters, masks and hidden columns name only users who may read it. */
export interface TableVerdict {
  readonly object: DataObject;
  readonly read: UserSet;
  readonly write: UserSet;
  /** Each user is in at most one. A filter or mask has its tagged columns filled in, and keeps `has_attribute`. */
  readonly filters: readonly { readonly filter: string; readonly users: UserSet }[];
  /** The columns that are hidden or masked for anyone, in the table's order. */
  readonly columns: readonly LimitedColumn[];
  /** The readers for whom a new, untagged column would be hidden or masked. */
  readonly restrictedOnNewColumns: UserSet;
}

/** The verdict on each table and view of a catalog. Two moments of one state give them in the same order. */
export function* tableVerdicts(state: State, catalog: string, at: number): Generator<TableVerdict> {
  const engine = engineOf(state);
  const top = engine.locate(catalog);
  if (!top) return;
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const combinations = new WeakMap<FilterResults, ReturnType<typeof combinationsOf>>();
  for (const { context, objects } of engine.classes(top)) {
    const action = hasColumns(context.type) ? readActionOf(context.type) : undefined;
    if (!action) continue;
    const access = evaluator.access(context, action);
    const write = context.type === 'TABLE' ? evaluator.access(context, 'MODIFY_TABLE').allowed : NOBODY;
    for (const object of objects) {
      const verdict = evaluator.verdictOn(context, object, action, access);
      const read = verdict.allowed;
      const filters = remember(combinations, verdict.filters, () => combinationsOf(verdict.filters, engine.people.all))
        .map(({ clauses, users }) => ({ clauses, users: clauses.length > 0 ? both(users, read) : NOBODY }))
        .filter(({ users }) => users)
        .map(({ clauses, users }) => ({ filter: filterOf(clauses, object.columns) ?? '', users }));
      const columns: LimitedColumn[] = [];
      for (const { name, columnClass } of ruledColumns(context, read ? object.columns : [])) {
        const onColumn = evaluator.column(columnClass, verdict);
        const hidden = both(onColumn.hidden, read);
        const masked = both(onColumn.masked, read);
        if (!hidden && !masked) continue;
        let left = masked;
        const masks = inSpellingOrder(onColumn.masks).flatMap(({ policy, effectiveUsers }) => {
          const users = both(effectiveUsers, left);
          left = minus(left, users);
          return users ? { mask: maskOf(policy, object.columns), users } : [];
        });
        columns.push({ name, hidden, masks });
      }
      const restrictedOnNewColumns = read && both(evaluator.column(context.columnClass(), verdict).obscured, read);
      yield { object, read, write, filters, columns, restrictedOnNewColumns };
    }
  }
}
