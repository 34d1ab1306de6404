/** Names in the tree's routes stand as they are typed, without backticks. Only a schema's is split, at its colons. */
import { ApiRefusal } from '../../../model/api-refusal';
import { Refusal } from '../../../model/faults';
import { objectNotFound } from '../../../model/lookup';
import { formatName, parseName, quotePart, shortName } from '../../../model/names';
import type { DataObject, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { isEqual, quote } from '../../../model/values';
import type { NodeType } from '../../../model/vocabulary';
import { nounOf } from './lookup';

export interface TreePath {
  readonly catalog?: string;
  readonly schema?: string;
  readonly leaf?: string;
}

/** Backticks, as in a full name, are the way to a schema whose own name holds a colon. */
function schemasIn(schema: string): readonly string[] {
  const quoted = schema.includes('`') ? parseName(`catalog.${schema}`) : '';
  const parts = typeof quoted !== 'string' && quoted.leaf === undefined ? quoted.schemas : schema.split(':');
  if (parts.includes(''))
    throw new Refusal('invalid', `${quote(schema)} is not a schema's name: a part of it is empty.`);
  return parts;
}

export const fullNameAt = ({ catalog = '', schema, leaf }: TreePath): string =>
  formatName({ catalog, schemas: schema === undefined ? [] : schemasIn(schema), leaf });

/** As `fullNameAt` reads it. */
export function ownName({ type, fullName }: DataObject): string {
  const parts = parseName(fullName);
  if (type !== 'SCHEMA' || typeof parts === 'string') return shortName(fullName);
  const { schemas } = parts;
  const plain = schemas.join(':');
  const isUnambiguous = !schemas.some((part) => part.includes(':')) && isEqual(schemasIn(plain), schemas);
  return isUnambiguous ? plain : schemas.map(quotePart).join(':');
}

/** Nothing if there is none, and a refusal if its catalog, or a leaf's schema, is missing too. */
export function objectAt(state: State, at: TreePath): DataObject | undefined {
  const { catalog, schema, leaf } = at;
  if (leaf !== undefined) requireObjectAt(state, 'SCHEMA', { catalog, schema });
  else if (schema !== undefined) requireObjectAt(state, 'CATALOG', { catalog });
  return findObject(state, fullNameAt(at))?.object;
}

export function requireObjectAt(state: State, type: NodeType, at: TreePath): DataObject {
  const object = objectAt(state, at);
  if (object?.type === type) return object;
  const why = object
    ? `${quote(object.fullName)} is a ${object.type}, not a ${type}.`
    : objectNotFound(state, fullNameAt(at));
  throw new ApiRefusal(`NoSuch${nounOf(type)}`, why);
}

/** `own` is the full name of the object that would move there. */
export function refuseIfOccupied(state: State, type: NodeType, at: TreePath, own?: string): void {
  const taken = objectAt(state, at);
  if (!taken || taken.fullName === own) return;
  const message = `There is already a ${taken.type.toLowerCase()} ${quote(taken.fullName)}.`;
  throw new ApiRefusal(`${nounOf(type)}AlreadyExists`, message);
}

export function childrenAt(state: State, at: TreePath): DataObject['children'] {
  if (at.catalog === undefined) return state.catalogs;
  return requireObjectAt(state, at.schema === undefined ? 'CATALOG' : 'SCHEMA', at).children;
}
