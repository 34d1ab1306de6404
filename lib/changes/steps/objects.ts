import type { ChangeOf } from '../../model/change';
import { ObjectDef } from '../../model/definitions';
import { describeObject } from '../../model/describe';
import { objectNotFound } from '../../model/lookup';
import { NONE } from '../../model/maps';
import { lineage, type NameParts } from '../../model/names';
import { type Item, withPrunedOrigins } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import { NO_CHILDREN, type Assignment, type DataObject, type Id } from '../../model/state';
import { findObject, type Found } from '../../model/tree';
import { distinct, isEqual, quote } from '../../model/values';
import { isLeafType, type NodeType } from '../../model/vocabulary';
import { pruneObject } from '../cascade';
import { carriersBelow, checkLock } from '../resolve/locks';
import { resolveName } from '../resolve/names';
import { resolveObject } from '../resolve/objects';
import { resolveOrigins } from '../resolve/origins';
import { checkBare, checkValue, findOwnTag } from '../resolve/tags';
import type { Workspace } from '../workspace';
import { replaced } from './links';
import { patched } from './patch';

const bare = (id: Id, type: NodeType, fullName: string): DataObject => ({
  id,
  type,
  fullName,
  tags: NONE,
  owners: NONE,
  in: NONE,
  columns: NONE,
  children: NO_CHILDREN,
});

/** The type that was asked for, if the name has its form; otherwise a placeholder that has. */
function typeFor({ type, fullName }: ObjectDef, parts: NameParts, node: InputNode): NodeType {
  const level = parts.leaf !== undefined ? 'TABLE' : parts.schemas.length > 0 ? 'SCHEMA' : 'CATALOG';
  if (parts.column === undefined && (level === 'TABLE' ? isLeafType(type) : type === level)) return type;
  const form =
    type === 'CATALOG'
      ? 'one part'
      : type === 'SCHEMA'
        ? 'the form catalog.schema or catalog.outer:inner'
        : 'the form catalog.schema.name';
  if (node.at('type').isValid)
    node.at('fullName').fault(`The full name of a ${type} has ${form}, unlike ${quote(fullName)}.`);
  return level;
}

/** What makes an object the same one in another revision. */
export type ObjectIdentity = Pick<DataObject, 'id'> &
  Partial<Pick<DataObject, 'originalName' | 'formerNames' | 'columns'>>;

/** Missing parents are created. `identityFor` can hand out the identity that a name had before. */
export function addObject(
  ws: Workspace,
  def: ObjectDef,
  parts: NameParts | undefined,
  node: InputNode,
  identityFor: (names: readonly string[]) => ObjectIdentity = () => ({ id: ws.nextId++ }),
): void {
  const type = parts && typeFor(def, parts, node);
  const names = parts && parts.column === undefined ? lineage(parts) : [];
  const ancestors: DataObject[] = [];
  let level = ws.tree.catalogs;
  for (const name of names.slice(0, -1)) {
    let parent = level.get(name);
    if (!parent) {
      const { id } = identityFor(names.slice(0, ancestors.length + 1));
      parent = resolveOrigins(ws, bare(id, ancestors.length === 0 ? 'CATALOG' : 'SCHEMA', name), undefined, node);
      ws.tree.put(ancestors, parent);
    }
    ancestors.push(parent);
    level = parent.children;
  }
  const fullName = names.at(-1);
  const taken = fullName !== undefined && level.has(fullName);
  if (taken && type === def.type) node.at('fullName').fault(`There is already an object ${quote(fullName)}.`);
  const { id, originalName, formerNames, columns = NONE } = identityFor(names);
  // A spread here would add a tenth to the load of a large bundle.
  const frame = Object.assign(bare(id, type ?? def.type, fullName ?? def.fullName), {
    originalName,
    formerNames,
    columns,
  });
  if (type !== def.type || !node.at('type').isValid) ws.withInvalidType.add(frame.id);
  // An object that cannot be added is still checked for faults.
  const object = resolveObject(ws, frame, ancestors, def, node);
  if (fullName !== undefined && !taken) ws.tree.put(ancestors, object);
}

export function createObject(ws: Workspace, def: ObjectDef, node: InputNode): void {
  addObject(ws, def, resolveName(def.fullName, node.at('value', 'fullName')), node.at('value'));
}

export function find(ws: Workspace, fullName: string, node: InputNode, as?: 'missing'): Found | undefined {
  return findObject(ws.tree, fullName) ?? node.fault(objectNotFound(ws.tree, fullName), as);
}

function replace(ws: Workspace, { path, object }: Found, next: DataObject): void {
  if (!isEqual(object, next)) ws.tree.put(path.slice(0, -1), next);
}

export function updateObject(ws: Workspace, change: ChangeOf<'object.update'>, node: InputNode): void {
  const found = find(ws, change.name, node.at('name'), 'missing');
  if (!found) return;
  const { object, path, column } = found;
  if (column)
    return node
      .at('name')
      .fault(`${quote(change.name)} is a column. Change the "columns" of ${quote(object.fullName)}.`);
  const atStart = (): object | undefined => {
    const before = findObject(ws.base, object.fullName)?.object;
    return before?.id === object.id ? describeObject(ws.base, before) : undefined;
  };
  const now = describeObject(ws.state, pruneObject(ws, object));
  const def = patched(ObjectDef, quote(object.fullName), { now, atStart }, change, node);
  const at = node.at('value');
  if (def.type !== object.type)
    at.at('type').fault(`A ${object.type} cannot become a ${def.type}. Drop it and create another.`);
  const named = findObject(ws.tree, def.fullName);
  if (named?.object !== object || named.column) {
    at.at('fullName').fault(
      `An object cannot be renamed to ${quote(def.fullName)} by an edit. That is a change of its own.`,
    );
  }
  replace(ws, found, resolveObject(ws, object, path.slice(0, -1), def, at));
}

export function deleteObject(ws: Workspace, name: string, node: InputNode): void {
  const found = find(ws, name, node.at('name'), 'missing');
  if (!found) return;
  const { object, path, column } = found;
  if (!column) return ws.drop(path.slice(0, -1), object);
  replace(ws, found, withPrunedOrigins({ ...object, columns: object.columns.filter((other) => other !== column) }));
}

export function changeAssignment(
  ws: Workspace,
  change: ChangeOf<'tag.assign' | 'tag.unassign'>,
  node: InputNode,
): void {
  const found = find(ws, change.object, node.at('object'));
  const tag = findOwnTag(ws, change.tag, node.at('tag'));
  if (!tag) return;
  const values = change.op === 'tag.assign' ? change.values : undefined;
  values?.forEach((value, i) => checkValue(tag, value, node.at('values', i)));
  if (values?.length === 0) checkBare(tag, node.at('values'));
  if (!found) return;

  const { object, path, column } = found;
  if (values && tag.locked) {
    checkLock(tag, column ? path : path.slice(0, -1), column ? NONE : carriersBelow(object, tag.id), node.at('tag'));
  }
  const retagged = <T extends { tags: readonly Assignment[] }>(holder: T): T => ({
    ...holder,
    tags: replaced(holder.tags, (own) => own.tag === tag.id, values && { tag: tag.id, values: distinct(values) }),
  });
  const next = column
    ? { ...object, columns: replaced(object.columns, (other) => other === column, retagged(column)) }
    : retagged(object);
  const given = change.op === 'tag.assign' ? (change.given ?? (values?.length ? values : [undefined])) : [];
  const byHand = given.map((detail): Item<Id> => ({ list: 'tags', ref: tag.id, detail, column: column?.name }));
  replace(ws, found, withPrunedOrigins(next, byHand));
}
