import type { DataObject, State } from '../../../model/state';
import type { Holds } from './holds';

/** The states before and after an import that is not committed yet. */
export interface TrialImport {
  readonly before: State;
  readonly after: State;
  readonly at: number;
  readonly holds: Holds;
  /** Whether what is dropped is known to have gone, and takes its restricting tags up again if it comes back. */
  readonly isDroppingSafe: boolean;
  /** The full names of the views whose sources the database itself has listed. */
  readonly exactViews: ReadonlySet<string>;
}

type Objects = DataObject['children'];

/** The objects that differ or have something below them that does, parents first. A dropped one stands for all below it. */
export function* versionsOf(before: Objects, after: Objects): Generator<{ old: DataObject; now?: DataObject }> {
  if (before === after) return;
  for (const [name, old] of before) {
    const now = after.get(name);
    if (old === now) continue;
    yield { old, now };
    if (now) yield* versionsOf(old.children, now.children);
  }
}
