/** What single sign-on may do to a metalake. It is no user, and neither check of a write applies to it: only this rule. */
import type { Change } from '../../model/change';
import { claimedAs } from '../../model/claim-value';
import { Refusal } from '../../model/faults';
import { withPrunedOrigins } from '../../model/origins';
import type { Group, Id, State, User } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import { ADMINISTRATOR } from '../administrator';
import { nameIn, pairingsBetween, type Pairing } from '../edits';
import { ClaimedGroups } from './claimed-groups';
import { owningGroups } from './owners';

/** Who is signing in: a user who is there, or the name of one who is to be created. */
export type SigningIn = { readonly id: Id } | { readonly name: string };

/** The groups marked as synced, but for those whose members own the metalake, at any depth. */
export function syncedGroups(state: State): Group[] {
  const owning = owningGroups(state);
  return [...state.groups.byId.values()].filter(({ id, synced }) => synced && !owning.has(id));
}

const userIn = (state: State, signingIn: SigningIn): User | undefined =>
  'id' in signingIn ? state.users.byId.get(signingIn.id) : state.users.byName.get(signingIn.name);

/** A synced group of which a claim does not say whether the user is in it, so that nothing changes there. */
export interface UncertainMembership {
  readonly group: string;
  readonly isMember: boolean;
  /** The claim's values that may mean the group. The list is empty without a claim, or if another group is the uncertain one. */
  readonly values: readonly string[];
}

export interface GroupSync {
  readonly changes: Change[];
  readonly uncertain: UncertainMembership[];
}

/**
 * Puts the user in the synced groups that `claimed` names, and takes them out of those that it plainly does not. While
 * they may belong in a group that would restrict them, they join no other: they would have its access without its limits.
 */
export function syncOf(state: State, signingIn: SigningIn, claimed: readonly string[] | undefined): GroupSync {
  const user = 'id' in signingIn ? userIn(state, signingIn) : undefined;
  const name = 'id' in signingIn ? user?.name : signingIn.name;
  const sync: GroupSync = { changes: [], uncertain: [] };
  if (name === undefined) return sync;
  if (!user) sync.changes.push({ op: 'user.create', value: { name } });
  const claim = claimed && new ClaimedGroups(state, claimed);
  const joining: string[] = [];
  let isUnsafe = false;
  for (const group of syncedGroups(state)) {
    const value = claimedAs(group) ?? group.name;
    const isMember = user !== undefined && group.users.includes(user.id);
    if (claim?.has(value)) {
      if (!isMember) joining.push(group.name);
      continue;
    }
    const values = claim?.ambiguousValues(group, value, isMember) ?? [];
    if (!claim || values.length > 0) sync.uncertain.push({ group: group.name, isMember, values });
    else if (isMember) sync.changes.push({ op: 'group.removeMember', group: group.name, kind: 'user', name });
    isUnsafe ||= !isMember && claim !== undefined && claim.mayRestrict(group, value);
  }
  for (const group of joining) {
    if (isUnsafe) sync.uncertain.push({ group, isMember: false, values: [] });
    else sync.changes.push({ op: 'group.addMember', group, kind: 'user', name });
  }
  return sync;
}

/** Throws unless all that differs is that the user now exists, with no role, or is in other synced groups. */
export function authorizeSync(before: State, after: State, signingIn: SigningIn): void {
  const refuse = (toDo: string): never => {
    throw new Refusal('forbidden', `Single sign-on cannot ${toDo}.`);
  };
  const user = userIn(after, signingIn) ?? refuse('act for a user who does not exist');
  if ('name' in signingIn && before.users.byId.has(user.id)) refuse(`take over the user ${quote(user.name)}`);
  if (user.service || !user.enabled || user.name === ADMINISTRATOR) refuse(`act for the user ${quote(user.name)}`);

  const synced = new Set<unknown>(syncedGroups(before));
  const withoutUser = (group: Group): Group =>
    withPrunedOrigins({ ...group, users: group.users.filter((id) => id !== user.id) });
  const isAllowed = ({ old, now }: Pairing): boolean =>
    now === user
      ? old === undefined && isEqual(user, { id: user.id, name: user.name, enabled: true, roles: [] })
      : synced.has(old) && now !== undefined && isEqual(withoutUser(old as Group), withoutUser(now as Group));
  for (const pairing of pairingsBetween(before, after)) {
    if (!isAllowed(pairing))
      refuse(`make this change to the ${pairing.kind} ${quote(nameIn(pairing.old ?? pairing.now))}`);
  }
}
