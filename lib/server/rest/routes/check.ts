import { z } from 'zod';
import { RequestDef } from '../../../model/definitions';
import { LIMITS } from '../../../model/limits';
import { isMapping, quote } from '../../../model/values';
import { REQUEST_ID } from '../../../operations';
import { checkAll, type Checking, checkOne } from '../../../services/decisions/check';
import { flag } from '../../request';
import { jsonBody, parseQuickly, parseWire } from '../input';
import { METALAKE, named, open, route } from '../route';
import { CheckReply } from './decision-replies';

const AccessRequest = named('AccessRequest', RequestDef);
/** Its requests are counted first, and then parsed one by one, so that a wrong one does not fail the others. */
const Batch = z.strictObject({
  requests: z
    .custom<unknown[]>(Array.isArray, {
      error: ({ input }) => `Expected a list in "requests", but found ${quote(input)}.`,
    })
    .meta({ type: 'array' }),
});

const parse: Checking['parse'] = (input) => parseQuickly(RequestDef, input);

export const CHECK_ROUTE = route(
  {
    method: 'POST',
    path: `${METALAKE}/access/check`,
    summary: 'Decide a request, or a batch',
    description: `A batch holds at most ${LIMITS.batchRequests} requests, or ${LIMITS.explainedRequests} with explanations. One that is wrong or forbidden gets an error in its place.`,
    query: { explain: flag },
    upload: z.union([AccessRequest, z.strictObject({ requests: z.array(AccessRequest).max(LIMITS.batchRequests) })]),
    reply: CheckReply,
  },
  async ({ actor, request, params, query: { explain = false } }) => {
    // The body comes first, or a slow sender would be answered from an old revision.
    const body = await jsonBody(request);
    const requester = await open(actor, params.metalake);
    const { revision } = requester.live;
    const checking = { isExplained: explain, requestId: request.headers.get(REQUEST_ID) ?? undefined, parse };
    if (!isMapping(body) || !('requests' in body)) return { ...checkOne(requester, body, checking), revision };
    const decisions = await checkAll(requester, parseWire(Batch, body).requests, checking, request.signal);
    return { decisions, revision };
  },
);
