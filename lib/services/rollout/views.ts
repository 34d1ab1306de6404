import { z } from 'zod';
import { type Compiled, type Displayed, type Report, shown, type TargetSummary } from '../../model/targets';
import { findObject } from '../../model/tree';
import { FOCUS } from '../access/review';
import { visibleDiscrepancies } from './visible-discrepancies';
import { listParams, mapPage, matcher, type Page, pageNumber, paged, searched } from '../paging';
import { PlanSource, sidesFor } from '../plans/source';
import { view, type View } from '../view';

const SIZE = 10;
const STEPS = 50;
/** A statement or a rule can name thousands of users. */
const STEP_LENGTH = 2_000;
const PEOPLE = 8;

const named = z.object({ name: z.string() });
const ofPending = named.extend({ remove: z.boolean().optional() });

/** Without its lists, which can be long. */
const rowOf = ({ users = [], schemas = [], ...target }: TargetSummary): TargetRow => ({
  ...target,
  pairs: users.length + schemas.length,
  now: Date.now(),
});
export type TargetRow = Omit<TargetSummary, 'users' | 'schemas'> & { readonly pairs: number; readonly now: number };

function reportRows<T extends Displayed<Report>>(all: readonly T[], asked: { q: string; page: number }): Page<T> {
  const matches = matcher(asked.q);
  return paged(
    all.filter(({ message, object = '', who = '' }) => matches(`${message} ${object} ${who}`)),
    asked.page,
    SIZE,
  );
}

export const targets = view('members', z.object(listParams), async (context, asked) =>
  mapPage(
    searched(await context.targets.list(), ({ name }) => name, asked, 20),
    rowOf,
  ),
);

export const target = view('members', named, async (context, { name }) => rowOf(await context.targets.one(name)));

/** What its form starts from. */
export const targetDefinition = view('members', named, (context, { name }) => context.targets.one(name));

export const targetTrouble = view('members', z.object({ page: pageNumber }), async (context, { page }) =>
  mapPage(paged(await context.targets.troubled(), page, 5), rowOf),
);

/** It always asks the engine. `look` only makes the browser ask again. */
export const pendingRollout = view(
  'members',
  ofPending.extend({ look: z.int().optional() }),
  async (context, { name, remove }) => {
    const pending = await context.targets.pending(name, { remove });
    const { digest, steps, rowSecurity, skipped, reports, viewSchemas = [] } = pending;
    return {
      digest,
      steps: steps.length,
      rowSecurity: rowSecurity.length,
      faults: reports.filter(({ isFault }) => isFault).length,
      skipped: skipped.length,
      reports: reports.length,
      viewSchemas: viewSchemas.length,
    };
  },
);

/** `digest` is that of the preview whose list it is. */
const ofPendingList = ofPending.extend({ digest: z.string().optional(), ...listParams });

const pendingList = <Row>(
  pageOf: (pending: Compiled, asked: { q: string; page: number }) => Page<Row>,
): View<typeof ofPendingList, Page<Row>> =>
  view('members', ofPendingList, async (context, { name, q, page, ...options }) =>
    pageOf(await context.targets.pending(name, options), { q, page }),
  );

export const pendingSteps = pendingList(({ steps }, { q, page }) => {
  const matches = matcher(q);
  const found = steps.flatMap((text, at) => (matches(text) ? { number: at + 1, text } : []));
  return mapPage(paged(found, page, STEPS), ({ number, text }) => ({
    number,
    text: text.slice(0, STEP_LENGTH),
    more: Math.max(0, text.length - STEP_LENGTH),
  }));
});

export const pendingRowSecurity = pendingList(({ rowSecurity }, asked) => {
  const tables = rowSecurity.map(({ object }) => object);
  return searched(tables, (object) => object, asked, SIZE);
});

export const pendingSkipped = pendingList(({ skipped }, asked) => searched(skipped, ({ user }) => user, asked, SIZE));

const faultsFirst = (a: Report, b: Report): number => Number(Boolean(b.isFault)) - Number(Boolean(a.isFault));

export const pendingReports = pendingList(({ reports }, asked) =>
  reportRows(reports.toSorted(faultsFirst).map(shown), asked),
);

export const pendingViewSchemas = pendingList(({ viewSchemas = [] }, asked) =>
  searched(viewSchemas, ({ schema }) => schema, asked, SIZE),
);

export const targetDrift = view('members', named.extend(listParams), async (context, { name, ...asked }) =>
  reportRows(await context.targets.drift(name), asked),
);

export const planTargets = view('members', z.object({ source: PlanSource }), async (context, { source }) => {
  const { before, after } = await sidesFor(context, source);
  return context.targets.touched(before, after);
});

/** For the access review and the simulator. `givesMore`: somebody may read more than they say. */
export const discrepancies = view(
  'members',
  z.object({ ...FOCUS, page: pageNumber }),
  async (context, { page, ...focus }) => {
    const all = await visibleDiscrepancies(context, focus);
    const rows = mapPage(paged(all, page, 5), ({ who: concerned, ...row }) => {
      const who = concerned?.() ?? [];
      const type = findObject(context.live, row.object)?.object.type;
      return { ...row, type, who: who.slice(0, PEOPLE), more: Math.max(0, who.length - PEOPLE) };
    });
    return { rows, givesMore: all.some(({ givesMore }) => givesMore) };
  },
);
