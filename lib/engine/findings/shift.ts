import { minus, NOBODY, UserList } from '../user-set';
import type { Finding } from './finding';

export interface FindingShift {
  readonly appear: readonly Finding[];
  readonly go: readonly Finding[];
}

/** What `findings` hold and `others` do not: a new cause whole, and of a known one the objects or users it adds. */
function beyond(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const known = new Map(others.map((finding) => [finding.key, finding]));
  return findings.flatMap((finding) => {
    const other = known.get(finding.key);
    if (!other) return [finding];
    const hit = new Set(other.objects);
    const objects = finding.objects.filter((object) => !hit.has(object));
    if (objects.length > 0) return [{ ...finding, objects }];
    const { set, roster } = finding.users;
    const users = minus(set, roster === other.users.roster ? other.users.set : roster.setOf(other.users.names()));
    return users === NOBODY ? [] : [{ ...finding, users: new UserList(users, roster) }];
  });
}

/** The findings that appear and go between two states, one made from the other. */
export const shiftOf = (before: readonly Finding[], after: readonly Finding[]): FindingShift => ({
  appear: beyond(after, before),
  go: beyond(before, after),
});
