/** What the caller has or owns in at least one place. */
import { engineOf, type Task } from '../engine';
import type { DataObject, Id, Owner, Subjects } from '../model/state';
import { principalsNamed } from '../model/subjects';
import { cachedSearch } from '../model/tree';
import { distinct } from '../model/values';
import { OWNER, type Privilege } from '../model/vocabulary';
import type { Rights } from './authority';
import { hasOnMetalake } from './visibility';

export const ownedObjectsIn = cachedSearch(({ owners }) => owners.length > 0);

/** The caller's id, and those of their groups and roles. */
export function idsOf({ state, user }: Pick<Rights, 'state' | 'user'>): Set<Id> {
  if (!user) return new Set();
  const { groups, held } = engineOf(state).people.person(user);
  return new Set([user.id, ...groups.keys(), ...held.keys()]);
}

/** Whether the caller is an owner of anything, of any type or of this one, directly or through a group. */
export function ownsAnything(rights: Rights, type?: string): boolean {
  const [{ state }, ids] = [rights, idsOf(rights)];
  const isTheirs = ({ owners }: { owners: readonly Owner[] }): boolean =>
    owners.some((owner) => ids.has(owner.id) && (type === undefined || owner.type === type));
  return [state, ...state.collections.byId.values()].some(isTheirs) || ownedObjectsIn(state.catalogs).some(isTheirs);
}

/** Whether any grant, ownership or policy could give the caller this privilege. For most people none could. */
function isOffered(rights: Rights, privilege: Privilege): boolean {
  const [{ state }, ids] = [rights, idsOf(rights)];
  const isGranted = (id: Id): boolean =>
    !!state.roles.byId.get(id)?.grants.some(({ allow }) => allow.includes(privilege));
  if ([...ids].some(isGranted) || ownsAnything(rights, OWNER)) return true;
  const subjects = [...state.policies.byId.values()].flatMap((policy): Subjects[] =>
    policy.type === 'system_access_control' && policy.actions.some((action) => action === privilege)
      ? [policy.subjects]
      : [],
  );
  const namesThem = (some: Subjects): boolean =>
    some.everyone || !!some.matching || principalsNamed(some).some((id) => ids.has(id));
  const entries = subjects.flatMap(({ owners }) => owners);
  const ownerTypes = distinct(entries.flatMap<string | undefined>(({ types }) => types ?? [undefined]));
  return subjects.some(namesThem) || ownerTypes.some((type) => ownsAnything(rights, type));
}

type Place = Pick<DataObject, 'type' | 'fullName'>;

/** One object of each class. What the caller owns or has a grant on comes first, as that mostly spares the whole walk. */
function* placesToTry(rights: Rights): Generator<Place> {
  const [{ state }, ids] = [rights, idsOf(rights)];
  for (const object of ownedObjectsIn(state.catalogs)) if (object.owners.some(({ id }) => ids.has(id))) yield object;
  for (const id of ids) for (const { on } of state.roles.byId.get(id)?.grants ?? []) if ('fullName' in on) yield on;
  for (const { objects } of engineOf(state).classes()) yield objects[0] as DataObject;
}

/** Whether the caller has a privilege on any object at all. */
export function* hasSomewhere(rights: Rights, privilege: Privilege): Task<boolean> {
  if (hasOnMetalake(rights, privilege)) return true;
  if (!isOffered(rights, privilege)) return false;
  for (const { type, fullName } of placesToTry(rights)) {
    if (rights.has({ privilege, on: { type, name: fullName } })) return true;
    yield;
  }
  return false;
}

/** Whether the caller can make someone the owner of anything, and so must find users and groups by name. */
export function* choosesOwners(rights: Rights): Task<boolean> {
  const owns = (name: string): boolean => rights.has({ privilege: OWNER, on: { type: 'COLLECTION', name } });
  if (hasOnMetalake(rights, 'EDIT_METADATA') || [...rights.state.collections.byName.keys()].some(owns)) return true;
  return yield* hasSomewhere(rights, 'EDIT_OWNERS');
}
