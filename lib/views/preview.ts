import { z } from 'zod';
import { type ChangeKind, CHANGE_KINDS, coverageOf, plan, type PlanEntry, problems, shiftOf } from '../engine';
import { append, remember } from '../engine/support';
import { NOBODY, sizeOf, type UserSet } from '../engine/user-set';
import type { Change } from '../model/change';
import { byText } from '../model/names';
import type { Action } from '../model/vocabulary';
import { findingRow } from './findings';
import { listParams, mapPage, pageNumber, paged, searched } from './paging';
import { type Ref, refByName } from './refs';
import { problemsOf } from './shared-work';
import { view } from './view';

/** The write path parses them, so that its faults carry the same paths as those of a real write. */
const changes = z.array(z.custom<Change>());

const ROWS = 6;
const SAMPLE = 2;

/** What happens to one person on some objects, or to some people on one object. */
export interface Effect {
  readonly kind: ChangeKind;
  readonly actions: readonly Action[];
  readonly count: number;
  /** The first few of `count`. The rest are a click away, by `focus`. */
  readonly sample: readonly string[];
}

/** Merges entries by kind and action, then the actions that touch the very same names. */
function effectsOf(entries: readonly PlanEntry[], namesOf: (entries: PlanEntry[]) => string[]): Effect[] {
  const byAction = new Map<string, PlanEntry[]>();
  for (const entry of entries) append(byAction, `${entry.kind} ${entry.action}`, entry);
  const effects = new Map<string, Effect & { actions: Action[] }>();
  for (const alike of byAction.values()) {
    const [{ kind, action }] = alike as [PlanEntry];
    const names = namesOf(alike);
    const make = (): Effect & { actions: Action[] } => ({
      kind,
      actions: [],
      count: names.length,
      sample: names.slice(0, SAMPLE),
    });
    remember(effects, JSON.stringify([kind, names]), make).actions.push(action);
  }
  return [...effects.values()];
}

const usersOf = (entries: readonly PlanEntry[]): UserSet => entries.reduce((set, { users }) => set | users.set, NOBODY);
const objectsOf = (entries: readonly PlanEntry[]): string[] => [...new Set(entries.flatMap(({ objects }) => objects))];

/** Who would gain and lose what, by person or by object. `focus` keeps one name of the other list. */
export const preview = view(
  'overseers',
  z.object({ changes, list: z.enum(['users', 'objects']), focus: z.string().optional(), ...listParams }),
  async (context, asked) => {
    const { before, after } = await context.preview(asked.changes);
    const all = (await context.run(plan(before, after, context.now))).changes;
    const totals = CHANGE_KINDS.map((kind) => all.filter((entry) => entry.kind === kind)).flatMap((entries) =>
      entries
        .slice(0, 1)
        .map(({ kind }) => ({ kind, users: sizeOf(usersOf(entries)), objects: objectsOf(entries).length })),
    );

    const roster = all[0]?.users.roster;
    const namesIn = (entries: readonly PlanEntry[]): string[] => roster?.namesIn(usersOf(entries)) ?? [];
    const ofUser = (entries: readonly PlanEntry[], name: string): PlanEntry[] => {
      const user = roster?.setOf([name]) ?? NOBODY;
      return entries.filter(({ users }) => (users.set & user) !== NOBODY);
    };
    const ofObject = (entries: readonly PlanEntry[], name: string): PlanEntry[] =>
      entries.filter(({ objects }) => objects.includes(name));
    const sortedObjects = (entries: readonly PlanEntry[]): string[] => objectsOf(entries).sort(byText);

    const { focus } = asked;
    if (asked.list === 'users') {
      const entries = focus === undefined ? all : ofObject(all, focus).map((entry) => ({ ...entry, objects: [focus] }));
      const rows = mapPage(searched(namesIn(entries), String, asked, ROWS), (name) => ({
        ref: { kind: 'user', name } as Ref,
        effects: effectsOf(ofUser(entries, name), sortedObjects),
      }));
      return { totals, rows, list: asked.list };
    }
    const entries = focus === undefined ? all : ofUser(all, focus);
    const rows = mapPage(searched(sortedObjects(entries), String, asked, ROWS), (name) => ({
      ref: refByName(name, after, before),
      effects: effectsOf(ofObject(entries, name), focus === undefined ? namesIn : () => [focus]),
    }));
    return { totals, rows, list: asked.list };
  },
);

/** The errors and warnings that would appear and go. */
export const previewFindings = view('overseers', z.object({ changes, page: pageNumber }), async (context, asked) => {
  const { before, after } = await context.preview(asked.changes);
  const { now, run } = context;
  const { appear, go } = shiftOf(await problemsOf(before, now), await run(problems(after, now)));
  const all = [
    ...appear.map((finding) => ({ finding, appears: true })),
    ...go.map((finding) => ({ finding, appears: false })),
  ];
  return mapPage(paged(all, asked.page, 3), ({ finding, appears }) => ({ ...findingRow(finding), appears }));
});

/** The objects that a policy matches, now or after some changes. */
export const coverage = view(
  'members',
  z.object({ policy: z.string(), changes, ...listParams }),
  async (context, asked) => {
    const state = asked.changes.length > 0 ? (await context.preview(asked.changes)).after : context.state;
    const names = await context.run(coverageOf(state, asked.policy));
    return mapPage(searched(names, String, asked, ROWS), (name) => refByName(name, state));
  },
);
