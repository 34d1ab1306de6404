import type { SubjectRoute, Thing } from '../engine';
import type { Mask } from '../model/vocabulary';

export const maskText = (mask: Mask): string => (typeof mask === 'string' ? mask : mask.expression);

export const thingText = ({ type, name }: Thing): string => `${type.toLowerCase().replace('_', ' ')} ${name}`;

/** The way from a user to a rule: `group finance`, `role analyst`. None if the rule names the user. */
export function routeSteps({ groups, role, owner, everyone }: SubjectRoute): string[] {
  const steps = groups.map((group) => `group ${group}`);
  if (role !== undefined) return [...steps, `role ${role}`];
  if (owner) return [...steps, `${owner.type} of ${thingText(owner.of)}`];
  return everyone ? [...steps, 'everyone'] : steps;
}
