import { registryFor } from '../changes/edits';
import { ENTITY_KINDS, type EntityKind, type Kind } from '../model/change';
import { Refusal } from '../model/faults';
import { columnName, normalize } from '../model/names';
import { notFound } from '../model/nearest';
import {
  type Column,
  type DataObject,
  type Entity,
  nameOf,
  type Owner,
  type Registry,
  type State,
} from '../model/state';
import { findObject } from '../model/tree';

export const KINDS = [...ENTITY_KINDS, 'object'] as const;

/** Enough to draw a link to something. */
export interface Ref {
  readonly kind: Kind;
  readonly name: string;
  /** Of an object or a collection. */
  readonly type?: string;
}

export function named<T extends Entity>(registry: Registry<T>, kind: EntityKind, name: string): T {
  const entity = registry.byName.get(normalize(name));
  if (!entity) throw new Refusal('missing', notFound(kind, name, registry.byName.keys()));
  return entity;
}

export const objectRef = ({ fullName, type }: DataObject): Ref => ({ kind: 'object', name: fullName, type });

export const columnRef = (leaf: DataObject, { name }: Column): Ref => ({
  kind: 'object',
  name: columnName(leaf.fullName, name),
  type: 'COLUMN',
});

/** For the name of an object or a column in any of these states. */
export function refByName(name: string, ...states: State[]): Ref {
  const found = states.map((state) => findObject(state, name)).find(Boolean);
  return { kind: 'object', name, type: found?.column ? 'COLUMN' : found?.object.type };
}

export const ownerRows = (state: State, owners: readonly Owner[]): { ref: Ref; type: string }[] =>
  owners.map(({ kind, id, type }) => ({ ref: { kind, name: nameOf(registryFor(state, kind), id) }, type }));
