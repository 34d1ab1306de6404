import type { DataObject, State } from '../model/state';
import { hasColumns, type Mask, readActionOf } from '../model/vocabulary';
import { ruledColumns } from './check';
import { engineOf } from './engine';
import { ObjectJudge } from './object-judge';
import { both, NOBODY, type UserSet } from './user-set';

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
  readonly filters: readonly { readonly filter: string; readonly users: UserSet }[];
  /** Those that are hidden or masked for anyone, in the table's order. */
  readonly columns: readonly LimitedColumn[];
  /** The readers for whom a new, untagged column would be hidden or masked. */
  readonly restrictedOnNewColumns: UserSet;
}

/** The verdict on each table and view of a catalog. Two moments of one state give them in the same order. */
export function* tableVerdicts(state: State, catalog: string, at: number): Generator<TableVerdict> {
  const engine = engineOf(state);
  const top = engine.locate(catalog);
  if (!top) return;
  const judge = new ObjectJudge(engine, engine.people, at);
  for (const { site, objects } of engine.cohorts(top)) {
    const action = hasColumns(site.type) ? readActionOf(site.type) : undefined;
    if (!action) continue;
    const access = judge.access(site, action);
    const write = site.type === 'TABLE' ? judge.access(site, 'MODIFY_TABLE').allowed : NOBODY;
    for (const object of objects) {
      const verdict = judge.verdictOn(site, object, action, access);
      const read = verdict.allowed;
      const filters = verdict.filters
        .map(({ policy, stands }) => ({ filter: policy.filter, users: both(stands, read) }))
        .filter(({ users }) => users);
      const columns: LimitedColumn[] = [];
      for (const { name, kind } of ruledColumns(site, read ? object.columns : [])) {
        const settled = judge.column(kind, verdict);
        const hidden = both(settled.hidden, read);
        const masked = both(settled.masked, read);
        if (!hidden && !masked) continue;
        const masks = settled.masks
          .map(({ policy, stands }) => ({ mask: policy.mask, users: both(stands, masked) }))
          .filter(({ users }) => users);
        columns.push({ name, hidden, masks });
      }
      const restrictedOnNewColumns = read && both(judge.column(site.kindOf(), verdict).obscured, read);
      yield { object, read, write, filters, columns, restrictedOnNewColumns };
    }
  }
}
