/** What single sign-on may do to a metalake. It is no user, and neither check of a write applies to it: only this rule. */
import type { Change } from '../../model/change';
import { claimedAs } from '../../model/claim-value';
import type { UserDef } from '../../model/definitions';
import { describeUser } from '../../model/describe';
import { Refusal } from '../../model/faults';
import { type Item, withPrunedOrigins } from '../../model/origins';
import type { Group, Id, State, User } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import { ADMINISTRATOR } from '../administrator';
import { nameIn, pairingsBetween, type Pairing } from '../edits';
import { type ClaimedAttributes, restrictingValues, valueChangesOf, withSignOnValues } from './claimed-attributes';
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

export interface Sync {
  readonly changes: Change[];
  readonly uncertain: UncertainMembership[];
  /** Attribute values that stay although no claim confirms them. */
  readonly kept: readonly Item[];
  /** Attribute values that are claimed, but not given. */
  readonly withheld: readonly Item[];
}

/**
 * Puts the user in the synced groups that `claimed` names, takes them out of those that it plainly does not, and gives
 * them the values of `attributes`. While they may belong in a group or have a value that would restrict them, they gain
 * no other: they would have its access without its limits.
 */
export function syncOf(
  state: State,
  signingIn: SigningIn,
  claimed: readonly string[] | undefined,
  attributes: ClaimedAttributes = new Map(),
): Sync {
  const user = 'id' in signingIn ? userIn(state, signingIn) : undefined;
  const name = 'id' in signingIn ? user?.name : signingIn.name;
  const sync: Sync = { changes: [], uncertain: [], kept: [], withheld: [] };
  if (name === undefined) return sync;
  if (!user) sync.changes.push({ op: 'user.create', value: { name } });
  const claim = claimed && new ClaimedGroups(state, claimed);
  const joining: string[] = [];
  const def = user ? describeUser(state, user) : { name };
  const { staying, arriving, leaving, unconfirmed, mayRestrict } = valueChangesOf(state, def, attributes);
  let isUnsafe = mayRestrict;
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
  // A value that restricts is not taken back while the one that replaces it is withheld.
  const restricts = restrictingValues(state);
  const held = isUnsafe && arriving.length > 0 ? leaving.filter(({ ref, detail }) => restricts(ref, detail)) : [];
  const [given, withheld] = isUnsafe ? [[], arriving] : [arriving, []];
  if (given.length > 0 || leaving.length > held.length)
    sync.changes.push({ op: 'user.update', name, value: withSignOnValues(def, [...staying, ...held, ...given]) });
  return { ...sync, kept: [...unconfirmed, ...held], withheld };
}

/** Throws unless all that differs is that the user now exists, with no role, is in other synced groups, or has other values from single sign-on. */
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
  const withoutValues = (def: UserDef): UserDef => ({ ...def, ...withSignOnValues(def, []) });
  const former = before.users.byId.get(user.id);
  const was = former ? describeUser(before, former) : { name: user.name, enabled: true, roles: [] };
  const isAllowed = ({ old, now }: Pairing): boolean =>
    now === user
      ? isEqual(withoutValues(was), withoutValues(describeUser(after, user)))
      : synced.has(old) && now !== undefined && isEqual(withoutUser(old as Group), withoutUser(now as Group));
  for (const pairing of pairingsBetween(before, after)) {
    if (!isAllowed(pairing))
      refuse(`make this change to the ${pairing.kind} ${quote(nameIn(pairing.old ?? pairing.now))}`);
  }
}
