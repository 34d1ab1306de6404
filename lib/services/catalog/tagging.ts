import { z } from 'zod';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { objectNotFound } from '../../model/lookup';
import { byText, normalize } from '../../model/names';
import type { DataObject } from '../../model/state';
import { type Holder, valuesOn } from '../../model/tagging';
import { ancestorsOf, findObject, fullNameOf } from '../../model/tree';
import { named } from '../refs';
import { view } from '../view';
import { assignmentsOf } from './assignments';

/** How some objects and columns stand with a tag, which a form needs in order to change no more than was asked. */
export const tagging = view(
  'members',
  z.object({ tag: z.string(), objects: z.array(z.string()).max(LIMITS.pageNames) }),
  ({ state }, asked) => {
    const tag = state.tags.byName.get(normalize(asked.tag));
    const all = asked.objects.map((name) => {
      const found = findObject(state, name);
      if (!found) throw new Refusal('missing', objectNotFound(state, name));
      return found;
    });
    const chosen = new Set(all.map(({ object, column }) => column ?? object));
    const ancestors = new Set<DataObject>();
    const holders = all.map((found): Holder & { inherits: boolean } => {
      const above = ancestorsOf(found).filter((each) => !chosen.has(each) && valuesOn(each, tag?.id));
      for (const each of above) ancestors.add(each);
      const values = valuesOn(found.column ?? found.object, tag?.id);
      return { name: fullNameOf(found), values, inherits: above.length > 0 };
    });
    return {
      tag: asked.tag,
      exists: tag !== undefined,
      allowedValues: tag?.allowedValues,
      holders,
      /** Those that have the tag, and are not among the objects themselves. */
      ancestors: Array.from(ancestors, (each): Holder => ({ name: each.fullName, values: valuesOn(each, tag?.id) })),
    };
  },
);

/** The values of a tag that are in use, the most used first. `more` counts those that are left out. */
export const tagValues = view('members', z.object({ tag: z.string() }), ({ state }, asked) => {
  const uses = new Map<string, number>();
  for (const { values } of assignmentsOf(state, named(state.tags, 'tag', asked.tag).id))
    for (const value of values) uses.set(value, (uses.get(value) ?? 0) + 1);
  const values = [...uses]
    .sort(([a, many], [b, more]) => more - many || byText(a, b))
    .slice(0, LIMITS.consolePageRows)
    .map(([value]) => value);
  return { values, more: uses.size - values.length };
});
