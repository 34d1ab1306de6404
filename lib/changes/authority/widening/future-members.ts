import { IdentityCache } from '../../../model/maps';
import { registryOf, type Group, type State } from '../../../model/state';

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
