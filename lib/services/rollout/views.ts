import { z } from 'zod';
import { ENGINES } from '../../model/engines';
import {
  type Compiled,
  type Displayed,
  type Report,
  shown,
  skippedBecause,
  type TargetSummary,
} from '../../model/targets';
import { findObject } from '../../model/tree';
import { distinct } from '../../model/values';
import { FOCUS } from '../access/review';
import { visibleDiscrepancies } from './visible-discrepancies';
import { filtered, listParams, mapPage, type Page, pageNumber, paged, type Search, searched } from '../paging';
import { PlanSource, sidesFor } from '../plans/source';
import { view, type View } from '../view';
import { driftOf } from './drift';
import { listTargets, pendingRolloutOf, targetSummary, touchedBy, waitingForValues } from './summary';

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

const textOf = ({ message, object = '', who = '' }: Displayed<Report>): string => `${message} ${object} ${who}`;

const reportRows = <T extends Displayed<Report>>(all: readonly T[], asked: Search): Page<T> =>
  filtered(all, textOf, asked, SIZE);

export const targets = view('members', z.object(listParams), async ({ requester }, asked) =>
  mapPage(
    filtered(
      await listTargets(requester),
      ({ name, catalog, kind }) => `${name} ${catalog} ${ENGINES[kind].name}`,
      asked,
      20,
    ),
    rowOf,
  ),
);

export const target = view('members', named, async ({ requester }, { name }) =>
  rowOf(await targetSummary(requester, name)),
);

/** What its form starts from. */
export const targetDefinition = view('members', named, ({ requester }, { name }) => targetSummary(requester, name));

/** It always asks the engine. `look` only makes the browser ask again. */
export const pendingRollout = view(
  'members',
  ofPending.extend({ look: z.int().optional() }),
  async ({ requester }, asked) => {
    const pending = await pendingRolloutOf(requester, asked);
    const { digest, steps, rowSecurity, skipped, reports, viewSchemas = [] } = pending;
    return {
      digest,
      steps: steps.length,
      rowSecurity: rowSecurity.length,
      faults: reports.filter(({ isFault }) => isFault).length,
      skipped: skipped.length,
      reports: reports.length,
      viewSchemas: viewSchemas.length,
      waitingForValues: asked.remove ? 0 : await waitingForValues(requester, asked.name),
    };
  },
);

/** `digest` is that of the preview whose list it is. */
const ofPendingList = ofPending.extend({ digest: z.string().optional(), ...listParams });

const pendingList = <Row>(
  pageOf: (pending: Compiled, asked: Search) => Page<Row>,
): View<typeof ofPendingList, Page<Row>> =>
  view('members', ofPendingList, async ({ requester }, asked) =>
    pageOf(await pendingRolloutOf(requester, asked), asked),
  );

export const pendingSteps = pendingList(({ steps }, asked) => {
  const numbered = steps.map((text, at) => ({ number: at + 1, text }));
  const page = filtered(numbered, ({ text }) => text, asked, STEPS);
  return mapPage(page, ({ number, text }) => ({
    number,
    text: text.slice(0, STEP_LENGTH),
    more: Math.max(0, text.length - STEP_LENGTH),
  }));
});

export const pendingRowSecurity = pendingList(({ rowSecurity }, asked) => {
  const tables = rowSecurity.map(({ object }) => object);
  return searched(tables, String, asked, SIZE);
});

export const pendingSkipped = pendingList(({ skipped }, asked) =>
  filtered(skipped, (one) => `${one.user} ${skippedBecause(one)}`, asked, SIZE),
);

const faultsFirst = (a: Report, b: Report): number => Number(Boolean(b.isFault)) - Number(Boolean(a.isFault));

export const pendingReports = pendingList(({ reports }, asked) =>
  reportRows(reports.toSorted(faultsFirst).map(shown), asked),
);

export const pendingViewSchemas = pendingList(({ viewSchemas = [] }, asked) =>
  filtered(viewSchemas, ({ schema, views }) => `${schema} ${views}`, asked, SIZE),
);

/** The causes of a target's drift, the worst first. A search also finds a cause by its findings. */
export const targetDrift = view('members', named.extend(listParams), async ({ requester }, asked) => {
  const causes = await driftOf(requester, asked.name);
  const page = filtered(causes, ({ title, findings }) => [title, ...findings.map(textOf)].join(' '), asked, SIZE);
  return mapPage(page, ({ findings, ...cause }) => ({
    ...cause,
    kept: findings.length,
    statements: distinct(findings.flatMap(({ statements = [] }) => statements)),
  }));
});

export const driftFindings = view(
  'members',
  named.extend({ cause: z.int(), ...listParams }),
  async ({ requester }, asked) => {
    const causes = await driftOf(requester, asked.name);
    return reportRows(causes.find(({ id }) => id === asked.cause)?.findings ?? [], asked);
  },
);

export const planTargets = view('members', z.object({ source: PlanSource }), async (context, { source }) => {
  const { before, after } = await sidesFor(context, source);
  const { store, metalakeId, rights } = context.requester;
  return touchedBy(store, metalakeId, rights, before, after);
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
