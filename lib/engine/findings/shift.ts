import type { State } from '../../model/state';
import { isEqual } from '../../model/values';
import { Disturbance } from '../disturbance';
import type { Task } from '../support';
import { minus, NOBODY, UserList } from '../user-set';
import type { Finding } from './finding';
import { problems } from './problems';

export interface FindingShift {
  readonly appear: readonly Finding[];
  readonly go: readonly Finding[];
  /** The keys of the causes that hold afterwards, among the objects that were judged. */
  readonly holding: ReadonlySet<string>;
}

function without(names: readonly string[], others: readonly string[]): string[] {
  if (isEqual(names, others)) return [];
  const known = new Set(others);
  return names.filter((name) => !known.has(name));
}

/** What `findings` hold and `others` do not. A known cause that adds only objects, or only users, is cut down to those. */
function beyond(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const known = new Map(others.map((finding) => [finding.key, finding]));
  return findings.flatMap((finding) => {
    const other = known.get(finding.key);
    if (!other || without(finding.actions, other.actions).length > 0) return [finding];
    const objects = without(finding.objects, other.objects);
    const { set, roster } = finding.users;
    const users = minus(set, roster === other.users.roster ? other.users.set : roster.setOf(other.users.names()));
    if (users === NOBODY) return objects.length > 0 ? [{ ...finding, objects }] : [];
    return [objects.length > 0 ? finding : { ...finding, users: new UserList(users, roster) }];
  });
}

/** The difference between the findings of two states, one made from the other. */
export const shiftOf = (before: readonly Finding[], after: readonly Finding[]): FindingShift => ({
  appear: beyond(after, before),
  go: beyond(before, after),
  holding: new Set(after.map(({ key }) => key)),
});

/** The errors and warnings that appear and go. Only the objects that the change can reach are judged. */
export function* findingShift(before: State, after: State, at: number, find = problems): Task<FindingShift> {
  const disturbance = new Disturbance(before, after, at, at);
  return shiftOf(
    yield* find(before, at, disturbance.cohorts(before, after)),
    yield* find(after, at, disturbance.cohorts(after, before)),
  );
}
