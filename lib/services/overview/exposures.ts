/** The sensitive columns that somebody reads in clear. A row filter does not change that they do. */
import { z } from 'zod';
import { overseesIn } from '../../changes/visibility';
import {
  type ColumnClass,
  columnClassesOf,
  either,
  engineOf,
  NOBODY,
  ObjectEvaluator,
  sizeOf,
  sortInSteps,
  type Task,
  type UserSet,
} from '../../engine';
import { byText, columnName } from '../../model/names';
import { type Assignment, type Column, type DataObject, type State } from '../../model/state';
import { PII } from '../../model/tag-patterns';
import { sharedByVisibility } from '../cache';
import { byTagName, tagWords } from '../catalog/objects';
import { filtered, listParams, mapPage } from '../paging';
import { view } from '../view';

/**
 * Visits each sensitive column that anyone reads in clear. A column is sensitive when one of its own tags is `pii` or
 * has a mask bound to it, or when its own tags bring it under a mask or a deny.
 */
export function* visitExposures(
  state: State,
  now: number,
  visit: (leaf: DataObject, column: Column, readers: UserSet) => void,
  isWanted: (leaf: string) => boolean = () => true,
): Task<void> {
  const engine = engineOf(state);
  const masks = engine.root.policyIndex.policies.filter(({ type }) => type === 'system_column_mask');
  const sensitiveTags = new Set(masks.flatMap(({ bindings }) => bindings.map(({ tag }) => tag)));
  const pii = state.tags.byName.get(PII);
  if (pii) sensitiveTags.add(pii.id);
  const evaluator = new ObjectEvaluator(engine, engine.people, now);
  for (const resourceClass of engine.classes()) {
    const { context, objects } = resourceClass;
    const isSensitive = ({ tags, policyGroups }: ColumnClass): boolean =>
      tags.length > 0 &&
      (policyGroups.all.length > context.columnClass().policyGroups.all.length ||
        tags.some(({ tag }) => sensitiveTags.has(tag)));
    for (const object of columnClassesOf(resourceClass).some(isSensitive) ? objects : []) {
      for (const column of isWanted(object.fullName) ? object.columns : []) {
        if (column.tags.length === 0 || !isSensitive(context.columnClass(column.tags))) continue;
        const readers = evaluator.read(context, object).inClear(column);
        if (readers) visit(object, column, readers);
      }
      yield;
    }
    yield;
  }
}

interface Exposure {
  readonly name: string;
  readonly tags: readonly Assignment[];
  readonly people: number;
}

/** The columns that the caller oversees, the most widely read first, and how many people read any of them. */
export const exposuresOf = sharedByVisibility(function* (rights, state, now) {
  const found: Exposure[] = [];
  let anyone = NOBODY;
  const visit = (leaf: DataObject, { name, tags }: Column, readers: UserSet): void => {
    found.push({ name: columnName(leaf.fullName, name), tags, people: sizeOf(readers) });
    anyone = either(anyone, readers);
  };
  yield* visitExposures(state, now, visit, overseesIn(rights, state));
  const columns = yield* sortInSteps(found, (a, b) => b.people - a.people || byText(a.name, b.name));
  return { columns, people: sizeOf(anyone) };
});

export const exposures = view('managers', z.object(listParams), async ({ rights, state, now }, asked) => {
  const textOf = ({ name, tags }: Exposure): string => `${name} ${tagWords(byTagName(state, tags))}`;
  const { columns } = await exposuresOf(rights, state, now);
  return mapPage(filtered(columns, textOf, asked, 10), (column) => ({
    ...column,
    tags: byTagName(state, column.tags),
  }));
});
