/** Which tags and policies an object has, whatever the date and whoever asks. */
import type { Assignment, Policy, State } from '../model/state';
import type { Found } from '../model/tree';
import { engineOf, type Target } from './engine';
import { bindingMatches } from './selector';
import { Site } from './site';
import type { Task } from './task';

export const siteOf = ({ site, column }: Target): Site => (column ? site.column(column.tags) : site);

/** The nearest assignment of each tag on the chain. */
export const effectiveTags = ({ assignments }: Site): Assignment[] => [
  ...new Map(assignments.toReversed().map((assignment) => [assignment.tag, assignment])).values(),
];

/** A custom policy has no scope, and sees tags as an allow does. */
export function policyMatches(policy: Policy, site: Site): boolean {
  if (policy.type !== 'custom') return site.matches.all.some((match) => match.policy === policy);
  return policy.enabled && policy.bindings.some((binding) => bindingMatches(binding, site, 'allow'));
}

/** Whether a policy that matches a site starts there: it is bound to a tag of the site's own, or misses the parent. */
export function startsAt(policy: Policy, site: Site): boolean {
  const isBoundHere = policy.bindings.some((binding) => site.own.tags.some(({ tag }) => tag === binding.tag));
  return isBoundHere || !(site.parent instanceof Site && policyMatches(policy, site.parent));
}

/** The objects and columns at which a policy starts to match. */
export function* startsOf(state: State, policy: Policy): Task<Omit<Found, 'path'>[]> {
  const found: Omit<Found, 'path'>[] = [];
  const isStart = (site: Site): boolean => policyMatches(policy, site) && startsAt(policy, site);
  for (const { site, objects } of engineOf(state).cohorts()) {
    const [here, atBareColumns] = [isStart(site), isStart(site.column())];
    for (const object of objects) {
      if (here) found.push({ object });
      for (const column of object.columns) {
        if (column.tags.length > 0 ? isStart(site.column(column.tags)) : atBareColumns) found.push({ object, column });
      }
    }
    yield;
  }
  return found;
}
