import { IdentityCache } from '../../model/maps';
import { nearest } from '../../model/nearest';
import type { Attributed, State, SystemPolicy } from '../../model/state';
import { attributesNamed } from '../../model/subjects';
import { distinct } from '../../model/values';
import { engineOf } from '../engine';

const held = new IdentityCache<ReadonlySet<string>>();

/** The attributes of which some user has a value, as their own or through a group. */
function attributesHeld(state: State): ReadonlySet<string> {
  return held.get([state.users, state.groups], () => {
    const names = new Set<string>();
    const add = ({ attributes }: Attributed): void =>
      attributes?.forEach(({ name, values }) => values.length > 0 && names.add(name));
    state.users.byId.forEach(add);
    for (const group of state.groups.byId.values())
      if (group.attributes && engineOf(state).people.inGroup(group.id)) add(group);
    return names;
  });
}

export interface UnknownAttribute {
  readonly name: string;
  /** The attribute that it may be a slip for. */
  readonly nearest: string | undefined;
}

/** The attributes that a policy names, in its subjects or its SQL, and that nobody has. */
export function unknownAttributes(state: State, policy: SystemPolicy): UnknownAttribute[] {
  return distinct(attributesNamed(policy).map(({ name }) => name))
    .filter((name) => !attributesHeld(state).has(name))
    .map((name) => ({ name, nearest: nearest(name, attributesHeld(state), 1)[0] }));
}
