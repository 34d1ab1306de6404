/** A `reviewed` pair clears its restriction whenever that comes to apply, so making one counts whatever it clears today. */
import { inScope } from '../../../engine';
import { isWithin } from '../../../model/names';
import { isIdKey } from '../../../model/origins';
import { columnVersions, type Renames } from '../../../model/renames';
import type { DataObject, Reviewed, ViewSource } from '../../../model/state';
import { quote } from '../../../model/values';
import type { ObjectDiff } from '../object-diff';
import { type Demands, nearestIn } from '../demand';
import { differ } from '../differences';

/** The sources of which a view reads more than it did. */
function widerSources(old: DataObject, now: DataObject, renames: Renames): ViewSource[] {
  const read = new Map(old.reads?.map((source) => [renames.follow(source.object), source]));
  return (now.reads ?? []).filter(({ object, columns }) => {
    const was = read.get(object);
    if (!was?.columns) return !was;
    const names = new Set(was.columns.map((name) => renames.columnsOf(was.object).get(name) ?? name));
    return !columns?.every((name) => names.has(name));
  });
}

/**
 * Whether the write changes a hash by which an import recognises a new definition. A file's hash is among the ids that
 * it gives.
 */
function isRecordedAnew(old: DataObject, now: DataObject): boolean {
  if (old.definitionHash !== undefined && old.definitionHash !== now.definitionHash) return true;
  return (old.origins ?? []).some(({ source, gives }) => {
    const given = now.origins?.find((origin) => origin.source === source)?.gives ?? [];
    return gives.some(isIdKey) && differ(gives.filter(isIdKey), given.filter(isIdKey));
  });
}

/** The pairs that are new, and those that are kept for another view than the one that was reviewed. */
function pairsMade(old: DataObject | undefined, now: DataObject, renames: Renames): readonly Reviewed[] {
  if (!now.reviewed || !old?.reviewed) return now.reviewed ?? [];
  // Otherwise whoever changes a view could store its new hash, and no import would take the pairs away.
  if (isRecordedAnew(old, now)) return now.reviewed;
  // A review may rest on the masks of the view's columns, and a new column has none.
  if (old.columns.length > 0 && columnVersions(old.columns, now.columns).some((column) => !column.old))
    return now.reviewed;
  const known = old.reviewed.map(({ policy, source }) => ({ policy, source: renames.follow(source) }));
  const wider = widerSources(old, now, renames);
  return now.reviewed.filter(
    ({ policy, source }) =>
      !known.some((pair) => pair.policy === policy && isWithin(source, pair.source)) ||
      wider.some(({ object }) => isWithin(source, object)),
  );
}

export function reviewsMade(diff: ObjectDiff, demands: Demands): void {
  const { before, after, differing, renames } = diff;
  for (const { old, now } of differing) {
    for (const { policy: id, source } of now ? pairsMade(old, now, renames) : []) {
      const policy = before.policies.byId.get(id) ?? after.policies.byId.get(id);
      if (!policy) continue;
      const scope = policy.type === 'custom' ? undefined : policy.scope;
      const toDo = `mark the view ${quote(now?.fullName)} as reviewed for ${quote(policy.name)}`;
      demands.add('MANAGE_GRANTS', nearestIn(before, scope), toDo);
      // Someone else may widen the scope later, and the pair would then count on a source that was never within it.
      if (!inScope(scope && diff.newName(scope), source)) demands.add('MANAGE_GRANTS', nearestIn(before, source), toDo);
    }
  }
}
