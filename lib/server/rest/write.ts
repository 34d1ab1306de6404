/** What every write shares: `?dryRun`, `?message`, `?reason`, `?propose` and `?revision`, and the replies to them. */
import { z } from 'zod';
import type { Change } from '../../model/change';
import { text } from '../../model/definitions/fields';
import { isRefusal, Refusal } from '../../model/faults';
import type { State } from '../../model/state';
import { reviewJsonLines } from '../../reports';
import { Requester } from '../../services/requester';
import { planOf, submit, type Submitted, type WriteOptions } from '../../services/write';
import type { Preview } from '../../store';
import { paced } from '../attachment';
import { flag, wholeNumber } from '../request';
import type { Answer, Answered, Call, Description, MetalakeSpec, Route, Spec } from './route';
import { metalakeIn, open, read, route } from './route';

export const WRITE_QUERY = {
  dryRun: flag.describe('Answer with the plan, and change nothing.'),
  message: text.optional().describe('Why, for the history.'),
  reason: text.optional().describe('Needed by a write that breaks a test or a guardrail.'),
  propose: text.optional().describe('If the write needs approval, send it as a proposal with this reason.'),
  revision: wholeNumber.optional().describe('Refuse the write unless the metalake is at this revision.'),
};

type WriteQuery = z.output<z.ZodObject<typeof WRITE_QUERY>>;

export const writeOptions = (
  route: string,
  { dryRun, message, reason, propose, revision }: WriteQuery,
): WriteOptions => ({
  ...{ route, dryRun, message, reason, propose },
  atRevision: revision,
});

export const WRITTEN = {
  revision: z.int().describe('The revision that the metalake is now at.'),
  changed: z.boolean().describe('False if it changed nothing, and so made no revision.'),
};

export const SHORTEN = { shorten: flag.describe("Leave out a plan's lists if they are very long.") };

interface ReplyOptions {
  readonly shorten?: boolean;
  /** Fields that the reply has beside its own. */
  readonly beside?: object;
}

/** A whole plan can be gigabytes, so it is written as it is read. */
export async function planReply(preview: Preview, request?: Request, options: ReplyOptions = {}): Promise<Response> {
  const plan = { code: 0, ...options.beside, ...(await planOf(preview, request?.signal, options.shorten)) };
  return new Response(paced(reviewJsonLines(plan)), { headers: { 'Content-Type': 'application/json' } });
}

/** The reply to a write that was only planned or proposed. */
export async function unwrittenReply(
  submitted: Exclude<Submitted, { written: unknown }>,
  request: Request,
  options?: ReplyOptions,
): Promise<Response> {
  if ('preview' in submitted) return planReply(submitted.preview, request, options);
  return Response.json({ code: 0, ...submitted, ...options?.beside }, { status: 202 });
}

export function emptyPlan({ state, live, rights }: Requester, beside?: object): Promise<Response> {
  return planReply({ before: state, after: state, revision: live.revision, rights }, undefined, { beside });
}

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

export interface Writing<S extends MetalakeSpec> {
  /** Called within the write's turn, so that nothing changes between reading `before` and writing. */
  changes(call: Call<S>, before: State): readonly Change[];
  reply(call: Call<S>, after: Requester, before: State): Answered<S>;
}

/** A route that changes a metalake. */
export function write<const S extends MetalakeSpec>(spec: S, writing: NoInfer<Writing<S>>): Route {
  return route<Spec>({ ...spec, query: { ...spec.query, ...WRITE_QUERY } }, async (asked) => {
    const call = asked as Call<S>;
    const requester = await open(call.actor, metalakeIn(call));
    let before = requester.state;
    const submitted = await submit(
      requester,
      ({ state }) => writing.changes(call, (before = state)),
      writeOptions(routeName(spec), asked.query as WriteQuery),
    ).catch(withoutSteps);
    if (!('written' in submitted)) return unwrittenReply(submitted, call.request);
    return writing.reply(call, new Requester(call.actor, submitted.written), before);
  });
}

const DRY_RUN = { dryRun: flag.describe('Check it, and change nothing. The plan is empty.') };

/** A route that changes what is no part of the state, such as a token, and so makes no revision. `handle` must heed `dryRun`. */
export const writeRecord = <const S extends MetalakeSpec>(
  spec: S,
  handle: (call: Call<S & { query: typeof DRY_RUN }>, requester: Requester) => NoInfer<Promise<Answer<S> | void>>,
): Route =>
  read<MetalakeSpec>({ ...spec, query: { ...DRY_RUN, ...spec.query } }, async (call, requester) => {
    const answer = await handle(call as unknown as Call<S & { query: typeof DRY_RUN }>, requester);
    return (call.query as WriteQuery).dryRun ? emptyPlan(requester) : (answer ?? {});
  });
