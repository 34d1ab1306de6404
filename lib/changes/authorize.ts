import { Refusal } from '../model/faults';
import type { Id, State } from '../model/state';
import { quote } from '../model/values';
import { OWNER } from '../model/vocabulary';

export interface Actor {
  /** Undefined for someone who is not a user of this metalake. */
  readonly userId: Id | undefined;
}

function enabledOwners(state: State): Set<Id> {
  const users = new Set<Id>();
  const groups = new Set<Id>();
  for (const { kind, id, type } of state.owners) if (type === OWNER) (kind === 'user' ? users : groups).add(id);
  // A Set's iteration takes in what is added meanwhile, and each group once.
  for (const id of groups) {
    const group = state.groups.byId.get(id);
    group?.users.forEach((user) => users.add(user));
    group?.groups.forEach((inner) => groups.add(inner));
  }
  return new Set([...users].filter((id) => state.users.byId.get(id)?.enabled));
}

/** Whether the user is enabled and an `OWNER` of the metalake, directly or through groups. */
export const isMetalakeOwner = (state: State, userId: Id | undefined): boolean =>
  userId !== undefined && enabledOwners(state).has(userId);

/** Throws unless the actor, by their rights in `before`, may make the write that leads to `after`. */
export function authorize(actor: Actor, before: State, after: State): void {
  if (!isMetalakeOwner(before, actor.userId)) {
    throw new Refusal('forbidden', `Only an OWNER of the metalake ${quote(before.name)} can change it.`);
  }
  if (enabledOwners(after).size === 0) {
    throw new Refusal(
      'invalid',
      `This would leave the metalake ${quote(before.name)} with no enabled OWNER. Add another first.`,
    );
  }
}
