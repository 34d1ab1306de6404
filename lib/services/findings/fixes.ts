import { z } from 'zod';
import { apply, loadSqlParser } from '../../changes';
import { type Fix, fixesFor } from '../../changes/fixes';
import { visiblePlan } from '../../changes/visibility';
import { type Finding, risksOf, type StateAt } from '../../engine';
import type { Change } from '../../model/change';
import { fingerprint } from '../../model/describe';
import { Refusal } from '../../model/faults';
import { isDataAction } from '../../model/vocabulary';
import { totalsOf } from '../plans/effects';
import { byKey, findingBy } from './views';
import { listParams, mapPage, searched } from '../paging';
import { refByName } from '../refs';
import { type Context, view } from '../view';

const known = new WeakMap<Finding, ReadonlyMap<string, Fix>>();

/** By the fingerprint of their changes, so that a click applies the very fix that was shown. */
async function fixesOf(context: Context, key: string): Promise<ReadonlyMap<string, Fix>> {
  const finding = await findingBy(context, key);
  let fixes = known.get(finding);
  if (!fixes) {
    await loadSqlParser();
    const found = await context.run(fixesFor(context.state, finding, context.now));
    known.set(finding, (fixes = new Map(found.map((fix) => [fingerprint(fix.changes), fix]))));
  }
  return fixes;
}

/** The ways to mend a finding, each with what it would do to the access that the caller may see. */
export const fixes = view('managers', byKey, async (context, { key }) => {
  const { rights, state, now, run } = context;
  const offered = [];
  for (const [id, { changes, leaves = [], ...fix }] of await fixesOf(context, key)) {
    const before: StateAt = { state, at: now };
    const after: StateAt = { state: apply(state, changes), at: now };
    const planned = await run(visiblePlan(rights, before, after));
    const lifted = await run(
      risksOf(before, after, { ...planned, changes: planned.changes.filter(({ kind }) => kind === 'CHANGED') }),
    );
    const unmasked = new Set(lifted.filter(({ kind }) => kind === 'UNMASKED').map(({ object }) => object)).size;
    offered.push({
      ...fix,
      id,
      isIdle: changes.length === 0,
      left: leaves.length,
      totals: totalsOf(planned.changes.filter(({ action }) => isDataAction(action))),
      unmasked,
      unfiltered: new Set(lifted.map(({ object }) => object)).size - unmasked,
      opens: planned.summary.gained + lifted.length,
      closes: planned.summary.lost,
    });
  }
  // Those that show nobody more come first, and among them those that take least away.
  // A review is last whatever its plan, which cannot count what the views give away.
  const rank = ({ kind }: Pick<Fix, 'kind'>): number => Number(kind === 'review');
  return offered.sort((a, b) => rank(a) - rank(b) || a.opens - b.opens || a.closes - b.closes);
});

export const oneFix = byKey.extend({ id: z.string() });

async function fixBy(context: Context, { key, id }: z.output<typeof oneFix>): Promise<Fix> {
  const fix = (await fixesOf(context, key)).get(id);
  if (!fix) throw new Refusal('missing', 'This fix no longer fits the finding. Look at the new ones.');
  return fix;
}

export async function changesOfFix(context: Context, asked: z.output<typeof oneFix>): Promise<Change[]> {
  return [...(await fixBy(context, asked)).changes];
}

/** The objects that a fix does not mend, each with the reason. */
export const fixLeaves = view('managers', oneFix.extend(listParams), async (context, asked) => {
  const { leaves = [] } = await fixBy(context, asked);
  const page = searched(leaves, ({ object }) => object, asked, 5);
  return mapPage(page, ({ object, why }) => ({ ref: refByName(object, context.state), why }));
});

/** A fix can hold thousands of changes, so they are sent only to preview or apply it. */
export const fixChanges = view('managers', oneFix, changesOfFix);
