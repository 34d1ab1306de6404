import { NONE } from '../../../model/maps';
import { columnVersions } from '../../../model/renames';
import type { Assignment, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { MutableTree } from '../../workspace/tree';
import type { ObjectDiff } from '../object-diff';
import { differ } from '../differences';

/** The assignments of the tags that a state has marked as delegated. */
export const delegatedAmong = (state: State, tags: readonly Assignment[] = NONE): readonly Assignment[] =>
  tags.length === 0 ? NONE : tags.filter(({ tag }) => state.tags.byId.get(tag)?.delegated);

/** The state after a write, without its changes to the assignments of delegated tags. The second check leaves those out. */
export function withoutDelegatedChanges({ before, after, differing }: ObjectDiff): State {
  if (![...before.tags.byId.values()].some(({ delegated }) => delegated)) return after;
  const restored = <T extends { readonly tags: readonly Assignment[] }>(old: T | undefined, now: T): T => {
    const [was, is] = [delegatedAmong(before, old?.tags), delegatedAmong(before, now.tags)];
    return differ(was, is) ? { ...now, tags: [...now.tags.filter((tag) => !is.includes(tag)), ...was] } : now;
  };
  const tree = new MutableTree(after.catalogs);
  // Parents come first, so a parent is never put back over a child that was restored already.
  for (const { old, now } of differing) {
    if (!now) continue;
    const versions = old?.columns === now.columns ? NONE : columnVersions(old?.columns ?? NONE, now.columns);
    const columns = new Map(versions.flatMap((each) => (each.now ? [[each.now, restored(each.old, each.now)]] : [])));
    const hasOtherColumns = [...columns].some(([column, other]) => column !== other);
    const object = restored(old, now);
    if (object === now && !hasOtherColumns) continue;
    const ancestors = findObject(after, now.fullName)?.path.slice(0, -1) ?? [];
    tree.put(ancestors, { ...object, columns: now.columns.map((column) => columns.get(column) ?? column) });
  }
  return tree.catalogs === after.catalogs ? after : { ...after, catalogs: tree.catalogs };
}
