/** Which new leaves may hold the data of one that has gone, or of a table that they were a part of. */
import type { Task } from '../../../engine';
import { groupBy, remember } from '../../../model/maps';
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
import { mayReplace, type Predecessor, predecessorOf, type Succession, unlikeInRules } from './succession';

const catalogOf = ({ fullName }: { fullName: string }): string => lineageOf(fullName)[0] ?? '';

/** A sheet gives only the leaves that it created, so its tag on any other is all that it has of that one. */
function wasGiven(run: SyncContext, leaf: DataObject): boolean {
  if (!isFromCompleteSource(run, leaf)) return false;
  const claims = claimsOf(leaf.origins);
  return (
    isOurs(run, ITSELF, claims) ||
    hasOurTag(run, leaf.tags, claims) ||
    leaf.columns.some(({ name, tags }) => hasOurTag(run, tags, claims, name))
  );
}

/** The leaves that the sources no longer have. A database's listing also counts for leaves that it did not give. */
function* leavesGone(run: SyncContext, tree: Tree): Task<Predecessor[]> {
  const gone: Predecessor[] = [];
  for (const catalog of run.state.catalogs.values()) {
    const isWhole = tree.nodes.get(catalog.fullName)?.isExact;
    for (const leaf of walk(catalog.children)) {
      if (!isLeafType(leaf.type) || tree.nodes.has(leaf.fullName) || tree.isUnread(leaf.fullName)) continue;
      const isGiven = wasGiven(run, leaf);
      if (isWhole || isGiven) gone.push({ ...predecessorOf(run.state, leaf), isGiven });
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

/** Finds the predecessors whose columns a new leaf has. */
function byColumns(predecessors: readonly Predecessor[]): (node: SourceNode) => Predecessor[] {
  const sameNamed = groupBy(predecessors, ({ fullName }) => shortName(fullName));
  const likesOf = likesAmong(predecessors);
  const known = new Map<string, Predecessor[]>();
  return (node) => {
    const names = [...node.columns.keys()];
    const competitors = (among: readonly Predecessor[] = []): Predecessor[] =>
      unlikeInRules(among.filter((each) => mayReplace(each, node)));
    // When a schema is renamed, tables that are all alike still have their names.
    const named = competitors(
      sameNamed.get(shortName(node.fullName))?.filter(({ columns }) => isAlike(columns, names)),
    );
    const key = `${!node.existing}\0${names.join('\0')}`;
    return named.length > 0 ? named : remember(known, key, () => competitors(likesOf(names)));
  };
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
  const newLeaves = [...tree.nodes.values()].filter(isNewLeaf);
  if (newLeaves.length === 0) return [];
  const successions = yield* detached(run, tree, newLeaves);
  const gone = yield* leavesGone(run, tree);
  const dropped = [...droppedObjects.objects.values()].filter(
    (entry) =>
      !entry.isRenamed && isLeafType(entry.type) && tree.nodes.has(catalogOf(entry)) && !tree.nodes.has(entry.fullName),
  );
  const predecessors = [...gone, ...dropped.map((entry) => droppedObjects.asPredecessor(entry))];
  if (predecessors.length === 0) return successions;

  const alike = byColumns(predecessors);
  const near = yield* byNameOrPlace(run, tree, newLeaves, predecessors);
  for (const node of newLeaves) {
    for (const of of distinct([...alike(node), ...unlikeInRules(near.get(node) ?? [])]))
      successions.push({ successor: node.fullName, of });
    yield;
  }
  return successions;
}
