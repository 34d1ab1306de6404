import type { Id, Owner } from '../model/state';
import { OWNER } from '../model/vocabulary';
import type { UserSet } from './user-set';

/** Whom a rule names. Subjects, grants and owners all come down to this. */
export interface Party {
  readonly everyone: boolean;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
}

export const NO_PARTY: Party = { everyone: false, users: [], groups: [], roles: [] };

export function withOwners(party: Party, owners: readonly Owner[]): Party {
  if (owners.length === 0) return party;
  const idsOf = (kind: Owner['kind']): Id[] => owners.filter((owner) => owner.kind === kind).map(({ id }) => id);
  return { ...party, users: [...party.users, ...idsOf('user')], groups: [...party.groups, ...idsOf('group')] };
}

/** Those of these owners whose type is `OWNER`, the one that gives rights by itself. */
export const partyOfOwners = (owners: readonly Owner[], above = NO_PARTY): Party =>
  withOwners(
    above,
    owners.filter(({ type }) => type === OWNER),
  );

/** A role gives access only when it is active; to take access away, holding it is enough. */
export type RoleUse = 'active' | 'held';

/** The users being decided for: everyone at once, or one person. */
export interface Crowd {
  readonly all: UserSet;
  readonly enabled: UserSet;
  members(party: Party, roles: RoleUse): UserSet;
}
