import type { CollectionDef, ColumnDef, ObjectDef } from '../../model/definitions';
import type { InputNode } from '../../model/input-node';
import { NONE } from '../../model/maps';
import { withOriginalNames } from '../../model/renames';
import type { Collection, Column, DataObject, Id } from '../../model/state';
import { compact, quote } from '../../model/values';
import { hasColumns } from '../../model/vocabulary';
import type { Workspace } from '../workspace';
import { carriersBelow, checkLock } from './locks';
import { resolveOrigins, type Unsourced } from './origins';
import { resolveOwners } from './people';
import { resolveAssignments } from './tags';
import { resolveView } from './views';

export function resolveCollection(ws: Workspace, id: Id, def: Unsourced<CollectionDef>, node: InputNode): Collection {
  const collections = ws.ids('collection', def.in, node.at('in'));
  return compact({ id, ...def, in: collections, owners: resolveOwners(ws, def.owners, node.at('owners')) });
}

/** `frame`, which gives the identity (its columns' too) and the children, filled with what `def` says. */
export function resolveObject(
  ws: Workspace,
  frame: DataObject,
  ancestors: readonly DataObject[],
  def: ObjectDef,
  node: InputNode,
): DataObject {
  const { id, type, fullName, children, originalName, formerNames } = frame;
  const tags = def.tags?.length
    ? resolveAssignments(ws, def.tags, node.at('tags'), (tag, at) =>
        checkLock(tag, ancestors, carriersBelow({ fullName, children, columns: NONE }, tag.id), at),
      )
    : NONE;
  if (def.columns?.length && !hasColumns(type) && !ws.withInvalidType.has(id)) {
    node.at('columns').fault(`Only a TABLE or a VIEW has columns, and ${quote(fullName)} is a ${type}.`);
  }
  const object: { -readonly [Key in keyof DataObject]: DataObject[Key] } = {
    id,
    type,
    fullName,
    tags,
    owners: def.owners?.length ? resolveOwners(ws, def.owners, node.at('owners')) : NONE,
    in: def.in?.length ? ws.ids('collection', def.in, node.at('in')) : NONE,
    columns: def.columns?.length
      ? withOriginalNames(
          frame.columns,
          resolveColumns(ws, def.columns, [...ancestors, { fullName, tags }], node.at('columns')),
        )
      : NONE,
    children,
  };
  if (def.comment !== undefined) object.comment = def.comment;
  if (def.platform !== undefined) object.platform = def.platform;
  if (def.gravitino !== undefined) object.gravitino = def.gravitino;
  if (def.engineId !== undefined) object.engineId = def.engineId;
  if (originalName !== undefined) object.originalName = originalName;
  if (formerNames) object.formerNames = formerNames;
  if (def.reads ?? def.reviewed ?? def.definitionHash) Object.assign(object, resolveView(ws, frame, def, node));
  return resolveOrigins(ws, object, def.origins, node);
}

function resolveColumns(
  ws: Workspace,
  defs: readonly ColumnDef[],
  above: readonly Pick<DataObject, 'fullName' | 'tags'>[],
  node: InputNode,
): Column[] {
  const names = new Set<string>();
  return defs.map(({ name, dataType, comment, engineId, gravitino, tags: texts }, i) => {
    if (names.has(name)) node.at(i, 'name').fault(`There is already a column ${quote(name)}.`);
    names.add(name);
    if (!texts?.length && (comment ?? gravitino) === undefined) return ws.plainColumns.get(name, dataType, engineId);
    const tags = texts?.length
      ? resolveAssignments(ws, texts, node.at(i, 'tags'), (tag, at) => checkLock(tag, above, NONE, at))
      : NONE;
    return compact({ name, dataType, tags, comment, engineId, gravitino });
  });
}
