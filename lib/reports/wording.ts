import type { AttributeValues, MetCondition, SubjectRoute, Thing, ValueOrigin } from '../engine';
import { spelledOut } from '../model/labels';
import { allInWords, counted, listed } from '../model/values';

export const thingText = ({ type, name }: Thing): string => `${spelledOut(type)} ${name}`;

/** `own`, or the way to the group that has the values. */
const originText = ({ groups }: ValueOrigin): string =>
  groups.length === 0 ? 'own' : `from ${groups.map((group) => `group ${group}`).join(' in ')}`;

const NAMED_ORIGINS = 5;

/** `region eu, us (own), apac (from group sales)`. Long lists end with a count of the rest. */
export function valuesText({ attribute, origins }: AttributeValues): string {
  if (origins.length === 0) return `no ${attribute}`;
  const named = origins.slice(0, NAMED_ORIGINS).map((origin) => `${listed(origin.values)} (${originText(origin)})`);
  const rest = origins.slice(NAMED_ORIGINS);
  const count = rest.reduce((sum, { values }) => sum + values.length, 0);
  if (count > 0) named.push(`and ${count} more from ${counted(rest.length, 'other group')}`);
  return `${attribute} ${named.join(', ')}`;
}

function conditionText(condition: MetCondition): string {
  const tags = (condition.comparedWith ?? []).map(
    ({ tag, from }) => `tag ${tag}${from ? ` on ${thingText(from)}` : ''}`,
  );
  return `attribute ${valuesText(condition)}${tags.length > 0 ? `, as in ${allInWords(tags)}` : ''}`;
}

/** The way from a user to a rule: `group finance`, `role analyst`. None if the rule names the user. */
export function routeSteps({ groups, role, owner, everyone, alsoIn, conditions = [] }: SubjectRoute): string[] {
  const steps = groups.map((group) => `group ${group}`);
  if (role !== undefined) steps.push(`role ${role}`);
  if (owner) steps.push(`${owner.type} of ${thingText(owner.of)}`);
  if (everyone) steps.push('everyone');
  // The parts of a `matching` entry hold side by side, so they make one step.
  const also = [
    ...(alsoIn ? [alsoIn.map((group) => `group ${group}`).join(' in ')] : []),
    ...conditions.map(conditionText),
  ];
  return also.length === 0 ? steps : [...steps.slice(0, -1), [...steps.slice(-1), ...also].join(' and ')];
}
