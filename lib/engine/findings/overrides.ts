import { type Assignment, nameOf, type State } from '../../model/state';
import { columnClassesOf, columnsOfClass, namesOf } from '../resource-class';
import type { ResourceClass, ResourceContext } from '../resource-context';
import { engineOf } from '../engine';
import { partsOf } from '../match';
import { anyBindingMatches, tagsOfBinding } from '../selector';
import { both } from '../user-set';
import type { FindingCollector } from './collector';

const retags = (own: readonly Assignment[], above: readonly Assignment[]): boolean =>
  own.length > 0 && above.length > 0 && own.some(({ tag }) => above.some((assignment) => assignment.tag === tag));

/** Finds the restrictions that would not match an object or column if its own values replaced its ancestors'. */
export function traceOverrides(collector: FindingCollector, state: State, resourceClass: ResourceClass): void {
  const { context } = resourceClass;
  if (retags(context.own.tags, context.parent.assignments)) trace(collector, state, context, namesOf(resourceClass));
  for (const columnClass of columnClassesOf(resourceClass)) {
    if (retags(columnClass.tags, context.assignments))
      trace(collector, state, context.column(columnClass.tags), columnsOfClass(resourceClass, columnClass));
  }
}

function trace(collector: FindingCollector, state: State, context: ResourceContext, names: readonly string[]): void {
  const { type, policyGroups } = context;
  const [own, above] = [context.own.tags, context.parent.assignments];
  const objects = collector.numbered(names);
  const { people } = engineOf(state);
  const retagged = own.map(({ tag }) => tag).filter((tag) => above.some((assignment) => assignment.tag === tag));
  const asRetagged = { type, assignments: [...own, ...above.filter(({ tag }) => !retagged.includes(tag))] };
  for (const policyGroup of policyGroups.all) {
    if (policyGroup.reading === 'allow' || anyBindingMatches(policyGroup.policy, asRetagged)) continue;
    const named = policyGroup.policy.bindings.flatMap(tagsOfBinding);
    const details = retagged.filter((tag) => named.includes(tag)).map((tag) => nameOf(state.tags, tag));
    for (const match of partsOf(policyGroup)) {
      const users = both(people.reach(match), people.enabled);
      collector.add('OVERRIDDEN_TAG', [match.policy], { users, objects, details });
    }
  }
}
