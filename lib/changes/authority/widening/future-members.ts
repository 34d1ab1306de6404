import { canWiden, dimensionOf, engineOf, type Person, readingOf } from '../../../engine';
import { IdentityCache } from '../../../model/maps';
import { registryOf, type Group, type MatchingEntry, type State, type Subjects } from '../../../model/state';
import type { Demands } from '../demand';
import { demandLifting } from './lifting';

const cache = new IdentityCache<Pick<State, 'users' | 'groups'>>();

function withStandIns(state: State, of: State['groups'], synced: readonly Group[]): State {
  const people = cache.get([state.users, state.groups, of], () => {
    const ids = new Set(synced.map(({ id }) => id));
    // No real id is negative, and no real name holds a NUL.
    const standIns = synced.map(({ id }) => ({ id: -id, name: `\0${id}`, enabled: true, roles: [] }));
    const groups = Array.from(state.groups.byId.values(), (group) =>
      ids.has(group.id) ? { ...group, users: [...group.users, -group.id] } : group,
    );
    return { users: registryOf([...state.users.byId.values(), ...standIns]), groups: registryOf(groups) };
  });
  return { ...state, ...people };
}

/**
 * Both states with one more user in each synced group. People join those unchecked as they sign in, so what such a
 * group is given counts as given to someone, even while it is empty.
 */
export function withFutureMembers(before: State, after: State): [State, State] {
  const synced = [...before.groups.byId.values()].filter((group) => group.synced);
  if (synced.length === 0) return [before, after];
  return [withStandIns(before, before.groups, synced), withStandIns(after, before.groups, synced)];
}

/** Whether an entry has several parts, and `to` has something that meets one of them, which `from` lacks. */
function comesNearer({ roles, groups, attributes }: MatchingEntry, from: Person, to: Person): boolean {
  if (Math.sign(roles.length) + Math.sign(groups.length) + attributes.length < 2) return false;
  return (
    roles.some((id) => to.held.has(id) && !from.held.has(id)) ||
    groups.some((id) => to.groups.has(id) && !from.groups.has(id)) ||
    attributes.some((condition) => {
      const had = new Set(from.valuesOf(condition.name));
      const meets = (value: string): boolean => 'tag' in condition || condition.values.includes(value);
      return to.valuesOf(condition.name).some((value) => !had.has(value) && meets(value));
    })
  );
}

/**
 * A stand-in has only what its group gives, but whoever signs in may meet the other parts of a `matching` entry. So a
 * synced group's part in such an entry takes the policy's scope. The states must come from `withFutureMembers`.
 */
export function partsOfFutureMembers(before: State, after: State, demands: Demands): void {
  if (before.groups === after.groups) return;
  const { policies } = engineOf(after).root.policyIndex;
  const matched = policies.filter(({ subjects, except }) => subjects.matching ?? except.matching);
  for (const { id, synced } of matched.length > 0 ? before.groups.byId.values() : []) {
    const standIn = synced && before.users.byId.get(-id);
    if (!standIn) continue;
    const [old, now] = [engineOf(before).people.person(standIn), engineOf(after).people.person(standIn)];
    const nears = ({ matching = [] }: Subjects): boolean => matching.some((entry) => comesNearer(entry, old, now));
    const leaves = ({ matching = [] }: Subjects): boolean => matching.some((entry) => comesNearer(entry, now, old));
    for (const policy of matched) {
      const { subjects, except } = policy;
      const [favoured, restricted] = readingOf(policy) === 'allow' ? [subjects, except] : [except, subjects];
      const adds = canWiden(policy) && (nears(subjects) || leaves(except));
      if (!adds && !nears(favoured) && !leaves(restricted)) continue;
      const dimension = adds ? dimensionOf(policy) : undefined;
      for (const each of dimension === undefined ? [policy] : policies.filter((one) => dimensionOf(one) === dimension))
        demandLifting(demands, before, each, "change what a synced group's future members get under the policy");
    }
  }
}
