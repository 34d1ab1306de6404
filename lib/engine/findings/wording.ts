import { privilegeLabel } from '../../model/labels';
import { counted, countedPeople, inWords, quote } from '../../model/values';
import type { DeadReason } from './dead';
import type { Finding, FindingKind, GrantRef } from './finding';

export const FINDING_TITLES: Readonly<Record<FindingKind, string>> = {
  CONFLICT: 'Allow meets deny',
  RESTRICTED_SOURCE: 'View reads restricted data',
  AMBIGUOUS_FILTER: 'Row filters disagree',
  AMBIGUOUS_MASK: 'Masks disagree',
  BROKEN_FILTER: 'Filter cannot find its column',
  UNKNOWN_COLUMNS: 'Columns are not known',
  TYPE_MISMATCH: 'SQL does not fit the column’s type',
  UNKNOWN_ATTRIBUTE: 'Nobody has this attribute',
  SUSPECT_SQL: 'SQL may not do what was meant',
  OVERRIDDEN_TAG: 'Re-tagging has no effect',
  NO_TRAVERSAL: 'Allowed, but cannot enter',
  DEAD_POLICY: 'Policy does nothing',
  REDUNDANT: 'Redundant rule',
};

/** What to do about each kind of finding. */
export const FINDING_ADVICE: Readonly<Record<FindingKind, string>> = {
  CONFLICT: 'Decide which of the two should win, or take off the tag that is wrong.',
  RESTRICTED_SOURCE:
    'Give the views the same tags as what they read. If a view no longer reads it, correct that in the Catalog.',
  AMBIGUOUS_FILTER:
    'Say how the filters combine: both apply, as a region and a privacy rule do, or they add up, as two regions do.',
  AMBIGUOUS_MASK: 'Choose the one mask that these people should have.',
  BROKEN_FILTER: 'Correct the filter, or the columns and their tags in the Catalog. Both keep the rows filtered.',
  UNKNOWN_COLUMNS:
    'List the columns in the Catalog, or import them. Then they can be masked or hidden, and people can read again.',
  TYPE_MISMATCH: 'Correct the SQL, with a cast if need be. If the Catalog has the wrong type, correct that.',
  UNKNOWN_ATTRIBUTE: 'Correct the name in the policy, or give the attribute to users or groups under People.',
  SUSPECT_SQL: 'Correct the SQL. Until then it runs exactly as it is written.',
  OVERRIDDEN_TAG:
    'If the restriction is right, remove the misleading value. To lift it, move the ancestor’s tag down to only what needs it.',
  NO_TRAVERSAL: 'If these people should have access, let them enter. If not, take them out of the policy.',
  DEAD_POLICY: 'If it is still wanted, edit it. If not, disable or delete it.',
  REDUNDANT: 'Keep it if it is meant for people or objects that come later. Otherwise remove it.',
};

/** What happens to the people of a finding. Empty if it touches no object. */
export function findingEffect({ kind, users, objects }: Finding): string {
  if (objects.length === 0) return '';
  const who = countedPeople(users.size);
  if (kind === 'AMBIGUOUS_MASK') return `${counted(objects.length, 'column')} hidden from ${who}`;
  if (kind === 'TYPE_MISMATCH') return `Does not fit ${counted(objects.length, 'object')}`;
  const what = counted(objects.length, kind === 'RESTRICTED_SOURCE' ? 'view' : 'object');
  return `${who} ${kind === 'OVERRIDDEN_TAG' ? 'still restricted' : 'refused'} on ${what}`;
}

const DEAD_BECAUSE: Readonly<Record<DeadReason, string>> = {
  UNBOUND: 'it is bound to no tag',
  EXPIRED: 'it has expired',
  NO_OBJECT: 'it applies to no object on which it could change a decision',
  NO_USER: 'it applies to nobody who is enabled',
};

const grantPhrase = ({ role, effect, privilege, fullName }: GrantRef): string =>
  `the grant that ${effect === 'ALLOW' ? 'allows' : 'forbids'} role ${role} to ${privilegeLabel(privilege)} on ${fullName}`;

/** What is wrong, and in a plan which policies join or leave a set that disagrees. */
export function findingSentence(finding: Finding): string {
  const { joining, leaving } = finding;
  if (joining) return `${causeSentence(finding)} On these objects, the change brings ${inWords(joining)} in.`;
  if (leaving)
    return `${causeSentence(finding)} On these objects, the change takes ${inWords(leaving)} out, but others still disagree.`;
  return causeSentence(finding);
}

const MOST_NOTES = 4;

function causeSentence({ kind, policies, grants, details, notes, inherited }: Finding): string {
  const rules = inWords([...policies, ...grants.map(grantPhrase)]);
  const more = notes.length > MOST_NOTES ? [`There are ${notes.length - MOST_NOTES} more like these.`] : [];
  const noted = (sentence: string): string => [sentence, ...notes.slice(0, MOST_NOTES), ...more].join(' ');
  switch (kind) {
    case 'CONFLICT':
      return `${rules} contradict each other, so access is refused.`;
    case 'RESTRICTED_SOURCE':
      return `These views would show what ${rules} keeps from these people, so reading them is refused.`;
    case 'AMBIGUOUS_FILTER':
      return `${rules} give the same people different row filters, so they cannot read at all.`;
    case 'AMBIGUOUS_MASK':
      return `${rules} give the same people different masks, so the column is hidden.`;
    case 'BROKEN_FILTER':
      return noted(
        details.length > 0
          ? `${rules} filters on ${details.join(', ')}, which these objects lack, so reading is refused.`
          : `${rules} cannot tell which column to filter on, so reading is refused.`,
      );
    case 'TYPE_MISMATCH':
      return noted(`The SQL of ${rules} does not fit the types of these objects’ columns, so an engine cannot run it.`);
    case 'UNKNOWN_ATTRIBUTE':
      return noted(
        `${rules} names the ${details.length > 1 ? 'attributes' : 'attribute'} ${inWords(details.map(quote))}, which nobody has.`,
      );
    case 'SUSPECT_SQL':
      return `In ${rules}: ${details.join(' ')}`;
    case 'UNKNOWN_COLUMNS':
      return `${rules} would mask or hide columns here, but none are listed, so reading is refused.`;
    case 'OVERRIDDEN_TAG':
      return `These objects have their own value of ${inWords(details)}, but ${rules} still applies to them, because of ${inWords(inherited.map(({ object, tag }) => `${tag} on ${object}`))}.`;
    case 'NO_TRAVERSAL':
      return `${rules} allows people who have no permission to enter the catalog and schema, so they are refused all the same.`;
    case 'DEAD_POLICY':
      return `${rules} is enabled, but ${DEAD_BECAUSE[details[0] as DeadReason]}.`;
    case 'REDUNDANT':
      return `Removing ${rules} would change nobody's access today.`;
  }
}
