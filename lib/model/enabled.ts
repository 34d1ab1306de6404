/** When a user is enabled. From their `validUntil` they count as disabled. */
import { remember } from './maps';
import type { Registry, User } from './state';

export type Enabling = Pick<User, 'enabled' | 'validUntil'>;

/** The moment from which a user counts as disabled. Someone who is disabled, or no user at all, always has. */
export const disabledFrom = (user: Enabling | undefined): number =>
  user?.enabled ? (user.validUntil ?? Infinity) : -Infinity;

export const isEnabledAt = (user: Enabling | undefined, at: number): boolean => at < disabledFrom(user);

/** Whether it is only their end date that makes a user count as disabled. */
export const hasEnded = (user: Enabling, at: number): boolean => user.enabled && !isEnabledAt(user, at);

export type EndingUser = User & { readonly validUntil: number };

const ending = new WeakMap<Registry<User>, readonly EndingUser[]>();

/** The users who have an end date and are not disabled otherwise, the earliest date first. */
export const endingUsers = (users: Registry<User>): readonly EndingUser[] =>
  remember(ending, users, () =>
    [...users.byId.values()]
      .filter((user): user is EndingUser => user.enabled && user.validUntil !== undefined)
      .sort((a, b) => a.validUntil - b.validUntil),
  );

/** How many of the `endingUsers` have ended by this time. */
export function countEnded(users: Registry<User>, at: number): number {
  const sorted = endingUsers(users);
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isEnabledAt(sorted[middle], at)) high = middle;
    else low = middle + 1;
  }
  return low;
}
