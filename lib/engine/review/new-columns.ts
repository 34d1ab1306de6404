import { byText, columnName } from '../../model/names';
import type { DataObject, Objects } from '../../model/state';
import { formerSelf, renamesBetween } from '../counterparts';
import { engineOf } from '../engine';
import { ObjectEvaluator } from '../object-evaluator';
import type { ContextNode } from '../resource-context';
import { sortInSteps, type Task } from '../task';
import type { UserFilter, UserList } from '../user-set';
import { ReadEvaluator } from './read-evaluator';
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
  const reader = new ReadEvaluator(new ObjectEvaluator(engine, engine.people, after.at));
  const hasRenames = !renamesBetween(before.state, after.state).isEmpty;
  const found: NewColumn[] = [];

  function gather(node: ContextNode, leaf: DataObject): void {
    const former = formerSelf(before.state, after.state, leaf);
    if (!former || former.object.columns === leaf.columns) return;
    const added = leaf.columns.filter((column) => !former.columnBefore(column));
    const read = added.length > 0 && reader.read(node.child(leaf), leaf);
    for (const column of read ? added : []) {
      const object = columnName(leaf.fullName, column.name);
      const users = read && keep(object, engine.people.list(read.inClear(column)));
      if (users && users.set) found.push({ object, dataType: column.dataType, users });
    }
  }

  function* search(node: ContextNode, objects: Objects, counterparts: Objects | undefined): Task<void> {
    if (objects === counterparts) return;
    for (const object of objects.values()) {
      const counterpart = counterparts?.get(object.fullName);
      if (counterpart === object || (!counterpart && !hasRenames)) continue;
      if (object.columns.length > 0) gather(node, object);
      else if (object.children.size > 0) yield* search(node.child(object), object.children, counterpart?.children);
      yield;
    }
  }

  yield* search(engine.root, after.state.catalogs, before.state.catalogs);
  return yield* sortInSteps(found, (a, b) => byText(a.object, b.object));
}
