/** The users who are not the same people to the rules in two states. */
import { editedIn } from '../model/edited';
import { IdentityCache, remember } from '../model/maps';
import { byText } from '../model/names';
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

/** How one user's values of an attribute differ between two states. */
export interface ValueChange {
  readonly was: readonly string[];
  readonly is: readonly string[];
  readonly lost: readonly string[];
  readonly gained: readonly string[];
  /** How many values they have in both. */
  readonly kept: number;
}

/** Both lists must be sorted. */
export function valueChange(was: readonly string[], is: readonly string[]): ValueChange {
  const [lost, gained]: [string[], string[]] = [[], []];
  for (let [i, j] = [0, 0]; i < was.length || j < is.length;) {
    const [old, now] = [was[i], is[j]];
    if (old === now) [i, j] = [i + 1, j + 1];
    else if (old !== undefined && (now === undefined || byText(old, now) < 0)) lost.push(was[i++] as string);
    else gained.push(is[j++] as string);
  }
  return { was, is, lost, gained, kept: is.length - gained.length };
}

type ValueChanges = ReadonlyMap<string, ValueChange>;

const changes = new IdentityCache<Map<string, ValueChanges>>();
const NO_CHANGES: ValueChanges = new Map();

/** The users, by name, who are in both states and whose values of an attribute differ. */
export function valueChanges(before: State, after: State, attribute: string): ValueChanges {
  const [old, now] = [engineOf(before).people, engineOf(after).people];
  if (old === now) return NO_CHANGES;
  const known = changes.get([old, now], () => new Map());
  return remember(known, attribute, () => {
    const found = new Map<string, ValueChange>();
    for (const name of movedUsers(before, after)) {
      const [was, is] = [old.named(name)?.valuesOf(attribute), now.named(name)?.valuesOf(attribute)];
      if (was && is && !isEqual(was, is)) found.set(name, valueChange(was, is));
    }
    return found;
  });
}
