import { z } from 'zod';
import { planToken } from '../../changes/plan-token';
import { variantFor } from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { recognisedFirst } from '../../changes/suggestions';
import { requireViewAccess, type VisibleReview, visibleReview } from '../../changes/visibility';
import { epochOf, type StateAt } from '../../engine';
import { IdentityCache, remember } from '../../model/maps';
import { VersionedCache, visibilityKeyOf } from '../cache';
import type { Context } from '../view';

/** What a plan is of: a draft or a proposal against live, two revisions, or a moment at which policies start or end. */
export const PlanSource = z.union([
  z.object({ draft: z.int32() }),
  z.object({ proposal: z.int32(), entry: z.boolean().optional() }),
  z.object({ from: z.int32(), to: z.int32() }),
  z.object({ moment: z.int() }),
]);
export type PlanSource = z.output<typeof PlanSource>;

export interface ComparedStates {
  readonly before: StateAt;
  readonly after: StateAt;
}

/** Two revisions are both read at the moment when the later was made, so that only their edits differ. */
export async function sidesFor(context: Context, source: PlanSource): Promise<ComparedStates> {
  const { requester, state, live, now } = context;
  if ('moment' in source) return { before: { state, at: source.moment - 1 }, after: { state, at: source.moment } };
  if ('draft' in source)
    return { before: { state: live, at: now }, after: { state: (await context.draft(source.draft)).state, at: now } };
  if ('proposal' in source) {
    const { after } = variantFor(context.rights, await context.proposals.one(source.proposal), source.entry);
    return { before: { state: live, at: now }, after: { state: after, at: now } };
  }
  requireViewAccess(context.rights, 'see the history');
  const { at } = await requester.entryAt(Math.max(source.from, source.to));
  return {
    before: { state: await requester.stateAt(source.from), at },
    after: { state: await requester.stateAt(source.to), at },
  };
}

export type ReviewedChange = VisibleReview & ComparedStates;

/** A token for the plan on screen. It changes with the plan, with a draft's steps, and with what approving a proposal takes. */
export async function tokenOf(context: Context, source: PlanSource): Promise<string> {
  if ('draft' in source)
    return planToken(await reviewFor(context, source), (await context.draft(source.draft)).version);
  if (!('proposal' in source)) return '';
  const { needs } = variantFor(context.rights, await context.proposals.one(source.proposal), source.entry);
  return planToken(await reviewFor(context, source), needs);
}

const reviews = new IdentityCache<Map<string, Promise<ReviewedChange>>>();

const recognised = new VersionedCache<Promise<ReviewedChange>>();

/** The tag patterns can change while the states stay the same. */
async function withPatterns(context: Context, plain: ReviewedChange): Promise<ReviewedChange> {
  if (plain.newColumns.length === 0) return plain;
  const { patterns, version } = await context.tagPatterns();
  return recognised.get(plain, version, async () => ({
    ...plain,
    newColumns: await runInSlices(recognisedFirst(plain.newColumns, patterns)),
  }));
}

/** As much of a plan as the caller may see, worked out once for all of its lists and pages. */
export async function reviewFor(context: Context, source: PlanSource): Promise<ReviewedChange> {
  const sides = await sidesFor(context, source);
  const { before, after } = sides;
  const visibilityKey = visibilityKeyOf(context.rights);
  const known = reviews.get([before.state, after.state, ...visibilityKey.of], () => new Map());
  const key = [epochOf(before.state, before.at), epochOf(after.state, after.at), visibilityKey.key].join();
  const review = async (): Promise<ReviewedChange> => ({
    ...(await runInSlices(visibleReview(context.rights, before, after))),
    ...sides,
  });
  return withPatterns(context, await remember(known, key, review));
}
