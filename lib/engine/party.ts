import type { Id, Owner } from '../model/state';
import { OWNER } from '../model/vocabulary';
import type { Match } from './match';
import type { UserSet } from './user-set';

/** Whom a rule names. Subjects, grants and owners all come down to this. */
export interface Party {
  readonly everyone: boolean;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
}

const NO_IDS: readonly Id[] = [];

export const NO_PARTY: Party = { everyone: false, users: NO_IDS, groups: NO_IDS, roles: NO_IDS };

const shared = (ids: readonly Id[]): readonly Id[] => (ids.length > 0 ? ids : NO_IDS);

/** Without other fields, and `NO_PARTY` itself if it names nobody, so that testing for a member is quick. */
export const plain = ({ everyone, users, groups, roles }: Party): Party =>
  everyone || users.length + groups.length + roles.length > 0
    ? { everyone, users: shared(users), groups: shared(groups), roles: shared(roles) }
    : NO_PARTY;

export function withOwners(party: Party, owners: readonly Owner[]): Party {
  const idsOf = (kind: Owner['kind']): Id[] => owners.filter((owner) => owner.kind === kind).map(({ id }) => id);
  return plain({ ...party, users: party.users.concat(idsOf('user')), groups: party.groups.concat(idsOf('group')) });
}

/** Those of these owners whose type is `OWNER`, the one that gives rights by itself. */
export const partyOfOwners = (owners: readonly Owner[]): Party =>
  withOwners(
    NO_PARTY,
    owners.filter(({ type }) => type === OWNER),
  );

/** A role gives access only when it is active; to take access away, holding it is enough. */
export type RoleUse = 'active' | 'held';

/** The users being decided for: everyone at once, or one person. */
export interface Crowd {
  readonly all: UserSet;
  readonly enabled: UserSet;
  members(party: Party, roles: RoleUse): UserSet;
  /** `reachOf`, which a large crowd remembers. */
  reach(match: Match): UserSet;
}
