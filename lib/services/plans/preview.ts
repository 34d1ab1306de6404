import { z } from 'zod';
import { recognisedFirst } from '../../changes/suggestions';
import { visibleBroken, visiblePlan, visibleFindingsDiff, visibleUsers } from '../../changes/visibility';
import {
  actionOn,
  brokenSentence,
  differencesOf,
  engineOf,
  laterMoments,
  type NewColumn,
  newColumnsOf,
  NOBODY,
  type PlanEntry,
  requireObject,
} from '../../engine';
import type { Change } from '../../model/change';
import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { isEqual } from '../../model/values';
import { effectsOf, type Names, namesIn, objectsIn, objectsOf, totalsOf, usersOf } from './effects';
import { shiftRows } from '../findings/views';
import { listParams, mapPage, pageNumber, paged, searched } from '../paging';
import { type Ref, refByName } from '../refs';
import { newColumnRows } from './new-columns';
import type { ComparedStates } from './source';
import { type Context, view } from '../view';

/** The write path parses them, so that its faults carry the same paths as those of a real write. */
export const changes = z.array(z.custom<Change>());

const ROWS = 6;

/** A form asks several views about the same changes. They get one state, so that what the engine works out is shared. */
const lastPreviewed = new WeakMap<State, { changes: readonly Change[]; after: State }>();

export async function sidesOf(
  context: Context,
  asked: readonly Change[],
): Promise<ComparedStates & { needsApproval: boolean }> {
  const { before, after, refusal } = await context.preview(asked);
  let last = lastPreviewed.get(before);
  if (!last || !isEqual(last.changes, asked)) lastPreviewed.set(before, (last = { changes: asked, after }));
  return {
    before: { state: before, at: context.now },
    after: { state: last.after, at: context.now },
    needsApproval: refusal !== undefined,
  };
}

const newColumnsIn = (context: Context, { before, after }: ComparedStates): Promise<NewColumn[]> =>
  context.run(newColumnsOf(before, after, visibleUsers(context.rights, before.state, after.state)));

/** Who would gain and lose what, by person or by object. `focus` keeps one name of the other list. */
export const preview = view(
  'members',
  z.object({ changes, list: z.enum(['users', 'objects']), focus: z.string().optional(), ...listParams }),
  async (context, asked) => {
    const { before, after, needsApproval } = await sidesOf(context, asked.changes);
    const all = (await context.run(visiblePlan(context.rights, before, after))).changes;
    const totals = totalsOf(all);

    const userIndex = all[0]?.users.userIndex;
    const peopleOf = (entries: readonly PlanEntry[]): string[] => userIndex?.namesIn(usersOf(entries)) ?? [];
    const ofUser = (entries: readonly PlanEntry[], name: string): PlanEntry[] => {
      const user = userIndex?.setOf([name]) ?? NOBODY;
      return entries.filter(({ users }) => (users.set & user) !== NOBODY);
    };
    const ofObject = (entries: readonly PlanEntry[], name: string): PlanEntry[] =>
      entries.filter(({ objects }) => objects.includes(name));

    const differences = (user: string, object: string): string[] => {
      const action = actionOn(requireObject(engineOf(after.state), object));
      return differencesOf(before, after, { user, object, action });
    };

    const { focus, list } = asked;
    const entries = focus === undefined ? all : (list === 'users' ? ofObject : ofUser)(all, focus);
    const listed = list === 'users' ? peopleOf(entries) : objectsOf(entries).sort(byText);
    const othersIn = (some: readonly PlanEntry[]): Names =>
      focus !== undefined ? namesIn([focus]) : list === 'users' ? objectsIn(some) : namesIn(peopleOf(some));
    const rows = mapPage(searched(listed, String, asked, ROWS), (name) => ({
      ref: list === 'users' ? ({ kind: 'user', name } as Ref) : refByName(name, after.state, before.state),
      effects: effectsOf((list === 'users' ? ofUser : ofObject)(entries, name), othersIn, (other) =>
        list === 'users' ? differences(name, other) : differences(other, name),
      ),
    }));
    const newColumns = (await newColumnsIn(context, { before, after })).length;
    const changesNothing = before.state === after.state;
    const [later] = laterMoments(before.state, after.state, after.at);
    return { changesNothing, later, totals, newColumns, rows, list, needsApproval, partial: context.viewer.partial };
  },
);

/** The errors and warnings that would appear and go. */
export const previewFindings = view('members', z.object({ changes, page: pageNumber }), async (context, asked) => {
  const { before, after } = await sidesOf(context, asked.changes);
  const shift = await context.run(visibleFindingsDiff(context.rights, before, after));
  return shiftRows(context.rights, before, shift, asked.page, 2);
});

/** The new columns that would become readable. */
export const previewNewColumns = view('members', z.object({ changes, page: pageNumber }), async (context, asked) => {
  const sides = await sidesOf(context, asked.changes);
  const { patterns } = await context.tagPatterns();
  const columns = await context.run(recognisedFirst(await newColumnsIn(context, sides), patterns));
  return newColumnRows(columns, sides.after.state, asked.page, 4);
});

/** The tests and guardrails that would break. */
export const previewBroken = view('members', z.object({ changes, page: pageNumber }), async (context, asked) => {
  const { before, after } = await sidesOf(context, asked.changes);
  const broken = await context.run(visibleBroken(context.rights, before, after));
  return mapPage(paged(broken, asked.page, 3), brokenSentence);
});
