/** Which tags and policies an object has, whatever the date and whoever asks. */
import type { Assignment, Policy, State } from '../model/state';
import type { Found } from '../model/tree';
import { engineOf, type Resource } from './engine';
import { bindingMatches } from './selector';
import { ResourceContext } from './resource-context';
import type { Task } from './task';

export const contextOf = ({ context, column }: Resource): ResourceContext =>
  column ? context.column(column.tags) : context;

/** The nearest assignment of each tag on the chain. */
export const effectiveTags = ({ assignments }: ResourceContext): Assignment[] => [
  ...new Map(assignments.toReversed().map((assignment) => [assignment.tag, assignment])).values(),
];

/** A custom policy has no scope, and sees tags as an allow does. */
export function policyMatches(policy: Policy, context: ResourceContext): boolean {
  if (policy.type !== 'custom') return context.matches.all.some((match) => match.policy === policy);
  return policy.enabled && policy.bindings.some((binding) => bindingMatches(binding, context, 'allow'));
}

/** Whether a matching policy starts at this context: it is bound to one of its own tags, or does not match the parent. */
export function startsAt(policy: Policy, context: ResourceContext): boolean {
  const isBoundHere = policy.bindings.some((binding) => context.own.tags.some(({ tag }) => tag === binding.tag));
  return isBoundHere || !(context.parent instanceof ResourceContext && policyMatches(policy, context.parent));
}

/** The objects and columns at which a policy starts to match. */
export function* startsOf(state: State, policy: Policy): Task<Omit<Found, 'path'>[]> {
  const found: Omit<Found, 'path'>[] = [];
  const isStart = (context: ResourceContext): boolean => policyMatches(policy, context) && startsAt(policy, context);
  for (const { context, objects } of engineOf(state).classes()) {
    const [here, atBareColumns] = [isStart(context), isStart(context.column())];
    for (const object of objects) {
      if (here) found.push({ object });
      for (const column of object.columns) {
        if (column.tags.length > 0 ? isStart(context.column(column.tags)) : atBareColumns)
          found.push({ object, column });
      }
    }
    yield;
  }
  return found;
}
