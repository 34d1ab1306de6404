import { type CheckKind, ENTITY_KINDS, type EntityKind, type Kind } from '../model/change';
import * as describe from '../model/describe';
import { editedAmong, editedIn, editedObjects, type Versions } from '../model/edited';
import type { DataObject, Entity, Registry, State } from '../model/state';
import { Renames } from '../model/renames';
import { findObject } from '../model/tree';
import { isEqual, type Mapping } from '../model/values';
import { isSame } from './undo/merge';

export type EditKind = Kind | 'metalake' | 'test' | 'guardrail';

/** One thing as it is in two states. It is missing from the one that lacks it. */
export interface Pairing<T = unknown> extends Versions<T> {
  readonly kind: EditKind;
}

const REGISTRIES = {
  user: 'users',
  group: 'groups',
  role: 'roles',
  tag: 'tags',
  policy: 'policies',
  collection: 'collections',
} as const;

export const registryKey = (kind: EntityKind): (typeof REGISTRIES)[EntityKind] => REGISTRIES[kind];
export const registryFor = (state: State, kind: EntityKind): Registry<Entity> => state[REGISTRIES[kind]];

const DESCRIBERS = {
  user: describe.describeUser,
  group: describe.describeGroup,
  role: describe.describeRole,
  tag: describe.describeTag,
  policy: describe.describePolicy,
  collection: describe.describeCollection,
  object: describe.describeObject,
  guardrail: describe.describeGuardrail,
  test: (_state: State, test: State['tests'][number]) => describe.describeTest(test),
  metalake: describe.describeMetalake,
};

export const describeThing = (state: State, kind: EditKind, thing: unknown): Mapping =>
  (DESCRIBERS[kind] as (state: State, thing: unknown) => Mapping)(state, thing);

/** The definition of a thing of any kind, if it is there. */
export const definitionOf = (state: State, kind: EditKind, thing: unknown): Mapping | undefined =>
  thing === undefined ? undefined : describeThing(state, kind, thing);

export const nameIn = (thing: unknown): string => (thing as DataObject).fullName ?? (thing as Entity).name;

/** The tests or the guardrails, by name. */
export const checksOf = (state: State, kind: CheckKind): Map<string, unknown> =>
  new Map(state[`${kind}s`].map((check) => [check.name, check]));

export function definitionNamed(state: State, kind: EditKind, name: string): Mapping | undefined {
  if (kind === 'metalake') return definitionOf(state, kind, state);
  if (kind === 'object') return definitionOf(state, kind, findObject(state, name)?.object);
  if (kind === 'test' || kind === 'guardrail') return definitionOf(state, kind, checksOf(state, kind).get(name));
  return definitionOf(state, kind, registryFor(state, kind).byName.get(name));
}

function* objectsDiffering(before: State, after: State): Generator<Pairing<DataObject>> {
  const renames = Renames.between(before, after);
  const kind = 'object';
  for (const pairing of editedObjects(before.catalogs, after.catalogs)) {
    const { now } = pairing;
    // An ancestor of an edited object differs only in its children.
    if (pairing.old && now && isEqual({ ...pairing.old, children: 0 }, { ...now, children: 0 })) continue;
    const old = pairing.old && !renames.leaves.has(pairing.old.fullName) ? pairing.old : undefined;
    const former = now && renames.formerName(now.fullName);
    if (former === undefined) {
      if (old ?? now) yield { kind, old, now };
      continue;
    }
    if (old) yield { kind, old };
    yield { kind, old: findObject(before, former)?.object, now };
  }
}

function* candidatesBetween(before: State, after: State): Generator<Pairing> {
  const head = ['name', 'comment', 'fourEyes', 'gravitino', 'owners'] as const;
  if (head.some((field) => !isEqual(before[field], after[field]))) yield { kind: 'metalake', old: before, now: after };
  const editedOf = (kind: EntityKind | CheckKind): readonly Versions<unknown>[] =>
    kind === 'test' || kind === 'guardrail'
      ? editedAmong(checksOf(before, kind), checksOf(after, kind))
      : editedIn(registryFor(before, kind), registryFor(after, kind));
  for (const kind of [...ENTITY_KINDS, 'guardrail', 'test'] as const)
    for (const { old, now } of editedOf(kind)) if (!isEqual(old, now)) yield { kind, old, now };
  yield* objectsDiffering(before, after);
}

/**
 * What differs between two states of one metalake: entities and renamed leaves by identity, the rest by name, and parents first. A list in
 * another order, as a sorted export leaves it, is no difference.
 */
export function* pairingsBetween(before: State, after: State): Generator<Pairing> {
  for (const pairing of candidatesBetween(before, after)) {
    const { kind, old, now } = pairing;
    if (!old || !now || !isSame(definitionOf(before, kind, old), definitionOf(after, kind, now))) yield pairing;
  }
}

/** Changes that cancel out give a new state all the same, so comparing references is not enough. */
export const changesNothing = (before: State, after: State): boolean =>
  before === after || pairingsBetween(before, after).next().done === true;
