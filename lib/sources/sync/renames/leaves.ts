/** Which new leaves may hold the data of one that has gone, or of a table that they were a part of. */
import { engineOf, type Task } from '../../../engine';
import { append, remember } from '../../../model/maps';
import { lineageOf, shortName } from '../../../model/names';
import { claimsOf, ITSELF } from '../../../model/origins';
import type { DataObject } from '../../../model/state';
import { walk } from '../../../model/tree';
import { distinct } from '../../../model/values';
import { isLeafType } from '../../../model/vocabulary';
import { hasOurTag, isOurs, TAKEN_OVER } from '../gone';
import { hasMark, PARENT } from '../marks';
import { isFromCompleteSource, type SyncContext } from '../context';
import { isNewTo, type SourceNode, type Tree } from '../tree';
import { isAlike, likesAmong } from './likeness';
import type { DroppedIndex } from './dropped-objects';
import { byNameOrPlace } from './neighbours';
import { type Predecessor, predecessorOf, type Succession, unlikeInRules } from './succession';

const catalogOf = ({ fullName }: { fullName: string }): string => lineageOf(fullName)[0] ?? '';

/** A sheet gives only the leaves that it created, so its tag on any other is all that it has of that one. */
function wasGiven(run: SyncContext, leaf: DataObject | undefined): boolean {
  if (!leaf || !isFromCompleteSource(run, leaf)) return false;
  const claims = claimsOf(leaf.origins);
  return (
    isOurs(run, ITSELF, claims) ||
    hasOurTag(run, leaf.tags, claims) ||
    leaf.columns.some(({ name, tags }) => hasOurTag(run, tags, claims, name))
  );
}

/** The leaves that the sources no longer have. A database's listing also counts for leaves that it did not give. */
function* leavesGone(run: SyncContext, tree: Tree): Task<DataObject[]> {
  const gone: DataObject[] = [];
  for (const catalog of run.state.catalogs.values()) {
    const isWhole = tree.nodes.get(catalog.fullName)?.isExact;
    for (const leaf of walk(catalog.children)) {
      if (!isLeafType(leaf.type) || tree.nodes.has(leaf.fullName) || tree.isUnread(leaf.fullName)) continue;
      if (isWhole || wasGiven(run, leaf)) gone.push(leaf);
      yield;
    }
  }
  return gone;
}

/** A leaf that is new, or new to a source that lists it, or whose columns show for the first time. */
function isNewLeaf(node: SourceNode): boolean {
  const { type = 'TABLE', existing, isListed, columns } = node;
  if (!isLeafType(type)) return false;
  if (!existing || !isListed) return !existing;
  const sourceNames = existing.origins?.map(({ source }) => source) ?? [];
  // A person may have removed what it took over.
  const showsColumns = existing.columns.length === 0 && columns.size > 0 && !sourceNames.includes(TAKEN_OVER);
  return showsColumns || isNewTo(node, sourceNames);
}

/** For each new leaf, the predecessors whose columns it has. */
function* byColumns(
  newLeaves: readonly SourceNode[],
  predecessors: readonly Predecessor[],
  mayReplace: (predecessor: Predecessor, node: SourceNode) => boolean,
): Task<Map<SourceNode, Predecessor[]>> {
  const sameNamed = new Map<string, Predecessor[]>();
  for (const predecessor of predecessors) append(sameNamed, shortName(predecessor.fullName), predecessor);
  const likesOf = likesAmong(predecessors);
  const known = new Map<string, Predecessor[]>();
  const found = new Map<SourceNode, Predecessor[]>();
  for (const node of newLeaves) {
    const names = [...node.columns.keys()];
    const competitors = (among: readonly Predecessor[]): Predecessor[] =>
      unlikeInRules(among.filter((each) => mayReplace(each, node)));
    // When a schema is renamed, tables that are all alike still have their names.
    const named = competitors(
      sameNamed.get(shortName(node.fullName))?.filter(({ columns }) => isAlike(columns, names)) ?? [],
    );
    const key = `${!node.existing}\0${names.join('\0')}`;
    found.set(node, named.length > 0 ? named : remember(known, key, () => competitors(likesOf(names))));
    yield;
  }
  return found;
}

/**
 * A partition or a child can be made and detached between two imports, and its database keeps no record of that. So a
 * new table with the columns of a parent, as they are or as they were, is taken for a former part of it.
 */
function* detached(run: SyncContext, { nodes }: Tree, newLeaves: readonly SourceNode[]): Task<Succession[]> {
  const tables = newLeaves.filter(({ isExact, isView }) => isExact && !isView);
  const shapes = (tables.length > 0 ? [...nodes.values()] : []).flatMap(({ existing, isParent, columns }) => {
    if (!existing || !(isParent || hasMark(existing, PARENT)) || !wasGiven(run, existing)) return [];
    const parent = predecessorOf(run.state, existing);
    return [parent.columns, Array.from(columns.keys(), (name) => ({ name }))].map((own) => ({ parent, columns: own }));
  });
  const likesOf = likesAmong(shapes);
  const successions: Succession[] = [];
  for (const node of shapes.length > 0 ? tables : []) {
    const parents = distinct(likesOf(node.columns.keys()).map(({ parent }) => parent));
    const others = parents.filter(
      (parent) => catalogOf(parent) === catalogOf(node) && parent.fullName !== node.fullName,
    );
    for (const of of unlikeInRules(others)) successions.push({ successor: node.fullName, of });
    yield;
  }
  return successions;
}

export function* leafSuccessions(run: SyncContext, tree: Tree, droppedObjects: DroppedIndex): Task<Succession[]> {
  const { state } = run;
  const newLeaves = [...tree.nodes.values()].filter(isNewLeaf);
  if (newLeaves.length === 0) return [];
  const successions = yield* detached(run, tree, newLeaves);
  const gone = new Set((yield* leavesGone(run, tree)).map((leaf) => predecessorOf(state, leaf)));
  const dropped = [...droppedObjects.objects.values()].filter(
    (entry) =>
      !entry.isRenamed && isLeafType(entry.type) && tree.nodes.has(catalogOf(entry)) && !tree.nodes.has(entry.fullName),
  );
  const predecessors = [...gone, ...dropped.map((entry) => droppedObjects.asPredecessor(entry))];
  if (predecessors.length === 0) return successions;

  const given = new Set([...gone].filter(({ fullName }) => wasGiven(run, engineOf(state).locate(fullName)?.object)));
  // A leaf that was here beside another has not replaced it, unless this source gave the other and not it.
  const mayReplace = (predecessor: Predecessor, { existing }: SourceNode): boolean =>
    !existing || given.has(predecessor);
  const alike = yield* byColumns(newLeaves, predecessors, mayReplace);
  const near = yield* byNameOrPlace(run, tree, { newLeaves, predecessors, given, mayReplace });
  for (const node of newLeaves)
    for (const of of distinct([...(alike.get(node) ?? []), ...unlikeInRules(near.get(node) ?? [])]))
      successions.push({ successor: node.fullName, of, isRecorded: given.has(of) });
  return successions;
}
