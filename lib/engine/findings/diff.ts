import { distinct, isEqual } from '../../model/values';
import { renamesBetween } from '../counterparts';
import { ChangeImpact } from '../change-impact';
import { alignedWith, type StateAt } from '../review/state-at';
import type { Task } from '../task';
import { minus, NOBODY, UserList } from '../user-set';
import { byIdentity, type Finding, identitiesOf, isInText } from './finding';
import { following } from './collector';
import { type ProblemFocus, problems } from './problems';

export interface FindingsDiff {
  readonly appear: readonly Finding[];
  readonly go: readonly Finding[];
  /** The identities of the causes that hold afterwards, among the objects that were evaluated. */
  readonly holding: readonly string[];
}

/**
 * A known cause that adds only objects, or only users, is cut down to those. `others` are its versions in the other
 * state: several, where sets that disagree merge or split.
 */
function additionsTo(finding: Finding, others: readonly Finding[]): Finding | undefined {
  const added = (field: 'actions' | 'objects' | 'details'): string[] => {
    if (others.some((other) => isEqual(finding[field], other[field]))) return [];
    const known = new Set<string>(others.flatMap((other) => other[field]));
    return finding[field].filter((name) => !known.has(name));
  };
  if (others.length === 0 || added(isInText(finding) ? 'details' : 'actions').length > 0) return finding;
  const objects = added('objects');
  const { userIndex } = finding.users;
  let users = finding.users.set;
  for (const { users: known } of others)
    users = minus(users, userIndex === known.userIndex ? known.set : userIndex.setOf(known.names()));
  if (users === NOBODY) return objects.length > 0 ? { ...finding, objects } : undefined;
  return objects.length > 0 ? finding : { ...finding, users: new UserList(users, userIndex) };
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
    const additions = additionsTo(finding, related);
    if (related.length > 0 && versions.includes(undefined))
      found.push({ ...(additions ?? finding), [field]: finding.policies.filter((_, at) => !versions[at]) });
    else if (additions) found.push(additions);
    yield;
  }
  return found;
}

/** The difference between the findings of two states, one made from the other. */
export function* diffFindings(before: readonly Finding[], after: readonly Finding[]): Task<FindingsDiff> {
  const holding = after.flatMap(identitiesOf);
  return { appear: yield* beyond(after, before, 'joining'), go: yield* beyond(before, after, 'leaving'), holding };
}

/** The errors and warnings that appear and go. At a single moment, only the objects that the change can affect are evaluated. */
export function* findingsDiff(earlier: StateAt, after: StateAt, find = problems): Task<FindingsDiff> {
  const before = alignedWith(after, earlier);
  const impact = ChangeImpact.between(before, after);
  const within = (side: 'before' | 'after'): ProblemFocus | undefined =>
    before.at === after.at
      ? { classes: impact.classes(side), policies: (policy) => impact.bearsOn(policy) }
      : undefined;
  const renames = renamesBetween(before.state, after.state);
  const found = yield* find(before.state, before.at, within('before'));
  const old = renames.isEmpty ? found : found.map((finding) => following(finding, renames));
  return yield* diffFindings(old, yield* find(after.state, after.at, within('after')));
}
