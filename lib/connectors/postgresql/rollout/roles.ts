import type { Task } from '../../../engine';
import { append, remember } from '../../../model/maps';
import { freeName } from '../../../model/names';
import { counted, listed, quote } from '../../../model/values';
import { identifier } from '../dialect';
import { granteesOf, type Installed, type OurRole } from './installed';
import { hashOf, nameList } from './names';
import { LEFT_BEHIND, type RolloutNote } from './notes';
import { type FailedParts, type RolloutStep, stepsOf } from './steps';

/** Some logins, in order. The same logins are the same list, so that it can key a `Map`. */
export type Members = readonly string[];

export interface Roles {
  nameOf(members: Members): string;
  /** The steps to run before the grants. */
  readonly steps: readonly RolloutStep[];
  /** The existing roles that nothing needs. */
  readonly spare: readonly OurRole[];
}

const keyOf = (members: Members): string => members.join('\0');

export function without(members: Members, others: Members): string[] {
  const excluded = new Set(others);
  return members.filter((member) => !excluded.has(member));
}

const isAdministered = (role: OurRole, failures: FailedParts): boolean =>
  role.isAdministered && failures.causeOf(`role ${role.name}`) === undefined;

export const isUsable = (role: OurRole, failures: FailedParts): boolean =>
  isAdministered(role, failures) && !role.isAltered && !role.isPinned;

/** From version 16 each membership says whether it is inherited, and the default is the login's `INHERIT`. */
export function changeMembers(installed: Installed, role: string, leaving: Members, joining: Members): RolloutStep[] {
  const option = installed.hasRoleAdministrators ? ' WITH INHERIT TRUE' : '';
  return stepsOf(
    [
      ...(leaving.length > 0 ? [`REVOKE ${identifier(role)} FROM ${nameList(leaving)}`] : []),
      ...(joining.length > 0 ? [`GRANT ${identifier(role)} TO ${nameList(joining)}${option}`] : []),
    ],
    `role ${role}`,
  );
}

/** Of the roles that hold grants on most of these tables and schemas, the one whose members differ least. */
function closest(members: Members, places: readonly number[], free: (oid: number) => OurRole[]): OurRole | undefined {
  const shared = new Map<OurRole, number>();
  let most = 0;
  for (const role of places.flatMap(free)) {
    const count = (shared.get(role) ?? 0) + 1;
    shared.set(role, count);
    most = Math.max(most, count);
  }
  const wanted = new Set(members);
  const distance = (role: OurRole): number => role.members.reduce((sum, name) => sum + (wanted.has(name) ? -1 : 1), 0);
  const best = [...shared].flatMap(([role, count]) => (count === most ? [{ role, distance: distance(role) }] : []));
  return best.sort((a, b) => a.distance - b.distance)[0]?.role;
}

/**
 * One role for each set of logins that share a decision on some table, with the oids of the `places` where they do.
 * A tag then moves only its own table's grants. When people move, a role keeps its grants and changes its members.
 */
export function* assignRoles(
  wanted: ReadonlyMap<Members, readonly number[]>,
  installed: Installed,
  mayKeep: (role: OurRole) => boolean,
): Task<Roles> {
  const unclaimed = new Set(installed.ours.filter(mayKeep));
  const names = new Map<Members, string>();
  const kept = new Set<OurRole>();
  const keep = (role: OurRole): string => (unclaimed.delete(role), kept.add(role), role.name);
  for (const role of unclaimed)
    if (wanted.has(role.members) && !names.has(role.members)) names.set(role.members, keep(role));

  // The rest are the schemas' users, whose list is not an audience's own, and the audiences that have changed.
  const sizes = new Set([...wanted.keys()].filter((members) => !names.has(members)).map(({ length }) => length));
  const candidates = [...unclaimed, ...kept].filter(({ members }) => sizes.has(members.length));
  const byMembers = new Map(candidates.map((role) => [keyOf(role.members), role]));
  const unmatched = new Map<string, Members[]>();
  for (const members of wanted.keys()) {
    if (names.has(members)) continue;
    const key = keyOf(members);
    const role = byMembers.get(key);
    if (role) names.set(members, keep(role));
    else append(unmatched, key, members);
    yield;
  }

  const byName = new Map([...unclaimed].map((role) => [role.name, role]));
  const schemas = new Map([...installed.schemas.values()].map((schema) => [schema.oid, schema]));
  const free = (oid: number): OurRole[] => {
    const place = unclaimed.size > 0 ? (installed.relations.get(oid) ?? schemas.get(oid)) : undefined;
    return (place ? granteesOf(place) : [])
      .flatMap((name) => byName.get(name) ?? [])
      .filter((role) => unclaimed.has(role));
  };

  const steps = [...kept].flatMap(({ name, uninherited }) => changeMembers(installed, name, [], uninherited));
  const needs = [...unmatched.values()].map((lists) => ({
    lists,
    places: lists.flatMap((list) => wanted.get(list) ?? []),
  }));
  for (const { lists, places } of needs.sort((a, b) => b.places.length - a.places.length)) {
    const [members = []] = lists;
    const role = closest(members, places, free);
    const name = role ? keep(role) : freeName(installed.prefix + hashOf(members), (name) => installed.roles.has(name));
    if (!role) steps.push(...stepsOf([`CREATE ROLE ${identifier(name)} NOLOGIN`]));
    const successors = role ? without(role.members, role.uninherited) : [];
    steps.push(...changeMembers(installed, name, without(role?.members ?? [], members), without(members, successors)));
    for (const list of lists) names.set(list, name);
    yield;
  }

  return {
    nameOf: (members) =>
      remember(names, members, () => {
        throw new Error('No role was asked for these logins.');
      }),
    steps,
    spare: installed.ours.filter((role) => !kept.has(role)),
  };
}

/** A spare role is dropped, last of all. One that `isNamed` by what cannot be changed now only loses its members. */
export function retireRoles(
  spare: readonly OurRole[],
  installed: Installed,
  failures: FailedParts,
  isNamed: (role: string) => boolean,
): { steps: RolloutStep[]; notes: RolloutNote[] } {
  const steps: RolloutStep[] = [];
  const notes: RolloutNote[] = [];
  for (const role of spare) {
    const { name, members, isPinned } = role;
    if (!isAdministered(role, failures)) continue;
    if (isPinned || isNamed(name) || failures.causeOf(`drop ${name}`))
      steps.push(...changeMembers(installed, name, members, []));
    else steps.push(...stepsOf([`DROP ROLE ${identifier(name)}`], `drop ${name}`));
    if (!isPinned) continue;
    const message = `Our role ${quote(name)} holds something that Tagwarden did not give it, so a rollout leaves it, with no members. DROP OWNED BY, in each database that names it, lets the next rollout drop it.`;
    notes.push({ severity: 'warning', cause: LEFT_BEHIND, message });
  }

  for (const { name } of spare) {
    const cause = failures.causeOf(`role ${name}`);
    const message = `The members of our role ${quote(name)} could not be changed, so it loses its grants instead. ${cause}`;
    if (cause) notes.push({ severity: 'warning', cause: LEFT_BEHIND, message });
  }
  const foreign = spare.filter((role) => !role.isAdministered).map(({ name }) => name);
  if (foreign.length > 0) {
    notes.push({
      severity: 'warning',
      cause: LEFT_BEHIND,
      message: `${quote(installed.self)} lacks ADMIN on ${counted(foreign.length, 'role')} of ours, as after an upgrade to version 16 or later, so a rollout revokes their grants and leaves them. To have them dropped, run as a superuser: GRANT ${listed(foreign.map(identifier))} TO ${identifier(installed.self)} WITH ADMIN TRUE, INHERIT FALSE, SET FALSE`,
    });
  }
  return { steps, notes };
}
