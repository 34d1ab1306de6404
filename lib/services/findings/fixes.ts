import { z } from 'zod';
import { apply, loadSqlParser } from '../../changes';
import { type Fix, fixesFor } from '../../changes/fixes';
import { isPartial, visiblePlan } from '../../changes/visibility';
import { disclosuresOf, type Finding, isInText, type StateAt } from '../../engine';
import type { Change } from '../../model/change';
import { fingerprint } from '../../model/describe';
import { Refusal } from '../../model/faults';
import type { State } from '../../model/state';
import { counted, inWords } from '../../model/values';
import { byRank, type Consequences, consequencesOf, whyFirst } from './ranking';
import { byKey, findingBy } from './views';
import { listParams, mapPage, searched } from '../paging';
import { type Ref, refByName } from '../refs';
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

export interface OfferedFix extends Pick<Fix, 'kind' | 'title' | 'detail' | 'vouchesFor'> {
  readonly id: string;
  /** How many of the finding's objects it leaves as they are. */
  readonly left: number;
}

export type WeighedFix = OfferedFix & Omit<Consequences, 'rank'>;

/** An edit that only a person can make, and where. */
export interface ByHand {
  readonly title: string;
  readonly detail: string;
  readonly at: Ref;
}

/** Where the catalog or the filter is incomplete, completing it keeps a restriction that every ready fix would lift. */
function byHandFor(state: State, { kind, policies: [policy = ''], objects, details }: Finding): ByHand | undefined {
  const [first = ''] = objects;
  const others = objects.length > 1 ? `, and of ${counted(objects.length - 1, 'other object')}` : '';
  if (kind === 'UNKNOWN_COLUMNS') {
    const detail = `People can then read it, with ${policy} applied to its columns.`;
    return { title: `List the columns of ${first}${others}`, detail, at: refByName(first, state) };
  }
  if (kind !== 'BROKEN_FILTER') return undefined;
  const outcome = 'People can then read, and their rows are filtered.';
  if (details.length === 0) {
    const detail = `Exactly one column must have the tag that ${policy} looks for. ${outcome}`;
    return { title: `Tag the right column of ${first}${others}`, detail, at: refByName(first, state) };
  }
  const detail = `Name a column that exists in place of ${inWords(details)}. ${outcome}`;
  return { title: `Correct the filter of ${policy}`, detail, at: { kind: 'policy', name: policy } };
}

/** For a slip in a policy that no ready fix corrects. */
function correctionOf({ kind, policies: [policy = ''] }: Finding): ByHand {
  const detail =
    kind === 'UNKNOWN_ATTRIBUTE'
      ? 'If the name is right, leave it. This warning goes once somebody has the attribute.'
      : 'The form checks the SQL as you type, and shows who gains and loses.';
  return { title: `Correct ${policy}`, detail, at: { kind: 'policy', name: policy } };
}

const UNFINISHED: Partial<Record<string, string>> = { NO_USER: 'whom', UNBOUND: 'which tag' };

/** A policy for nobody, or for no tag, was more likely left unfinished than meant to go. */
function finishingOf({ kind, policies: [policy = ''], details: [cause = ''] }: Finding): ByHand | undefined {
  const missing = kind === 'DEAD_POLICY' && UNFINISHED[cause];
  if (!missing) return undefined;
  const detail = 'Until then it gives nothing and protects nothing.';
  return { title: `Say ${missing} ${policy} applies to`, detail, at: { kind: 'policy', name: policy } };
}

/** A finding's fixes, each with what it would do to the access that the caller may see. Those that show more come last. */
export const fixes = view('managers', byKey, async (context, { key }) => {
  const { rights, state, now, run } = context;
  const weighed: (OfferedFix & Consequences)[] = [];
  const idle: OfferedFix[] = [];
  for (const [id, fix] of await fixesOf(context, key)) {
    const { kind, title, detail, vouchesFor, changes, leaves = [] } = fix;
    const offered = { id, kind, title, detail, vouchesFor, left: leaves.length };
    if (changes.length === 0) {
      idle.push(offered);
      continue;
    }
    const before: StateAt = { state, at: now };
    const after: StateAt = { state: apply(state, changes), at: now };
    const plan = await run(visiblePlan(rights, before, after));
    weighed.push({ ...offered, ...consequencesOf(fix, plan, await run(disclosuresOf(before, after, plan))) });
  }
  weighed.sort(byRank);
  const finding = await findingBy(context, key);
  const completing = weighed.every(({ showsMore }) => showsMore) ? byHandFor(state, finding) : undefined;
  const isSlip = weighed.length === 0 && (isInText(finding) || finding.kind === 'TYPE_MISMATCH');
  const byHand = isSlip ? correctionOf(finding) : (completing ?? finishingOf(finding));
  return {
    ranked: weighed.map(({ rank, ...fix }): WeighedFix => fix),
    /** If there is one, it comes before all of those. */
    byHand,
    /** Why the first is first. */
    why: isSlip
      ? 'Only you know what was meant, so there is no ready fix.'
      : completing
        ? 'Every ready fix lifts the protection, so none is recommended. Do this by hand instead.'
        : byHand
          ? 'The ready fixes only switch the policy off. If it is still wanted, finish it.'
          : whyFirst(weighed, isPartial(rights)),
    /** Fixes that can change nothing, and only say why. */
    idle,
  };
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

/** The objects that a fix does not resolve, each with the reason. */
export const fixLeaves = view('managers', oneFix.extend(listParams), async (context, asked) => {
  const { leaves = [] } = await fixBy(context, asked);
  const page = searched(leaves, ({ object }) => object, asked, 5);
  return mapPage(page, ({ object, why }) => ({ ref: refByName(object, context.state), why }));
});

/** A fix can hold thousands of changes, so they are sent only to preview or apply it. */
export const fixChanges = view('managers', oneFix, changesOfFix);
