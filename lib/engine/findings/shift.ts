import { distinct, isEqual } from '../../model/values';
import { renamesBetween } from '../counterparts';
import { Disturbance } from '../disturbance';
import { alignedWith, type Side } from '../review/side';
import type { Task } from '../task';
import { minus, NOBODY, UserList } from '../user-set';
import { byIdentity, type Finding, identitiesOf } from './finding';
import { following } from './ledger';
import { type ProblemFocus, problems } from './problems';

export interface FindingShift {
  readonly appear: readonly Finding[];
  readonly go: readonly Finding[];
  /** The identities of the causes that hold afterwards, among the objects that were judged. */
  readonly holding: readonly string[];
}

function without(names: readonly string[], others: readonly (readonly string[])[]): string[] {
  if (others.some((other) => isEqual(names, other))) return [];
  const known = new Set(others.flat());
  return names.filter((name) => !known.has(name));
}

/**
 * A known cause that adds only objects, or only users, is cut down to those. `others` are its versions in the other
 * state: several, where sets that disagree merge or split.
 */
function newsIn(finding: Finding, others: readonly Finding[]): Finding | undefined {
  const added = (field: 'actions' | 'objects'): string[] =>
    without(
      finding[field],
      others.map((other) => other[field]),
    );
  if (others.length === 0 || added('actions').length > 0) return finding;
  const objects = added('objects');
  const { roster } = finding.users;
  let users = finding.users.set;
  for (const { users: known } of others)
    users = minus(users, roster === known.roster ? known.set : roster.setOf(known.names()));
  if (users === NOBODY) return objects.length > 0 ? { ...finding, objects } : undefined;
  return objects.length > 0 ? finding : { ...finding, users: new UserList(users, roster) };
}

/** What `findings` hold and `others` do not. Policies that only one version of a set has are listed under `field`. */
function* beyond(
  findings: readonly Finding[],
  others: readonly Finding[],
  field: 'joining' | 'leaving',
): Task<Finding[]> {
  const known = byIdentity(others);
  const found: Finding[] = [];
  for (const finding of findings) {
    const versions = identitiesOf(finding).map((identity) => known.get(identity));
    const related = distinct(versions.filter((version) => version !== undefined));
    const news = newsIn(finding, related);
    if (related.length > 0 && versions.includes(undefined))
      found.push({ ...(news ?? finding), [field]: finding.policies.filter((_, at) => !versions[at]) });
    else if (news) found.push(news);
    yield;
  }
  return found;
}

/** The difference between the findings of two states, one made from the other. */
export function* shiftOf(before: readonly Finding[], after: readonly Finding[]): Task<FindingShift> {
  const holding = after.flatMap(identitiesOf);
  return { appear: yield* beyond(after, before, 'joining'), go: yield* beyond(before, after, 'leaving'), holding };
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
