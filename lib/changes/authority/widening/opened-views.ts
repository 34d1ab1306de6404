import { datesAfter, Comparison, engineOf, lists, readingOf, type Task, viewsIn } from '../../../engine';
import type { SystemPolicy } from '../../../model/state';
import type { ObjectDiff } from '../object-diff';

const bearsOnViews = (policy: SystemPolicy): boolean =>
  readingOf(policy) === 'restriction' ||
  policy.supersedes.length > 0 ||
  (policy.type === 'system_access_control' && lists(policy, 'SELECT_VIEW'));

/**
 * The old names of the views with sources that someone can newly read, now or on a later date. What opens such a view
 * may be a change to a source that lies far from it.
 */
export function* viewsOpened(diff: ObjectDiff, at: number): Task<Set<string>> {
  const { before, after } = diff;
  const opened = new Set<string>();
  if (viewsIn(before.catalogs).length === 0) return opened;
  const policies = [before, after].flatMap((state) => engineOf(state).root.policyIndex.policies.filter(bearsOnViews));
  for (const moment of [at, ...datesAfter(policies, at)]) {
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
