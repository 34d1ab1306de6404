/** The objects and columns that cannot be dropped without losing a restriction for good. */
import { engineOf, type ResourceContext, type Task, viewsIn } from '../../../engine';
import { editedObjects } from '../../../model/edited';
import { NONE } from '../../../model/maps';
import { columnName, lineageOf } from '../../../model/names';
import { type Column, type DataObject, nameOf } from '../../../model/state';
import { quote } from '../../../model/values';
import { hasColumns, isLeafType } from '../../../model/vocabulary';
import { DENYING_GRANT, restrictionName, restrictionsAmong, usesOn } from '../restrictions';
import { ViewRestrictions } from './reads';
import type { TrialImport } from './trial';

/** Says which restriction on one of the contexts needs a tag that is assigned in the first context. */
function whyTagged(
  { before, at }: TrialImport,
  contexts: readonly [ResourceContext, ...ResourceContext[]],
): string | undefined {
  const own = contexts[0].own.tags;
  for (const context of own.length > 0 ? contexts : NONE) {
    for (const policy of restrictionsAmong(context.policyGroups, at)) {
      const use = usesOn(policy, context).find(({ tag }) => own.some((assignment) => assignment.tag === tag));
      if (use) return `${restrictionName(policy)} matches it through the tag ${quote(nameOf(before.tags, use.tag))}`;
    }
  }
}

/** The object's own context, then those of its columns or, for a catalog or a schema, of a table that it could hold. */
function contextsOf(context: ResourceContext, { type, columns }: DataObject): [ResourceContext, ...ResourceContext[]] {
  if (isLeafType(type) && !hasColumns(type)) return [context];
  const leaf = isLeafType(type) ? context : context.child({ type: 'TABLE', tags: NONE, owners: NONE, in: NONE });
  const tagged = columns.filter(({ tags }) => tags.length > 0);
  return [context, leaf, leaf.column(), ...tagged.map(({ tags }) => leaf.column(tags))];
}

export function* holdDrops(trial: TrialImport): Task<void> {
  const { before, after, holds, isDroppingSafe } = trial;
  const engine = engineOf(before);
  const objects = new Map<string, DataObject>();
  const columns = new Map<string, Column[]>();
  for (const { old, now } of editedObjects(before.catalogs, after.catalogs)) {
    if (old && !now) objects.set(old.fullName, old);
    else if (old && now && old.columns !== now.columns) {
      const left = new Set(now.columns.map(({ name }) => name));
      const dropped = old.columns.filter(({ name }) => !left.has(name));
      if (dropped.length > 0) columns.set(old.fullName, dropped);
    }
    yield;
  }
  if (objects.size + columns.size === 0) return;

  const keep = (fullName: string, because: string | undefined): void => {
    if (because === undefined) return;
    for (const name of lineageOf(fullName))
      if (objects.has(name) && !holds.whyNotDropped(name))
        holds.keepFromDropping(name, name === fullName ? because : `${quote(fullName)} stays`);
    holds.keepFromDropping(fullName, because);
  };
  const whyColumnTagged = (context: ResourceContext, { tags }: Column): string | undefined =>
    tags.length > 0 ? whyTagged(trial, [context.column(tags)]) : undefined;

  for (const [fullName, object] of objects) {
    const denying = engine.root.policyIndex.grantsOn.get(fullName)?.find(({ effect }) => effect === 'DENY');
    keep(fullName, denying && `${DENYING_GRANT} is on it`);
    const context = isDroppingSafe ? undefined : engine.locate(fullName)?.context;
    if (!context) continue;
    keep(fullName, whyTagged(trial, contextsOf(context, object)));
    const column = object.columns.find((each) => whyColumnTagged(context, each));
    keep(fullName, column && `its column ${quote(column.name)} has a restricting tag`);
    yield;
  }
  for (const [fullName, dropped] of isDroppingSafe ? NONE : columns) {
    const context = engine.locate(fullName)?.context;
    for (const column of dropped) keep(columnName(fullName, column.name), context && whyColumnTagged(context, column));
    yield;
  }

  // A source that does not exist restricts no view.
  const shown = new ViewRestrictions(trial);
  for (const { fullName, reads = NONE } of viewsIn(after.catalogs)) {
    for (const source of reads) {
      const view = objects.has(source.object) || columns.has(source.object) ? engine.locate(fullName) : undefined;
      if (!view) continue;
      const because = `the view ${quote(fullName)} reads it, and would show what is restricted`;
      if (objects.has(source.object) && shown.through(view.object, source).length > 0) keep(source.object, because);
      for (const { name, tags } of columns.get(source.object) ?? NONE)
        if (tags.length > 0 && shown.through(view.object, source, (column) => column === name).length > 0)
          keep(columnName(source.object, name), because);
    }
    yield;
  }
}
