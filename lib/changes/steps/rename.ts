import type { ChangeOf } from '../../model/change';
import { objectNotFound } from '../../model/lookup';
import { formatName, lineage, type NameParts } from '../../model/names';
import { claimsOf, withClaims, withColumnRenamed } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import { followInScope, followInTest, Renames } from '../../model/renames';
import type { Column, DataObject, Renamable } from '../../model/state';
import { findObject, type Found } from '../../model/tree';
import { compact, distinct, isEqual, quote } from '../../model/values';
import { mergedSources } from '../../model/view-sources';
import { isLeafType } from '../../model/vocabulary';
import { sweepGrantsOnDropped } from '../cascade';
import { checkLock } from '../resolve/locks';
import { resolveName } from '../resolve/names';
import type { Workspace } from '../workspace';
import { find } from './objects';

/** Neither `originalName` nor `formerNames` ever holds the thing's current name. */
function earlierNames({ originalName, formerNames = [] }: Renamable, from: string, to: string): Renamable {
  const original = originalName ?? from;
  return {
    originalName: original === to ? undefined : original,
    formerNames: [...formerNames, from].filter((name) => name !== to),
  };
}

export function renameObject(ws: Workspace, change: ChangeOf<'object.rename'>, node: InputNode): void {
  const found = find(ws, change.name, node.at('name'), 'missing');
  const to = resolveName(change.to, node.at('to'));
  if (!found || !to) return;
  ws.beforeRenames ??= ws.tree.snapshot();
  if (found.column) renameColumn(ws, found, found.column, to, node.at('to'));
  else if (isLeafType(found.object.type)) renameLeaf(ws, found, to, node.at('to'));
  else node.at('name').fault(`A ${found.object.type} cannot be renamed. Create another, and move its objects there.`);
}

function renameColumn(ws: Workspace, { object, path }: Found, column: Column, to: NameParts, node: InputNode): void {
  const { column: name, ...leaf } = to;
  if (name === undefined || formatName(leaf) !== object.fullName)
    return node.fault(`A column of ${quote(object.fullName)} cannot become ${quote(formatName(to))}.`);
  if (name === column.name) return;
  if (name.trim() === '') return node.fault('A name or value cannot be empty.');
  if (object.columns.some((other) => other.name === name))
    return node.fault(`There is already a column ${quote(name)}.`);
  const renamed = compact({ ...column, name, ...earlierNames(column, column.name, name) });
  const columns = object.columns.map((other) => (other === column ? renamed : other));
  ws.tree.put(path.slice(0, -1), withColumnRenamed(object, { ...object, columns }, column.name, name));
}

function renameLeaf(ws: Workspace, { object, path }: Found, to: NameParts, node: InputNode): void {
  const [names, fullName] = [lineage(to), formatName(to)];
  if (to.leaf === undefined || to.column !== undefined)
    return node.fault(`The full name of a ${object.type} has the form catalog.schema.name, unlike ${quote(fullName)}.`);
  if (names[0] !== path[0]?.fullName)
    return node.fault(`${quote(object.fullName)} can be renamed only within its catalog, not to ${quote(fullName)}.`);
  if (fullName === object.fullName) return;
  const schemaName = names.at(-2) ?? '';
  const schema = findObject(ws.tree, schemaName);
  if (!schema) return node.fault(objectNotFound(ws.tree, schemaName));
  if (schema.object.children.has(fullName)) return node.fault(`There is already an object ${quote(fullName)}.`);
  for (const id of distinct([object, ...object.columns].flatMap(({ tags }) => tags.map(({ tag }) => tag)))) {
    const tag = ws.tables.tag.registry.byId.get(id);
    if (tag?.locked) checkLock(tag, schema.path, [], node);
  }
  // The grants of an object that had this name must not pass to this one.
  sweepGrantsOnDropped(ws);
  ws.tree.remove(path.slice(0, -1), object);
  ws.tree.put(schema.path, compact({ ...object, fullName, ...earlierNames(object, object.fullName, fullName) }));
}

function followInView(view: DataObject, renames: Renames): DataObject {
  if (!view.reads && !view.reviewed) return view;
  const reads = view.reads?.map((source) => ({
    ...source,
    object: renames.follow(source.object),
    columns: source.columns?.map((name) => renames.columnsOf(source.object).get(name) ?? name),
  }));
  const pairs = view.reviewed?.map((pair) => ({ ...pair, source: renames.follow(pair.source) }));
  const reviewed = pairs && [...new Map(pairs.map((pair) => [`${pair.policy} ${pair.source}`, pair])).values()];
  const followed = compact({ ...view, reads: reads && mergedSources(reads), reviewed });
  if (isEqual(followed, view)) return view;
  return withClaims(followed, claimsOf(view.origins), (item) =>
    item.list === 'reads' ? { ...item, ref: renames.formerName(String(item.ref)) ?? item.ref } : item,
  );
}

/** Updates the grants, scopes, views and tests that name a renamed thing. One pass serves a series of renames. */
export function followRenames(
  ws: Workspace,
  renames = ws.beforeRenames && Renames.between(ws.beforeRenames, ws.tree),
): void {
  ws.beforeRenames = undefined;
  if (!renames || renames.isEmpty) return;
  const { role: roles, policy: policies } = ws.tables;
  for (const role of roles.registry.byId.values()) {
    const grants = role.grants.map((grant) => {
      const fullName = 'fullName' in grant.on ? renames.leaves.get(grant.on.fullName) : undefined;
      return fullName === undefined ? grant : { ...grant, on: { ...grant.on, fullName } };
    });
    roles.put({ ...role, grants });
  }
  for (const policy of policies.registry.byId.values())
    if (policy.type !== 'custom') policies.put(followInScope(policy, renames));
  ws.tree.editAll((object) => followInView(object, renames));
  const guardrails = ws.head.guardrails.map((guardrail) => followInScope(guardrail, renames));
  const tests = ws.head.tests.map((test) => followInTest(test, renames));
  if (!isEqual(guardrails, ws.head.guardrails)) ws.head = { ...ws.head, guardrails };
  if (!isEqual(tests, ws.head.tests)) ws.head = { ...ws.head, tests };
}
