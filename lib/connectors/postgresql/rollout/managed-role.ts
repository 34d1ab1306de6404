/**
 * One role, with no privileges, marks the logins that a target manages, so that row security can leave everyone else
 * their rows. A login stays in it when its user is deleted: an old grant made by hand must not then show every row.
 */
import { byText, freeName } from '../../../model/names';
import type { Intended } from '../../../targets/intended';
import { identifier } from '../dialect';
import type { Held, OurRole } from './held';
import { changeMembers, isUsable, without } from './roles';
import { type Setbacks, type Step, stepsOf } from './steps';

export const managedRoleOf = (prefix: string): string => `${prefix}managed`;

export interface ManagedRole {
  readonly name: string;
  readonly logins: ReadonlySet<string>;
  readonly steps: readonly Step[];
  /** The one that is there and can be kept. */
  readonly kept: OurRole | undefined;
}

export function managedRole(
  held: Held,
  { skipped }: Intended,
  mapped: readonly string[],
  setbacks: Setbacks,
): ManagedRole {
  // The first release had no such role, and managed the members of its others.
  const former = (held.managed.length > 0 ? held.managed : held.ours).map(({ members }) => members);
  const logins = new Set<string>();
  for (const members of new Set(former)) for (const login of members) logins.add(login);
  for (const { user, login, reason } of skipped) if (login === null || reason) logins.delete(login ?? user);
  for (const login of mapped) logins.add(login);
  logins.delete(held.self);

  const kept = held.managed.find((role) => isUsable(role, setbacks));
  const name = kept?.name ?? freeName(managedRoleOf(held.prefix), (taken) => held.roles.has(taken));
  const members = [...logins].sort(byText);
  const steps = [
    ...stepsOf(kept ? [] : [`CREATE ROLE ${identifier(name)} NOLOGIN`]),
    ...changeMembers(held, name, without(kept?.members ?? [], members), without(members, kept?.members ?? [])),
  ];
  return { name, logins, steps, kept };
}
