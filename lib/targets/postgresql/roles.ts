import { append, remember, type Task } from '../../engine';
import { freeName } from '../../model/names';
import { quote } from '../../model/values';
import { identifier } from '../sql/postgresql';
import { granteesOf, type Held, type OurRole } from './held';
import { hashOf, nameList } from './names';
import type { Note } from './notes';

/** Some logins, in order. The same logins are the same list, so that it can key a `Map`. */
export type Members = readonly string[];

export interface Roles {
  nameOf(members: Members): string;
  /** To run before the grants, and after everything else. */
  readonly first: readonly string[];
  readonly last: readonly string[];
  readonly notes: readonly Note[];
}

const keyOf = (members: Members): string => members.join('\0');

function without(members: Members, others: Members): string[] {
  const excluded = new Set(others);
  return members.filter((member) => !excluded.has(member));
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
export function* assignRoles(wanted: ReadonlyMap<Members, readonly number[]>, held: Held): Task<Roles> {
  const unclaimed = new Set(held.ours.filter(({ isAltered, isPinned }) => !isAltered && !isPinned));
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
  const schemas = new Map([...held.schemas.values()].map((schema) => [schema.oid, schema]));
  const free = (oid: number): OurRole[] => {
    const place = unclaimed.size > 0 ? (held.relations.get(oid) ?? schemas.get(oid)) : undefined;
    return (place ? granteesOf(place) : [])
      .flatMap((name) => byName.get(name) ?? [])
      .filter((role) => unclaimed.has(role));
  };

  const first: string[] = [];
  const change = (verb: 'GRANT' | 'REVOKE', role: string, members: Members): void => {
    const direction = verb === 'GRANT' ? 'TO' : 'FROM';
    if (members.length > 0) first.push(`${verb} ${identifier(role)} ${direction} ${nameList(members)}`);
  };
  const needs = [...unmatched.values()].map((lists) => ({
    lists,
    places: lists.flatMap((list) => wanted.get(list) ?? []),
  }));
  for (const { lists, places } of needs.sort((a, b) => b.places.length - a.places.length)) {
    const [members = []] = lists;
    const role = closest(members, places, free);
    const name = role ? keep(role) : freeName(held.prefix + hashOf(members), (name) => held.roles.has(name));
    if (!role) first.push(`CREATE ROLE ${identifier(name)} NOLOGIN`);
    change('REVOKE', name, without(role?.members ?? [], members));
    change('GRANT', name, without(members, role?.members ?? []));
    for (const list of lists) names.set(list, name);
    yield;
  }

  const spare = held.ours.filter((role) => !kept.has(role));
  const pinned = spare.filter(({ isPinned }) => isPinned);
  for (const { name, members } of pinned) change('REVOKE', name, members);
  return {
    nameOf: (members) =>
      remember(names, members, () => {
        throw new Error('No role was asked for these logins.');
      }),
    first,
    last: spare.filter(({ isPinned }) => !isPinned).map(({ name }) => `DROP ROLE ${identifier(name)}`),
    notes: pinned.map(({ name }) => ({
      severity: 'warning',
      message: `Our role ${quote(name)} holds something that Tagwarden did not give it, so a rollout leaves it, with no members. DROP OWNED BY, in each database that names it, lets the next rollout drop it.`,
    })),
  };
}
