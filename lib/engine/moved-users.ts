/** The users who are not the same people to the rules in two states. */
import { editedIn } from '../model/edited';
import { IdentityCache, NONE, remember } from '../model/maps';
import type { Entity, Group, Registry, State } from '../model/state';
import { isEqual } from '../model/values';
import { engineOf } from './engine';
import { sameList } from './level';

/** Each version of each edited entity, paired with its other version. */
export const versionsIn = <T extends Entity>(before: Registry<T>, after: Registry<T>): [T, T | undefined][] =>
  editedIn(before, after).flatMap(({ old, now }) =>
    [old, now].flatMap((version): [T, T | undefined][] => (version ? [[version, version === old ? now : old]] : [])),
  );

/** The users who may be in other groups, hold other roles, have other attributes, or be enabled or named otherwise. */
export function movedUsers(before: State, after: State): Set<string> {
  const names = new Set(versionsIn(before.users, after.users).map(([user]) => user.name));
  const moved = (state: State, group: Group, counterpart: Group | undefined): string[] => {
    const { people } = engineOf(state);
    const isKept =
      counterpart &&
      sameList(group.groups, counterpart.groups) &&
      sameList(group.roles, counterpart.roles) &&
      isEqual(group.attributes, counterpart.attributes);
    if (!isKept) return people.list(people.inGroup(group.id)).names();
    const staying = new Set(counterpart.users);
    return group.users.flatMap((id) => (staying.has(id) ? [] : (state.users.byId.get(id)?.name ?? [])));
  };
  for (const [group, counterpart] of versionsIn(before.groups, after.groups)) {
    const home = before.groups.byId.get(group.id) === group ? before : after;
    for (const name of moved(home, group, counterpart)) names.add(name);
  }
  return names;
}

const changes = new IdentityCache<Map<string, readonly string[]>>();

/** The users, by name, who are in both states and whose values of an attribute differ. */
export function usersWithOtherValues(before: State, after: State, attribute: string): readonly string[] {
  const [old, now] = [engineOf(before).people, engineOf(after).people];
  if (old === now) return NONE;
  const differ = (name: string): boolean => {
    const [was, is] = [old.named(name), now.named(name)];
    return !!was && !!is && !isEqual(was.valuesOf(attribute), is.valuesOf(attribute));
  };
  const known = changes.get([old, now], () => new Map());
  return remember(known, attribute, () => [...movedUsers(before, after)].filter(differ));
}
