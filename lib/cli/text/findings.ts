import { FINDING_TITLES, findingSentence, type Finding } from '../../engine';
import { listed } from '../../model/values';
import { counted, indented } from './words';

/** Who and what something touches. Only the first few of each are named. */
export function reachLines(users: readonly string[], objects: readonly string[]): string[] {
  return [
    ...(users.length > 0 ? [`${counted(users.length, 'user')}: ${listed(users, 8)}`] : []),
    ...(objects.length > 0 ? [`${counted(objects.length, 'object')}: ${listed(objects, 4)}`] : []),
  ];
}

export function findingLines(finding: Finding): string[] {
  const { kind, severity, users, objects } = finding;
  const sentence = findingSentence(finding);
  if (kind === 'REDUNDANT') return [`${severity} ${kind}: ${sentence}`];
  return [
    `${severity} ${kind}: ${FINDING_TITLES[kind]}`,
    ...indented([sentence, ...reachLines(users.names(), objects)]),
  ];
}

export function findingJson(finding: Finding): object {
  const { kind, severity, policies, users, objects, actions } = finding;
  const grants = finding.grants.map(({ role, fullName, privilege }) => ({ role, fullName, privilege }));
  return { kind, severity, message: findingSentence(finding), policies, grants, actions, users, objects };
}
