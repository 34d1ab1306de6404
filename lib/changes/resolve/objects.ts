import type { CollectionDef, ColumnDef, ObjectDef } from '../../model/definitions';
import { LIMITS } from '../../model/limits';
import { notAName } from '../../model/lookup';
import { parseName, type NameParts } from '../../model/names';
import type { Place } from '../../model/place';
import type { Collection, Column, DataObject, Id } from '../../model/state';
import { compact, quote } from '../../model/values';
import { hasColumns } from '../../model/vocabulary';
import type { Workspace } from '../workspace';
import { carriersBelow, checkLock } from './locks';
import { resolveOrigins } from './origins';
import { resolveOwners } from './people';
import { resolveAssignments } from './tags';

/** Shared by the million columns that have no tag. */
export const NONE: readonly never[] = [];

export function resolveCollection(ws: Workspace, id: Id, def: CollectionDef, place: Place): Collection {
  return compact({
    id,
    name: def.name,
    comment: def.comment,
    type: def.type,
    in: ws.ids('collection', def.in, place.at('in')),
    owners: resolveOwners(ws, def.owners, place.at('owners')),
  });
}

/** The parts of a name that an object has, or may come to have. */
export function resolveName(fullName: string, place: Place): NameParts | undefined {
  const parts = parseName(fullName);
  if (typeof parts === 'string') return place.fault(notAName(fullName, parts));
  if (parts.schemas.length > LIMITS.schemaDepth)
    return place.fault(`${quote(fullName)} nests more than ${LIMITS.schemaDepth} schemas.`);
  const long = [parts.catalog, ...parts.schemas, parts.leaf ?? ''].find((part) => part.length > LIMITS.nameLength);
  return long ? place.fault(`${quote(long)} is longer than ${LIMITS.nameLength} characters.`) : parts;
}

/** `frame`, which gives the identity and the children, filled with what `def` says. */
export function resolveObject(
  ws: Workspace,
  frame: DataObject,
  ancestors: readonly DataObject[],
  def: ObjectDef,
  place: Place,
): DataObject {
  const { id, type, fullName, children } = frame;
  const tags = def.tags?.length
    ? resolveAssignments(ws, def.tags, place.at('tags'), (tag, at) =>
        checkLock(tag, ancestors, carriersBelow({ fullName, children, columns: NONE }, tag.id), at),
      )
    : NONE;
  if (def.columns?.length && !hasColumns(type) && !ws.doubtful.has(id)) {
    place.at('columns').fault(`Only a TABLE or a VIEW has columns, and ${quote(fullName)} is a ${type}.`);
  }
  const object: { -readonly [Key in keyof DataObject]: DataObject[Key] } = {
    id,
    type,
    fullName,
    tags,
    owners: def.owners?.length ? resolveOwners(ws, def.owners, place.at('owners')) : NONE,
    in: def.in?.length ? ws.ids('collection', def.in, place.at('in')) : NONE,
    columns: def.columns?.length
      ? resolveColumns(ws, def.columns, [...ancestors, { fullName, tags }], place.at('columns'))
      : NONE,
    children,
  };
  if (def.comment !== undefined) object.comment = def.comment;
  if (def.platform !== undefined) object.platform = def.platform;
  if (def.gravitino !== undefined) object.gravitino = def.gravitino;
  return resolveOrigins(ws, object, def.origins, place);
}

function resolveColumns(
  ws: Workspace,
  defs: readonly ColumnDef[],
  above: readonly Pick<DataObject, 'fullName' | 'tags'>[],
  place: Place,
): Column[] {
  const names = new Set<string>();
  return defs.map(({ name, dataType, comment, gravitino, tags: texts }, i) => {
    if (names.has(name)) place.at(i, 'name').fault(`There is already a column ${quote(name)}.`);
    names.add(name);
    if (!texts?.length && (comment ?? gravitino) === undefined) return ws.plainColumns.get(name, dataType);
    const tags = texts?.length
      ? resolveAssignments(ws, texts, place.at(i, 'tags'), (tag, at) => checkLock(tag, above, NONE, at))
      : NONE;
    return compact({ name, dataType, tags, comment, gravitino });
  });
}
