import { isSelf } from '../../changes/visibility';
import { engineOf, type Focus, type Task } from '../../engine';
import { remember } from '../../model/maps';
import { isWithin, normalize } from '../../model/names';
import type { AffectedUser, Discrepancy } from '../../model/targets';
import { findObject, fullNameOf } from '../../model/tree';
import { isLeafType } from '../../model/vocabulary';
import { visibleReaders } from '../access/review';
import type { Context } from '../view';
import { allDiscrepancies } from './discrepancies';

/** Tells whether a table or catalog may hold something in focus. One that the catalog lacks has no known tags, and counts. */
function* objectTest(context: Context, focus: Focus): Task<(object: string) => boolean> {
  const { state, now } = context;
  const leaves = visibleReaders(context, now, focus);
  const found = focus.scope === undefined ? undefined : findObject(state, focus.scope);
  const scope = found && fullNameOf(found);
  const untagged = new Set<string>();
  for (const { object, tagged } of focus.tag === undefined ? [] : leaves) {
    if (isLeafType(object.type) && tagged.length === 0 && object.columns.length > 0) untagged.add(object.fullName);
    yield;
  }
  return (object) =>
    !untagged.has(object) && (scope === undefined || isWithin(object, scope) || isWithin(scope, object));
}

/** The users in focus, or nothing if that is everyone. */
function usersIn({ state }: Context, { user, group }: Focus): ReadonlySet<string> | undefined {
  const { people } = engineOf(state);
  const found = group === undefined ? undefined : state.groups.byName.get(normalize(group));
  const members = found && people.list(people.inGroup(found.id)).names();
  if (user === undefined) return members && new Set(members);
  return new Set(members?.includes(normalize(user)) === false ? [] : [normalize(user)]);
}

function* cutDown(context: Context, all: readonly Discrepancy[], focus: Focus): Task<Discrepancy[]> {
  const { rights, state } = context;
  const [isInFocus, users] = [yield* objectTest(context, focus), usersIn(context, focus)];
  // Thousands of tables share a few lists of people.
  const [overseen, own] = [
    new Map<readonly AffectedUser[], AffectedUser[]>(),
    new Map<readonly AffectedUser[], AffectedUser[]>(),
  ];
  const kept: Discrepancy[] = [];
  for (const one of all) {
    yield;
    if (!isInFocus(one.object)) continue;
    // What is known of a whole catalog is known of each table in it.
    const place = state.catalogs.has(one.object) && focus.scope !== undefined ? focus.scope : one.object;
    const oversees = rights.oversees(place);
    const everyone = one.who?.();
    if (!everyone) {
      if (oversees || (one.kind === 'unconfirmed' && rights.overseesAny)) kept.push(one);
      continue;
    }
    const isShown = ({ user }: AffectedUser): boolean =>
      user === undefined ? oversees && !users : users?.has(user) !== false && (oversees || isSelf(rights, user, state));
    const who = remember(oversees ? overseen : own, everyone, () => everyone.filter(isShown));
    if (who.length > 0) kept.push({ ...one, who: () => who });
  }
  return kept.sort((a, b) => Number(b.givesMore) - Number(a.givesMore));
}

/** For the people and objects in focus, as far as the caller may see their access. Those that give more come first. */
export async function visibleDiscrepancies(context: Context, focus: Focus): Promise<Discrepancy[]> {
  const all = await allDiscrepancies(context.requester);
  return all.length === 0 ? [] : context.run(cutDown({ ...context, state: context.live }, all, focus));
}
