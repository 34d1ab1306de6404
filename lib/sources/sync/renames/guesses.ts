/** Finds the new objects and columns that may replace ones that have gone, where the source has no ids. */
import type { Task } from '../../../engine';
import type { Dropped } from '../../../model/dropped';
import { claimsOf, sourceNamesOf, ITSELF } from '../../../model/origins';
import type { Column, DataObject } from '../../../model/state';
import { walk } from '../../../model/tree';
import { foldCase } from '../../../model/spellings';
import { hasOurTag, isOurs, TAKEN_OVER } from '../gone';
import { hasMark, unlistedMark } from '../marks';
import type { SyncContext } from '../context';
import { hasColumn, isNewTo, type SourceNode, type Tree } from '../tree';
import { leafSuccessions } from './leaves';
import { DroppedIndex } from './dropped-objects';
import { predecessorOf, type Succession } from './succession';

function* columnSuccessions(run: SyncContext, node: SourceNode, droppedObjects: DroppedIndex): Generator<Succession> {
  const { fullName: successor, existing, columns } = node;
  const remembered = droppedObjects.columnsOf(successor);
  const missing = existing?.columns.filter(({ name, tags }) => tags.length > 0 && !hasColumn(node, name)) ?? [];
  if (remembered.length + missing.length === 0) return;
  const claims = claimsOf(existing?.origins);
  const own = new Set(existing?.columns.map(({ name }) => name));
  const idsTell = node.engineId !== undefined && node.engineId === existing?.engineId;
  const hasGone = ({ name, tags }: Column): boolean =>
    node.hasAllColumns || isOurs(run, { list: 'columns', ref: name }, claims) || hasOurTag(run, tags, claims, name);
  const gone = [
    ...missing.filter(hasGone),
    ...remembered.filter(({ name, isRenamed }) => !isRenamed && !hasColumn(node, name)),
  ];
  const wasListed = isOurs(run, ITSELF, claims);
  /** Whether a column was only named before, and now a source says that it exists. */
  const isNewlyListed = (leaf: DataObject, name: string): boolean => {
    const { isListed, isSeen } = columns.get(name) ?? {};
    const sourceNames = sourceNamesOf({ list: 'columns', ref: name }, claims);
    if (!isListed || !wasListed || sourceNames.includes(TAKEN_OVER) || !hasColumn(node, name)) return false;
    return isNewTo(node, sourceNames) || (isSeen === true && hasMark(leaf, unlistedMark(name)));
  };
  for (const column of columns.keys()) {
    const back = own.has(column) ? [] : remembered.filter(({ name }) => foldCase(name) === foldCase(column));
    const isNew = existing && !idsTell && (!own.has(column) || isNewlyListed(existing, column));
    for (const ofColumn of isNew ? [...back, ...gone] : back) yield { successor, column, ofColumn };
  }
}

export function* guessedSuccessions(
  run: SyncContext,
  tree: Tree,
  dropped: readonly Dropped[] = [],
): Task<Succession[]> {
  const { state } = run;
  const droppedObjects = new DroppedIndex(state, dropped);
  const successions = yield* leafSuccessions(run, tree, droppedObjects);
  const renamedFrom = new Map<string, DataObject>();
  for (const object of walk(state.catalogs)) if (object.originalName) renamedFrom.set(object.originalName, object);

  for (const node of tree.nodes.values()) {
    const { fullName: successor, existing } = node;
    for (const succession of columnSuccessions(run, node, droppedObjects)) successions.push(succession);
    if (existing) continue;
    const entry = droppedObjects.objects.size > 0 ? droppedObjects.objects.get(foldCase(successor)) : undefined;
    if (entry) successions.push({ successor, of: droppedObjects.asPredecessor(entry) });
    // The scopes and the denying grants that named it have followed the leaf that had this name.
    const renamed = renamedFrom.get(successor);
    if (renamed) successions.push({ successor, of: predecessorOf(state, renamed) });
    yield;
  }
  for (const { part, whole } of tree.partitions)
    successions.push({ successor: part.fullName, of: predecessorOf(state, whole) });
  return successions;
}
