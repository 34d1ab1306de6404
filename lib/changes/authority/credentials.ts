import type { User } from '../../model/state';
import type { Rights } from './rights';

/** Whether the caller may manage a user's tokens and password. A metalake's owner may for service users only. */
export const managesCredentials = (rights: Rights, caller: { isAdministrator: boolean }, user: User): boolean =>
  caller.isAdministrator || rights.user?.id === user.id || (user.service === true && rights.isOwner);
