import type { Id, Owner } from '../model/state';
import { OWNER } from '../model/vocabulary';

/** Whom a rule names. A policy's subjects, a grant's roles and owners all resolve to this. */
export interface ResolvedSubjects {
  readonly everyone: boolean;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
}

const NO_IDS: readonly Id[] = [];

export const NO_SUBJECTS: ResolvedSubjects = { everyone: false, users: NO_IDS, groups: NO_IDS, roles: NO_IDS };

const shared = (ids: readonly Id[]): readonly Id[] => (ids.length > 0 ? ids : NO_IDS);

/** Drops other fields, and returns `NO_SUBJECTS` itself for nobody, so that a membership test is quick. */
export const compactSubjects = ({ everyone, users, groups, roles }: ResolvedSubjects): ResolvedSubjects =>
  everyone || users.length + groups.length + roles.length > 0
    ? { everyone, users: shared(users), groups: shared(groups), roles: shared(roles) }
    : NO_SUBJECTS;

export function withOwners(subjects: ResolvedSubjects, owners: readonly Owner[]): ResolvedSubjects {
  const idsOf = (kind: Owner['kind']): Id[] => owners.filter((owner) => owner.kind === kind).map(({ id }) => id);
  return compactSubjects({
    ...subjects,
    users: subjects.users.concat(idsOf('user')),
    groups: subjects.groups.concat(idsOf('group')),
  });
}

/** The owners of type `OWNER`, the only type that gives rights by itself. */
export const subjectsOfOwners = (owners: readonly Owner[]): ResolvedSubjects =>
  withOwners(
    NO_SUBJECTS,
    owners.filter(({ type }) => type === OWNER),
  );
