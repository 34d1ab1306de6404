/** What every write shares: `?dryRun`, `?message`, `?reason`, `?propose` and `?revision`, and the way through the store. */
import { z } from 'zod';
import type { Change } from '../../model/change';
import { text } from '../../model/definitions/fields';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import type { TagPattern } from '../../model/tag-patterns';
import { reviewJsonLines } from '../../reports';
import { getStore, requireRevision, rightsIn, type Preview } from '../../store';
import { paced } from '../attachment';
import { dryRunOf } from '../../services/plans/dry-run';
import { flag, wholeNumber } from '../request';
import { touchedBy } from '../../services/rollout';
import { metalakeIn, open, route } from './route';
import type { Answer, Call, Description, Live, MetalakePath, NoFields, Route, Schemas } from './route';

export const WRITE_QUERY = {
  dryRun: flag.describe('Answer with the plan, and change nothing.'),
  message: text.optional().describe('Why, for the history.'),
  reason: text.optional().describe('Needed by a write that breaks a test or a guardrail.'),
  propose: text.optional().describe('If the write needs approval, send it as a proposal with this reason.'),
  revision: wholeNumber.optional().describe('Refuse the write unless the metalake is at this revision.'),
};

/** Absent if there are none. A metalake that is being made has none. */
async function touchedIn({ before, after, revision, rights }: Preview): Promise<string[] | undefined> {
  if (revision === 0 || before === after) return undefined;
  const [store, at] = [await getStore(), Date.now()];
  const { metalakeId } = await store.current(before.name);
  const names = await touchedBy(store, metalakeId, rights, { state: before, at }, { state: after, at });
  return names.length > 0 ? names : undefined;
}

/** Absent where no column can be new. A metalake that is being made has no leaves to gain one. */
async function patternsIn({ before, after, revision }: Preview): Promise<readonly TagPattern[] | undefined> {
  if (revision === 0 || before.catalogs === after.catalogs) return undefined;
  const store = await getStore();
  return (await store.patterns.of(await store.current(before.name))).patterns;
}

/** A whole plan can be gigabytes, so it is written as it is read. */
export async function planReply(
  preview: Preview,
  signal: AbortSignal,
  shorten = false,
  beside = {},
): Promise<Response> {
  const mostNames = shorten ? LIMITS.planNames : undefined;
  const [targets, patterns] = [await touchedIn(preview), await patternsIn(preview)];
  const plan = { code: 0, ...beside, targets, ...(await dryRunOf(preview, { signal, mostNames, patterns })) };
  const body = paced(reviewJsonLines(plan));
  return new Response(body, { headers: { 'Content-Type': 'application/json' } });
}

/** For a write that makes no revision, such as that of a token. */
export const DRY_RUN = { dryRun: flag.describe('Check it, and change nothing. The plan is empty.') };

export const emptyPlan = (
  { actor, request }: Pick<Call<''>, 'actor' | 'request'>,
  live: Live,
  beside = {},
): Promise<Response> =>
  planReply(
    { before: live.state, after: live.state, revision: live.revision, rights: rightsIn(actor, live) },
    request.signal,
    false,
    beside,
  );

export const proposedReply = (proposal: number, beside = {}): Response =>
  Response.json({ code: 0, proposal, ...beside }, { status: 202 });

/** How the history names a route, such as `PUT /tags/{tag}`. */
export const routeName = ({ method, path }: Description): string =>
  `${method} ${path.replace(/^\/api(\/metalakes\/\{metalake\}(?=\/))?/, '')}`;

/** A fault's path starts with the change that has it, and the caller sent no changes. */
function withoutSteps(error: unknown): never {
  if (!isRefusal(error) || !error.faults.some(({ path }) => typeof path[0] === 'number')) throw error;
  const faults = error.faults.map(({ path, ...fault }) => ({
    ...fault,
    path: path.slice(path[1] === 'value' ? 2 : 1),
  }));
  throw new Refusal(error.kind, faults);
}

export interface Writing<Asked, Reply extends z.ZodType> {
  /** Called within the write's turn, so that nothing changes between reading `before` and writing. */
  changes(call: Asked, before: Live): readonly Change[];
  reply(call: Asked, after: Live, before: State): Answer<Reply> | Promise<Answer<Reply>>;
}

/** A route that changes a metalake. */
export function write<
  const Path extends MetalakePath,
  Reply extends z.ZodType,
  Params extends z.ZodRawShape = NoFields,
  Query extends z.ZodRawShape = NoFields,
  Body extends z.ZodType = z.ZodUndefined,
>(
  spec: Description<Path> & Schemas<Params, Query, Body, Reply>,
  writing: NoInfer<Writing<Call<Path, Params, Query, Body>, Reply>>,
): Route {
  return route({ ...spec, query: { ...spec.query, ...WRITE_QUERY } }, async (asked): Promise<Answer<Reply>> => {
    const call = asked as Call<Path, Params, Query, Body>;
    const { dryRun, message, reason, propose, revision } = asked.query as z.output<z.ZodObject<typeof WRITE_QUERY>>;
    const { actor, request } = call;
    const [store, metalake] = [await getStore(), metalakeIn(call)];
    let before = await open(actor, metalake);
    const changes = (current: Live): readonly Change[] => {
      requireRevision(revision, current.revision);
      return writing.changes(call, (before = current));
    };
    if (dryRun || propose !== undefined) {
      const preview = await store.preview(actor, metalake, changes).catch(withoutSteps);
      if (dryRun) return planReply(preview, request.signal);
      const words = { message: message ?? routeName(spec), reason: propose ?? '' };
      if (preview.refusal) return proposedReply(await store.proposals.sendRehearsed(actor, metalake, preview, words));
    }
    const after = await store
      .write(actor, metalake, changes, { route: routeName(spec), message, reason })
      .catch(withoutSteps);
    return writing.reply(
      call,
      { ...after, user: before.user && after.state.users.byId.get(before.user.id) },
      before.state,
    );
  });
}
