import { editedObjects } from '../../model/edited';
import { byText, columnName } from '../../model/names';
import { formerSelf, renamesBetween } from '../counterparts';
import { engineOf } from '../engine';
import { ObjectEvaluator } from '../object-evaluator';
import { requireObject } from '../request';
import { sortInSteps, type Task } from '../task';
import type { UserFilter, UserList } from '../user-set';
import type { StateAt } from './state-at';

/** A column that a leaf gains, and that some people read in clear. No decision differs, so a plan has no entry for it. */
export interface NewColumn {
  /** The column's full name. */
  readonly object: string;
  readonly dataType?: string;
  /** The label of the tag pattern that recognises it. The engine knows no patterns: see `lib/changes/suggestions`. */
  readonly looksLike?: string;
  readonly users: UserList;
}

/** In order of name. A renamed column is not new, and the columns of a new leaf are in the plan with that leaf. */
export function* newColumnsOf(
  before: StateAt,
  after: StateAt,
  keep: UserFilter = (_object, users) => users,
): Task<NewColumn[]> {
  const engine = engineOf(after.state);
  const evaluator = new ObjectEvaluator(engine, engine.people, after.at);
  const hasRenames = !renamesBetween(before.state, after.state).isEmpty;
  const found: NewColumn[] = [];
  for (const { old, now: leaf } of editedObjects(before.state.catalogs, after.state.catalogs)) {
    if (!leaf?.columns.length || (!old && !hasRenames)) continue;
    yield;
    const former = formerSelf(before.state, after.state, leaf);
    if (!former || former.object.columns === leaf.columns) continue;
    const added = leaf.columns.filter((column) => !former.columnBefore(column));
    if (added.length === 0) continue;
    const read = evaluator.read(requireObject(engine, leaf.fullName).context, leaf);
    for (const column of added) {
      const object = columnName(leaf.fullName, column.name);
      const users = keep(object, engine.people.list(read.inClear(column)));
      if (users.set) found.push({ object, dataType: column.dataType, users });
    }
  }
  return yield* sortInSteps(found, (a, b) => byText(a.object, b.object));
}
