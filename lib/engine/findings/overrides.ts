import { type Assignment, nameOf, type State } from '../../model/state';
import type { ObjectType } from '../../model/vocabulary';
import { columnClassesOf, columnsOfClass, namesOf } from '../resource-class';
import type { ResourceClass } from '../resource-context';
import { engineOf } from '../engine';
import { type Matches, partsOf } from '../match';
import { anyBindingMatches, tagsOfBinding } from '../selector';
import { both } from '../user-set';
import type { FindingCollector } from './collector';

interface Child {
  readonly type: ObjectType;
  readonly own: readonly Assignment[];
  readonly above: readonly Assignment[];
  readonly policyGroups: Matches;
  readonly names: readonly string[];
}

const retags = (own: readonly Assignment[], above: readonly Assignment[]): boolean =>
  own.length > 0 && above.length > 0 && own.some(({ tag }) => above.some((assignment) => assignment.tag === tag));

/** Finds the restrictions that would not match an object or column if its own values replaced its ancestors'. */
export function traceOverrides(collector: FindingCollector, state: State, resourceClass: ResourceClass): void {
  const { type, own, parent, assignments, policyGroups } = resourceClass.context;
  if (retags(own.tags, parent.assignments)) {
    trace(collector, state, {
      type,
      own: own.tags,
      above: parent.assignments,
      policyGroups,
      names: namesOf(resourceClass),
    });
  }
  for (const columnClass of columnClassesOf(resourceClass)) {
    if (!retags(columnClass.tags, assignments)) continue;
    const { tags, policyGroups } = columnClass;
    const names = columnsOfClass(resourceClass, columnClass);
    trace(collector, state, { type: 'COLUMN', own: tags, above: assignments, policyGroups, names });
  }
}

function trace(collector: FindingCollector, state: State, { type, own, above, policyGroups, names }: Child): void {
  const objects = collector.numbered(names);
  const { people } = engineOf(state);
  const retagged = own.map(({ tag }) => tag).filter((tag) => above.some((assignment) => assignment.tag === tag));
  const asRetagged = { type, assignments: [...own, ...above.filter(({ tag }) => !retagged.includes(tag))] };
  for (const policyGroup of policyGroups.all) {
    if (policyGroup.reading === 'allow' || anyBindingMatches(policyGroup.policy, asRetagged)) continue;
    const named = policyGroup.policy.bindings.flatMap(tagsOfBinding);
    const details = retagged.filter((tag) => named.includes(tag)).map((tag) => nameOf(state.tags, tag));
    for (const match of partsOf(policyGroup)) {
      collector.add('OVERRIDDEN_TAG', [match.policy], {
        users: both(people.reach(match), people.enabled),
        objects,
        details,
      });
    }
  }
}
