import { byText, lineageOf } from '../../model/names';
import { type Assignment, nameOf, type State } from '../../model/state';
import { comparedTags } from '../../model/subjects';
import { tagText } from '../../model/tagging';
import { distinct } from '../../model/values';
import { columnClassesOf, columnsOfClass, namesOf } from '../resource-class';
import { type ContextNode, type ResourceClass, ResourceContext } from '../resource-context';
import { engineOf } from '../engine';
import { type Match, type Matches, partsOf } from '../match';
import type { People } from '../people';
import { anyBindingMatches, type Tagged, tagsOfBinding } from '../selector';
import { TAG_READINGS, withTagValues } from '../subjects';
import { both, minus, type UserSet } from '../user-set';
import type { FindingCollector } from './collector';
import type { InheritedTag } from './finding';

/** Objects of one schema, or columns of such leaves, that have the same tags and matches. */
interface Retagged extends Pick<Tagged, 'type'> {
  readonly own: readonly Assignment[];
  readonly parent: ContextNode;
  readonly policyGroups: Matches;
  readonly names: readonly string[];
}

const retags = (own: readonly Assignment[], above: readonly Assignment[]): boolean =>
  own.length > 0 && above.length > 0 && own.some(({ tag }) => above.some((assignment) => assignment.tag === tag));

/** Finds the restrictions that would not match an object or column, or would take in fewer people, if its own values replaced its ancestors'. */
export function traceOverrides(
  collector: FindingCollector,
  state: State,
  resourceClass: ResourceClass,
  at: number,
): void {
  const { context } = resourceClass;
  const { type, own, parent, policyGroups } = context;
  if (retags(own.tags, parent.assignments))
    trace(collector, state, at, { type, own: own.tags, parent, policyGroups, names: namesOf(resourceClass) });
  for (const columnClass of columnClassesOf(resourceClass)) {
    const { tags, policyGroups: onColumns } = columnClass;
    if (!retags(tags, context.assignments)) continue;
    const names = columnsOfClass(resourceClass, columnClass);
    trace(collector, state, at, { type: 'COLUMN', own: tags, parent: context, policyGroups: onColumns, names });
  }
}

/** The ancestors that carry these assignments. Columns each have their own leaf, and share all that is above it. */
function carriersOf(state: State, { type, parent, names }: Retagged, behind: readonly Assignment[]): InheritedTag[] {
  const carriers: InheritedTag[] = [];
  const above = lineageOf(names[0] ?? '').slice(0, type === 'COLUMN' ? undefined : -1);
  for (let node = parent; node instanceof ResourceContext; node = node.parent) {
    const name = above.pop() ?? '';
    for (const { tag: id, values } of node.own.tags.filter((assignment) => behind.includes(assignment))) {
      const tag = tagText({ tag: nameOf(state.tags, id), values: values.toSorted(byText) });
      const isLeaf = type === 'COLUMN' && node === parent;
      const objects = isLeaf ? distinct(names.flatMap((column) => lineageOf(column).slice(-1))) : [name];
      for (const object of objects) carriers.push({ object, tag });
    }
  }
  return carriers;
}

/** Whom a restriction would take in, if its `matching` entries compared with these assignments. */
function reachWith(people: People, match: Match, assignments: readonly Assignment[]): UserSet {
  const members = (side: 'subjects' | 'except'): UserSet => {
    const { matching } = withTagValues(match.policy[side], assignments, TAG_READINGS.restriction[side]);
    return people.members({ ...match[side], matching });
  };
  return minus(members('subjects'), members('except'));
}

function trace(collector: FindingCollector, state: State, at: number, of: Retagged): void {
  const { type, own, parent, policyGroups } = of;
  const above = parent.assignments;
  const objects = collector.numbered(of.names);
  const { people } = engineOf(state);
  const retagged = own.map(({ tag }) => tag).filter((tag) => above.some((assignment) => assignment.tag === tag));
  const assignments = [...own, ...above.filter(({ tag }) => !retagged.includes(tag))];
  for (const policyGroup of policyGroups.all) {
    const { policy, reading } = policyGroup;
    if (reading === 'allow') continue;
    const stillMatches = anyBindingMatches(policy, { type, assignments });
    const named = stillMatches ? comparedTags(policy) : policy.bindings.flatMap(tagsOfBinding);
    const tags = retagged.filter((tag) => named.includes(tag));
    if (stillMatches && tags.length === 0) continue;
    const details = tags.map((tag) => nameOf(state.tags, tag));
    const overridden = above.filter(({ tag }) => tags.includes(tag));
    // An expression may need the values of several ancestors at once. Then all of them are named.
    const enough = overridden.filter((one) => anyBindingMatches(policy, { type, assignments: [...assignments, one] }));
    const inherited = carriersOf(state, of, enough.length > 0 ? enough : overridden);
    for (const match of partsOf(policyGroup)) {
      const reached = both(people.reach(match), people.enabledAt(at));
      const users = stillMatches ? minus(reached, reachWith(people, match, assignments)) : reached;
      if (users || !stillMatches)
        collector.add('OVERRIDDEN_TAG', [match.policy], { users, objects, details, inherited });
    }
  }
}
