import { bindingMatches, columnOf, type Engine, type SourceRestriction, type Tagged, tagUses } from '../../../engine';
import { NONE } from '../../../model/maps';
import { type Assignment, SYSTEM_ALL } from '../../../model/state';
import { distinct } from '../../../model/values';

/** The tags by which a restriction matches a source or its column, with the values that it names, or else the nearest. */
export function matchingTags(engine: Engine, { policy, source, column, isOnColumn }: SourceRestriction): Assignment[] {
  const leaf = engine.locate(source.fullName)?.context;
  if (!leaf) return [];
  const own = source.columns.find(({ name }) => name === column)?.tags ?? NONE;
  const context: Tagged = isOnColumn ? columnOf(leaf, own) : leaf;
  const uses = policy.bindings.filter((binding) => bindingMatches(binding, context, 'restriction')).flatMap(tagUses);
  return distinct(uses.map(({ tag }) => tag)).flatMap((tag) => {
    const held = context.assignments.filter((assignment) => assignment.tag === tag);
    const isNamed = (value: string): boolean => uses.some((use) => use.tag === tag && use.value === value);
    const named = distinct(held.flatMap(({ values }) => values)).filter(isNamed);
    return tag === SYSTEM_ALL.id || !held[0] ? [] : { tag, values: named.length > 0 ? named : held[0].values };
  });
}

/** The assignments that a view or column must get, given its own and those above it, so that it has all of `wanted`. */
export function assignmentsFor(
  wanted: readonly Assignment[],
  own: readonly Assignment[],
  above: readonly Assignment[],
): Assignment[] {
  return distinct(wanted.map(({ tag }) => tag)).flatMap((tag) => {
    const valuesIn = (list: readonly Assignment[]): string[] =>
      list.flatMap((assignment) => (assignment.tag === tag ? assignment.values : []));
    const chain = [...own, ...above];
    const isHeld =
      chain.some((each) => each.tag === tag) && valuesIn(wanted).every((value) => valuesIn(chain).includes(value));
    return isHeld ? [] : { tag, values: distinct([...valuesIn(own), ...valuesIn(wanted)]) };
  });
}
