import { apply, assess } from '@/lib/changes';
import { finish, headlineOf, newColumnsOf, plan, risksOf } from '@/lib/engine';
import type { Change } from '@/lib/model/change';
import type { State } from '@/lib/model/state';
import { at } from './world';

const PAGE = 25;

/** From a list of changes to a plan's summary and first page, with both checks for a user who is no owner. */
export function firstPageOf(before: State, changes: readonly Change[]): object {
  const after = apply(before, changes);
  if (after === before) throw new Error('The edit changes nothing.');
  const missing = finish(assess({ before, after, at, changes })).missingFor({
    userId: before.users.byName.get('user1')?.id,
  });
  const planned = finish(plan(before, after, at));
  const risks = finish(risksOf({ state: before, at }, { state: after, at }, planned));
  const newColumns = finish(newColumnsOf({ state: before, at }, { state: after, at }));
  const page = planned.changes.slice(0, PAGE).map(({ users, objects }) => [users.names()[0], objects[0]]);
  return { missing, summary: planned.summary, headline: headlineOf(planned, risks, newColumns), page };
}
