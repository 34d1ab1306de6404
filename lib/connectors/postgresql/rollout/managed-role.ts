/**
 * One role, with no privileges, marks the logins that a target manages, so that row security can leave everyone else
 * their rows. A login stays in it when its user is deleted: an old grant made by hand must not then show every row.
 */
import { byText, freeName } from '../../../model/names';
import type { Intended } from '../../../targets/intended';
import { identifier } from '../dialect';
import type { Installed, OurRole } from './installed';
import { changeMembers, isUsable, without } from './roles';
import { type FailedParts, type RolloutStep, stepsOf } from './steps';

export const managedRoleOf = (prefix: string): string => `${prefix}managed`;

export interface ManagedRole {
  readonly name: string;
  readonly logins: ReadonlySet<string>;
  readonly steps: readonly RolloutStep[];
  /** The existing role, if it can be kept. */
  readonly kept: OurRole | undefined;
}

export function managedRole(
  installed: Installed,
  { skipped }: Intended,
  mapped: readonly string[],
  failures: FailedParts,
): ManagedRole {
  // The first release had no such role, and managed the members of its others.
  const former = (installed.managed.length > 0 ? installed.managed : installed.ours).map(({ members }) => members);
  const logins = new Set<string>();
  for (const members of new Set(former)) for (const login of members) logins.add(login);
  for (const { user, login, reason } of skipped) if (login === null || reason) logins.delete(login ?? user);
  for (const login of mapped) logins.add(login);
  logins.delete(installed.self);

  const kept = installed.managed.find((role) => isUsable(role, failures));
  const name = kept?.name ?? freeName(managedRoleOf(installed.prefix), (taken) => installed.roles.has(taken));
  const members = [...logins].sort(byText);
  const steps = [
    ...stepsOf(kept ? [] : [`CREATE ROLE ${identifier(name)} NOLOGIN`]),
    ...changeMembers(installed, name, without(kept?.members ?? [], members), without(members, kept?.members ?? [])),
  ];
  return { name, logins, steps, kept };
}
