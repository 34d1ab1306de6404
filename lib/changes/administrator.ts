import type { Change } from '../model/change';
import { describeOwners } from '../model/describe';
import { disabledFrom } from '../model/enabled';
import type { State } from '../model/state';
import { isMapping } from '../model/values';
import { OWNER } from '../model/vocabulary';

export const ADMINISTRATOR = 'admin';

/** A bundle that does not list the administrator would delete their user, and its tokens, only for a new one to be added. */
export function keepingAdministrator(change: Change): Change {
  if (change?.op !== 'bundle.load' || !isMapping(change.bundle)) return change;
  const users = change.bundle.users ?? [];
  if (!Array.isArray(users) || users.some((user) => isMapping(user) && user.name === ADMINISTRATOR)) return change;
  return { ...change, bundle: { ...change.bundle, users: [...users, { name: ADMINISTRATOR }] } };
}

/** The changes that make the server's administrator an enabled user with no end date, and an `OWNER` in their own name. */
export function withAdministrator(state: State): Change[] {
  const user = state.users.byName.get(ADMINISTRATOR);
  const changes: Change[] = [];
  if (!user) changes.push({ op: 'user.create', value: { name: ADMINISTRATOR } });
  else if (disabledFrom(user) < Infinity)
    changes.push({ op: 'user.update', name: ADMINISTRATOR, value: { enabled: true, validUntil: null } });
  if (!state.owners.some(({ id, type }) => id === user?.id && type === OWNER)) {
    const owners = [...describeOwners(state, state.owners), { user: ADMINISTRATOR, type: OWNER }];
    changes.push({ op: 'metalake.update', value: { owners } });
  }
  return changes;
}
