import { inWords } from '../../model/values';
import type { DeadReason } from './dead';
import type { Finding, FindingKind, GrantRef } from './finding';

export const FINDING_TITLES: Readonly<Record<FindingKind, string>> = {
  CONFLICT: 'Allow meets deny',
  RESTRICTED_SOURCE: 'View reads restricted data',
  AMBIGUOUS_FILTER: 'Row filters disagree',
  AMBIGUOUS_MASK: 'Masks disagree',
  BROKEN_FILTER: 'Filter names a missing column',
  UNKNOWN_COLUMNS: 'Columns are not known',
  OVERRIDDEN_TAG: 'Re-tagging has no effect',
  NO_TRAVERSAL: 'Allowed but out of reach',
  DEAD_POLICY: 'Policy does nothing',
  REDUNDANT: 'Redundant rule',
};

const DEAD_BECAUSE: Readonly<Record<DeadReason, string>> = {
  UNBOUND: 'it is bound to no tag',
  EXPIRED: 'it has expired',
  NO_OBJECT: 'it matches no object on which it could change a decision',
  NO_USER: 'it takes in no enabled user',
};

const grantPhrase = ({ role, effect, privilege, fullName }: GrantRef): string =>
  `the grant that ${effect === 'ALLOW' ? 'allows' : 'denies'} ${privilege} on ${fullName} to role ${role}`;

/** What is wrong, and in a plan which policies join or leave a set that disagrees. */
export function findingSentence(finding: Finding): string {
  const { joining, leaving } = finding;
  if (joining) return `${causeSentence(finding)} On these objects, the change brings ${inWords(joining)} in.`;
  if (leaving)
    return `${causeSentence(finding)} On these objects, the change takes ${inWords(leaving)} out, but others still disagree.`;
  return causeSentence(finding);
}

function causeSentence({ kind, policies, grants, details }: Finding): string {
  const rules = inWords([...policies, ...grants.map(grantPhrase)]);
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
      return `${rules} filters on ${details.join(', ')}, which these objects lack, so reading is refused.`;
    case 'UNKNOWN_COLUMNS':
      return `${rules} would mask or hide columns here, but none are listed, so reading is refused.`;
    case 'OVERRIDDEN_TAG':
      return `These objects re-tag ${details.join(', ')}, but ${rules} still holds through an ancestor's value.`;
    case 'NO_TRAVERSAL':
      return `${rules} allows people who lack USE_CATALOG or USE_SCHEMA on the way there.`;
    case 'DEAD_POLICY':
      return `${rules} is enabled, but ${DEAD_BECAUSE[details[0] as DeadReason]}.`;
    case 'REDUNDANT':
      return `Removing ${rules} would change nobody's access today.`;
  }
}
