import type { SubjectRoute, Thing } from '../engine';
import { spelledOut } from '../model/labels';

export const thingText = ({ type, name }: Thing): string => `${spelledOut(type)} ${name}`;

/** The way from a user to a rule: `group finance`, `role analyst`. None if the rule names the user. */
export function routeSteps({ groups, role, owner, everyone }: SubjectRoute): string[] {
  const steps = groups.map((group) => `group ${group}`);
  if (role !== undefined) return [...steps, `role ${role}`];
  if (owner) return [...steps, `${owner.type} of ${thingText(owner.of)}`];
  return everyone ? [...steps, 'everyone'] : steps;
}
