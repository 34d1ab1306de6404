import type { User } from '../../model/state';
import type { Rights } from './rights';

/** Who has a say over a user's tokens and password. Owning the metalake gives a service user's, and no other person's. */
export const managesCredentials = (rights: Rights, caller: { isAdministrator: boolean }, user: User): boolean =>
  caller.isAdministrator || rights.user?.id === user.id || (user.service === true && rights.isOwner);
