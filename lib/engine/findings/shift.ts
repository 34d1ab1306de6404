import { isEqual } from '../../model/values';
import { renamesBetween } from '../counterparts';
import { Disturbance } from '../disturbance';
import { alignedWith, type Side } from '../review/side';
import type { Task } from '../task';
import { minus, NOBODY, UserList } from '../user-set';
import type { Finding } from './finding';
import { following } from './ledger';
import { type ProblemFocus, problems } from './problems';

export interface FindingShift {
  readonly appear: readonly Finding[];
  readonly go: readonly Finding[];
  /** The keys of the causes that hold afterwards, among the objects that were judged. */
  readonly holding: readonly string[];
}

function without(names: readonly string[], others: readonly string[]): string[] {
  if (isEqual(names, others)) return [];
  const known = new Set(others);
  return names.filter((name) => !known.has(name));
}

/** A known cause that adds only objects, or only users, is cut down to those. */
function newsIn(finding: Finding, other: Finding | undefined): Finding | undefined {
  if (!other || without(finding.actions, other.actions).length > 0) return finding;
  const objects = without(finding.objects, other.objects);
  const { set, roster } = finding.users;
  const users = minus(set, roster === other.users.roster ? other.users.set : roster.setOf(other.users.names()));
  if (users === NOBODY) return objects.length > 0 ? { ...finding, objects } : undefined;
  return objects.length > 0 ? finding : { ...finding, users: new UserList(users, roster) };
}

/** What `findings` hold and `others` do not. */
function* beyond(findings: readonly Finding[], others: readonly Finding[]): Task<Finding[]> {
  const known = new Map(others.map((finding) => [finding.key, finding]));
  const found: Finding[] = [];
  for (const finding of findings) {
    const news = newsIn(finding, known.get(finding.key));
    if (news) found.push(news);
    yield;
  }
  return found;
}

/** The difference between the findings of two states, one made from the other. */
export function* shiftOf(before: readonly Finding[], after: readonly Finding[]): Task<FindingShift> {
  const holding = after.map(({ key }) => key);
  return { appear: yield* beyond(after, before), go: yield* beyond(before, after), holding };
}

/** The errors and warnings that appear and go. At one moment, only the objects that the change can reach are judged. */
export function* findingShift(earlier: Side, after: Side, find = problems): Task<FindingShift> {
  const before = alignedWith(after, earlier);
  const disturbance = new Disturbance(before.state, after.state, before.at, after.at);
  const within = (side: 'before' | 'after'): ProblemFocus | undefined =>
    before.at === after.at
      ? { cohorts: disturbance.cohorts(side), policies: (policy) => disturbance.bearsOn(policy) }
      : undefined;
  const renames = renamesBetween(before.state, after.state);
  const found = yield* find(before.state, before.at, within('before'));
  const old = renames.isEmpty ? found : found.map((finding) => following(finding, renames));
  return yield* shiftOf(old, yield* find(after.state, after.at, within('after')));
}
