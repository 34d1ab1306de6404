import { Comparison, engineOf, lists, readingOf, type Task, viewsIn } from '../../../engine';
import type { State, SystemPolicy } from '../../../model/state';
import { distinct } from '../../../model/values';
import type { ObjectDiff } from '../object-diff';

const bearsOnViews = (policy: SystemPolicy): boolean =>
  readingOf(policy) === 'restriction' ||
  policy.supersedes.length > 0 ||
  (policy.type === 'system_access_control' && lists(policy, 'SELECT_VIEW'));

const datesIn = (state: State): number[] =>
  engineOf(state)
    .root.policyIndex.policies.filter(bearsOnViews)
    .flatMap(({ validFrom, validUntil }) => [validFrom ?? [], validUntil ?? []].flat());

/**
 * The old names of the views with sources that someone can newly read, now or on a later date. What opens such a view
 * may be a change to a source that lies far from it.
 */
export function* viewsOpened(diff: ObjectDiff, at: number): Task<Set<string>> {
  const { before, after } = diff;
  const opened = new Set<string>();
  if (viewsIn(before.catalogs).length === 0) return opened;
  for (const moment of distinct([at, ...datesIn(before), ...datesIn(after)]).filter((date) => date >= at)) {
    yield* new Comparison(
      { state: before, at: moment },
      { state: after, at: moment },
      (action) => action === 'SELECT_VIEW',
      (kind, _action, _users, view) => {
        const name = diff.oldName(view);
        if (kind === 'GAINED' && engineOf(before).locate(name)?.object.reads) opened.add(name);
      },
    ).run();
  }
  return opened;
}
