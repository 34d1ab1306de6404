import { both, type Finding, FINDING_TITLES, findingEffect, type UserIndex, type UserSet } from '../../engine';
import { grantLabel } from '../../model/labels';
import { remember } from '../../model/maps';
import { matcher } from '../../model/names';

const rowText = (finding: Finding): string => {
  const { kind, policies, grants, details, inherited } = finding;
  return [
    FINDING_TITLES[kind],
    kind,
    findingEffect(finding),
    policies.join(' '),
    ...grants.map((grant) => `${grantLabel(grant)} ${grant.privilege}`),
    details.join(' '),
    inherited.map(({ tag }) => tag).join(' '),
  ].join(' ');
};

/** Findings share their users' numbers and often their lists of objects, so each is searched once for a word. */
function finderOf(word: string): (finding: Finding, text: string) => boolean {
  const matches = matcher(word);
  const people = new Map<UserIndex, UserSet>();
  const lists = new Map<readonly string[], boolean>();
  return ({ users: { set, userIndex }, objects }, text) =>
    matches(text) ||
    !!both(
      set,
      remember(people, userIndex, () => userIndex.setOf(userIndex.names.filter(matches))),
    ) ||
    remember(lists, objects, () => objects.some(matches));
}

/** Tells whether each word of a search is in a finding's row, or in the name of one of its people or objects. */
export function findingMatcher(q: string): (finding: Finding) => boolean {
  const finders = q.split(/\s+/).filter(Boolean).map(finderOf);
  if (finders.length === 0) return () => true;
  return (finding) => {
    const text = rowText(finding);
    return finders.every((finds) => finds(finding, text));
  };
}
