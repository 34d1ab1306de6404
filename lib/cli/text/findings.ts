import { FINDING_TITLES } from '../../engine';
import { counted, listed } from '../../model/values';
import { namesIn, type FindingJson } from '../../reports';
import { indented } from './words';

/** Who and what something touches. Only the first few of each are named. */
export function reachLines(users: readonly string[], objects: readonly string[]): string[] {
  return [
    ...(users.length > 0 ? [`${counted(users.length, 'user')}: ${listed(users, 8)}`] : []),
    ...(objects.length > 0 ? [`${counted(objects.length, 'object')}: ${listed(objects, 4)}`] : []),
  ];
}

export function findingLines({ kind, severity, message, users, objects }: FindingJson): string[] {
  if (kind === 'REDUNDANT') return [`${severity} ${kind}: ${message}`];
  return [
    `${severity} ${kind}: ${FINDING_TITLES[kind]}`,
    ...indented([message, ...reachLines(namesIn(users), objects)]),
  ];
}
