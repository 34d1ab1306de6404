/** Where no id tells: which new objects and columns may be ones that have gone. */
import type { Task } from '../../../engine';
import type { Dropped } from '../../../model/dropped';
import { claimsOf, giversOf, ITSELF } from '../../../model/origins';
import type { Column, DataObject } from '../../../model/state';
import { walk } from '../../../model/tree';
import { foldCase } from '../../spellings';
import { hasOurTag, isOurs, TAKEN_OVER } from '../gone';
import { hasMark, unlistedMark } from '../marks';
import type { Run } from '../run';
import { hasColumn, isNewTo, type Node, type Tree } from '../tree';
import { leafSuccessions } from './leaves';
import { Memory } from './memory';
import { formerOf, type Succession } from './succession';

function* columnSuccessions(run: Run, node: Node, memory: Memory): Generator<Succession> {
  const { fullName: heir, existing, columns } = node;
  const remembered = memory.columnsOf(heir);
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
  /** It was only named before, and now a source says that it exists. */
  const isNewlyListed = (leaf: DataObject, name: string): boolean => {
    const { isListed, isSeen } = columns.get(name) ?? {};
    const givers = giversOf({ list: 'columns', ref: name }, claims);
    if (!isListed || !wasListed || givers.includes(TAKEN_OVER) || !hasColumn(node, name)) return false;
    return isNewTo(node, givers) || (isSeen === true && hasMark(leaf, unlistedMark(name)));
  };
  for (const column of columns.keys()) {
    const back = own.has(column) ? [] : remembered.filter(({ name }) => foldCase(name) === foldCase(column));
    const isNew = existing && !idsTell && (!own.has(column) || isNewlyListed(existing, column));
    for (const ofColumn of isNew ? [...back, ...gone] : back) yield { heir, column, ofColumn };
  }
}

export function* guessedSuccessions(run: Run, tree: Tree, dropped: readonly Dropped[] = []): Task<Succession[]> {
  const { state } = run;
  const memory = new Memory(state, dropped);
  const successions = yield* leafSuccessions(run, tree, memory);
  const renamedFrom = new Map<string, DataObject>();
  for (const object of walk(state.catalogs)) if (object.originalName) renamedFrom.set(object.originalName, object);

  for (const node of tree.nodes.values()) {
    const { fullName: heir, existing } = node;
    for (const succession of columnSuccessions(run, node, memory)) successions.push(succession);
    if (existing) continue;
    const entry = memory.objects.size > 0 ? memory.objects.get(foldCase(heir)) : undefined;
    if (entry) successions.push({ heir, of: memory.revived(entry) });
    // The scopes and the denying grants that named it have followed the leaf that had this name.
    const renamed = renamedFrom.get(heir);
    if (renamed) successions.push({ heir, of: formerOf(state, renamed) });
    yield;
  }
  for (const { part, whole } of tree.partitions) successions.push({ heir: part.fullName, of: formerOf(state, whole) });
  return successions;
}
