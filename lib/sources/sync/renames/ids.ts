/** Follows leaves and columns by the ids that their database gives them. */
import { carries } from '../../../changes/resolve/locks';
import type { Task } from '../../../engine';
import { lineageOf } from '../../../model/names';
import type { DataObject, State } from '../../../model/state';
import { findObject, walk } from '../../../model/tree';
import { distinct } from '../../../model/values';
import { isLeafType } from '../../../model/vocabulary';
import type { SourceNode, Tree } from '../tree';
import { isAlike } from './likeness';
import type { Restructuring } from './restructuring';
import { predecessorOf } from './succession';

/** Each object whose id the source has under another name of the same catalog, with the node of that name. */
export function* movedIn(
  state: State,
  { nodes }: Tree,
  isWanted: (node: SourceNode) => boolean,
): Task<Map<DataObject, SourceNode>> {
  const strange = new Map<string, SourceNode>();
  for (const node of nodes.values())
    if (node.engineId !== undefined && node.engineId !== node.existing?.engineId && isWanted(node))
      strange.set(`${lineageOf(node.fullName)[0]}\0${node.engineId}`, node);
  const moved = new Map<DataObject, SourceNode>();
  for (const catalog of strange.size > 0 ? state.catalogs.values() : []) {
    for (const object of walk(catalog.children)) {
      const key = `${catalog.fullName}\0${object.engineId}`;
      const node = strange.get(key);
      if (node && isLeafType(object.type) === isLeafNode(node) && strange.delete(key)) moved.set(object, node);
      yield;
    }
  }
  return moved;
}

const isLeafNode = ({ type = 'TABLE' }: SourceNode): boolean => isLeafType(type);

/** Takes out of `moves` each one whose new name belongs to something that stays, and so those behind it in turn. */
function withoutBlocked<T>(moves: Map<T, T | undefined>): void {
  for (let size = -1; size !== moves.size;) {
    size = moves.size;
    for (const [mover, holder] of moves) if (holder !== undefined && !moves.has(holder)) moves.delete(mover);
  }
}

/** Whether following the holders of the new names leads back to the start, as in a swap. */
function isInCycle(start: DataObject, moved: ReadonlyMap<DataObject, SourceNode>): boolean {
  let next = moved.get(start)?.existing;
  while (next && next !== start) next = moved.get(next)?.existing;
  return next === start;
}

/** A locked tag stands once on a chain, so a leaf that has one cannot move below another assignment of it. */
function meetsLock(state: State, leaf: DataObject, to: string): boolean {
  const above = lineageOf(to)
    .slice(0, -1)
    .flatMap((name) => findObject(state, name)?.object ?? []);
  return [leaf, ...leaf.columns].some(({ tags }) =>
    tags.some(({ tag }) => state.tags.byId.get(tag)?.locked && above.some((object) => carries(object, tag))),
  );
}

export function* followLeaves(state: State, tree: Tree, step: Restructuring): Task<void> {
  const moved = yield* movedIn(state, tree, isLeafNode);
  const known = new Set(moved.values());
  /** Whether another table has taken the leaf's name, as in dbt's rebuild. People then mean the table with that name. */
  const isRebuilt = (leaf: DataObject): boolean => {
    const sameNamed = tree.nodes.get(leaf.fullName);
    if (!sameNamed) return false;
    return !known.has(sameNamed) || (isAlike(leaf.columns, sameNamed.columns.keys()) && !isInCycle(leaf, moved));
  };
  const moves = new Map<DataObject, DataObject | undefined>();
  for (const [leaf, node] of moved)
    if (!isRebuilt(leaf) && !meetsLock(state, leaf, node.fullName)) moves.set(leaf, node.existing);
  withoutBlocked(moves);

  for (const [leaf, { fullName }] of moved) {
    const predecessor = predecessorOf(state, leaf);
    step.successions.push({ successor: fullName, of: predecessor, isSure: true });
    if (!moves.has(leaf)) continue;
    // Whoever may edit ids could otherwise have an import move the restrictions off a name.
    if (tree.nodes.has(leaf.fullName)) step.successions.push({ successor: leaf.fullName, of: predecessor });
    step.renameLeaf(leaf.fullName, fullName);
    yield;
  }
  for (const fullName of distinct(step.renames.flatMap(([, to]) => lineageOf(to).slice(1, -1))))
    if (!findObject(state, fullName)) step.changes.push({ op: 'object.create', value: tree.bareSchema(fullName) });
}

export function* followColumns(_state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  for (const { fullName: successor, existing, engineId, columns } of nodes.values()) {
    // A column's id is its number in one table.
    if (engineId === undefined || existing?.engineId !== engineId) continue;
    yield;
    if (existing.columns.every((column) => column.engineId === columns.get(column.name)?.engineId)) continue;
    const names = new Map(Array.from(columns, ([name, column]) => [column.engineId, name]));
    const own = new Map(existing.columns.map((column) => [column.name, column]));
    const moved = existing.columns.flatMap((column) => {
      const name = column.engineId === undefined ? undefined : names.get(column.engineId);
      if (name === undefined || own.get(name)?.engineId === column.engineId || !names.delete(column.engineId))
        return [];
      return { column, name };
    });
    const moves = new Map(moved.map(({ column, name }) => [column, own.get(name)]));
    withoutBlocked(moves);
    for (const { column, name } of moved) {
      if (!moves.has(column)) {
        step.successions.push({ successor, column: name, ofColumn: column });
        continue;
      }
      if (columns.has(column.name)) step.successions.push({ successor, column: column.name, ofColumn: column });
      step.renameColumn(successor, column.name, name);
    }
  }
}
