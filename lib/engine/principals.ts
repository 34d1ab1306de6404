import type { Match } from './match';
import type { ResolvedSubjects } from './subjects';
import type { UserSet } from './user-set';

/** A role gives access only when it is active; to take access away, holding it is enough. */
export type RoleUse = 'active' | 'held';

/** The users being decided for: everyone at once, or one person. */
export interface Principals {
  readonly all: UserSet;
  /** Those who are enabled, and whose end date has not come. */
  enabledAt(at: number): UserSet;
  /** Those of the principals who have one of these names. */
  setOf(names: readonly string[]): UserSet;
  members(subjects: ResolvedSubjects, roles: RoleUse): UserSet;
  /** The same as `reachOf`. `People` caches it. */
  reach(match: Match): UserSet;
}
