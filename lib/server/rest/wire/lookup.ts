/** From the names in a request to what they name, or else to the exception that Gravitino's clients expect. */
import { z } from 'zod';
import { registryFor } from '../../../changes/edits';
import type { Entities } from '../../../changes/workspace';
import { engineOf, type Located } from '../../../engine';
import { ApiRefusal, type Exception, type Noun } from '../../../model/api-refusal';
import { type EntityKind, isPerson } from '../../../model/change';
import { notAName, objectNotFound } from '../../../model/lookup';
import { parseName } from '../../../model/names';
import { notFound } from '../../../model/nearest';
import { SYSTEM_ALL, type State, type Tag } from '../../../model/state';
import { quote } from '../../../model/values';
import { OBJECT_TYPES } from '../../../model/vocabulary';
import { METALAKE } from '../route';

export const nounOf = (kind: string): Noun => (kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase()) as Noun;

export function requireEntity<K extends EntityKind>(
  state: State,
  kind: K,
  name: string,
  exception: Exception = `NoSuch${nounOf(kind)}`,
): Entities[K] {
  const { byName } = registryFor(state, kind);
  const entity = byName.get(name);
  // Not everyone may know who there is, so nobody is offered the nearest of people's names.
  const offers = isPerson(kind) ? [] : byName.keys();
  if (!entity) throw new ApiRefusal(exception, notFound(kind, name, offers));
  return entity as Entities[K];
}

/** The built-in tag too. */
export const requireTag = (state: State, name: string): Tag =>
  name === SYSTEM_ALL.name ? SYSTEM_ALL : requireEntity(state, 'tag', name);

export function refuseIfTaken(state: State, kind: EntityKind, name: unknown): void {
  if (typeof name !== 'string' || !registryFor(state, kind).byName.has(name)) return;
  throw new ApiRefusal(`${nounOf(kind)}AlreadyExists`, `There is already a ${kind} ${quote(name)}.`);
}

export const OBJECT = `${METALAKE}/objects/{type}/{fullName}`;
export const OBJECT_PARAMS = { type: z.enum(OBJECT_TYPES) };

export interface Reference {
  readonly type: string;
  readonly fullName: string;
}

/** An object or column. One of another type is not the one that was asked for. */
export function requireObject(
  state: State,
  { type, fullName }: Reference,
  exception: Exception = 'NoSuchMetadataObject',
): Located {
  const located = engineOf(state).locate(fullName);
  const actual = located && (located.column ? 'COLUMN' : located.object.type);
  if (located && actual === type) return located;
  const parts = parseName(fullName);
  if (typeof parts === 'string') throw new ApiRefusal('IllegalArgument', notAName(fullName, parts));
  const why = actual ? `${quote(fullName)} is a ${actual}, not a ${type}.` : objectNotFound(state, fullName);
  throw new ApiRefusal(exception, why);
}

export function requireSameMetalake(state: State, name: string, exception: Exception = 'NoSuchMetadataObject'): void {
  if (name !== state.name)
    throw new ApiRefusal(exception, `This metalake is ${quote(state.name)}, not ${quote(name)}.`);
}
