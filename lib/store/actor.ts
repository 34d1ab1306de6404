import { ADMINISTRATOR as ADMINISTRATOR_NAME, type Caller, type Rights, rightsOf } from '../changes';
import type { SigningIn } from '../changes/authority/sync';
import { isEnabledAt } from '../model/enabled';
import { Refusal } from '../model/faults';
import type { Id, User } from '../model/state';
import type { Snapshot } from './database';

export { ADMINISTRATOR_NAME };

export interface Account {
  readonly metalakeId: number;
  readonly userId: Id;
  /** By a token that the administrator made for their own user, `admin`. */
  readonly asAdministrator?: boolean;
  /** See `Caller`. */
  readonly inviterId?: Id;
}

/** Who is calling. */
export interface Actor {
  readonly name: string;
  readonly isAdministrator: boolean;
  /** The users that they have proved to be. The administrator needs none. */
  readonly accounts: readonly Account[];
  /** They sent a token, which a script can do. Otherwise this is a person's session. */
  readonly viaToken: boolean;
  /** Differs from one session to the next. It proves nothing, so a browser may be told it. */
  readonly signIn?: string;
  /** The token that was sent, unless it is the administrator's from the environment. */
  readonly token?: { readonly id: number; readonly expiresAt: number };
  /** Makes this single sign-on, acting for whoever signs in there. See `authorizeSync` for all that it may do. */
  readonly syncs?: { readonly metalakeId: number; readonly arrival: SigningIn };
  /** Absent: every held role is active. */
  readonly activeRoles?: readonly string[];
}

export const ADMINISTRATOR: Actor = { name: ADMINISTRATOR_NAME, isAdministrator: true, accounts: [], viaToken: false };

export const syncActor = (metalakeId: number, arrival: SigningIn): Actor => ({
  name: 'single sign-on',
  isAdministrator: false,
  accounts: [],
  viaToken: true,
  syncs: { metalakeId, arrival },
});

/** The actor's user in a metalake. Only the administrator can be `admin`, or act through a disabled user. */
export function userOf(actor: Actor, { metalakeId, state }: Snapshot): User | undefined {
  if (actor.isAdministrator) return state.users.byName.get(ADMINISTRATOR_NAME);
  const account = actor.accounts.find((account) => account.metalakeId === metalakeId);
  const user = account && state.users.byId.get(account.userId);
  if (!user || !isEnabledAt(user, Date.now())) return undefined;
  return (user.name === ADMINISTRATOR_NAME) === Boolean(account?.asAdministrator) ? user : undefined;
}

export const callerOf = (actor: Actor, snapshot: Snapshot): Caller => ({
  userId: userOf(actor, snapshot)?.id,
  activeRoles: actor.activeRoles,
  inviterId: actor.accounts.find(({ metalakeId }) => metalakeId === snapshot.metalakeId)?.inviterId,
});

/** The actor's rights in a snapshot, by the server's clock. */
export const rightsIn = (actor: Actor, snapshot: Snapshot): Rights =>
  rightsOf(snapshot.state, callerOf(actor, snapshot), Date.now());

/** The refusal is the same whether or not the metalake exists. */
export const notAMember = (metalake: string): Refusal =>
  new Refusal('forbidden', `There is no metalake ${JSON.stringify(metalake)} in which you are an enabled user.`);

export function requireAdministrator(actor: Actor, toDo: string): void {
  if (!actor.isAdministrator) throw new Refusal('forbidden', `Only the server's administrator can ${toDo}.`);
}

export function requireSession(actor: Actor, toDo: string): void {
  if (actor.viaToken) throw new Refusal('forbidden', `A token cannot ${toDo}. Sign in to the console for that.`);
}
