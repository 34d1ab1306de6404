import { z } from 'zod';
import { type Change, loadBundle } from '../../../changes';
import { bundleYaml } from '../../../model/bundle/write';
import { BundleDef } from '../../../model/definitions';
import { isRefusal, Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import type { State } from '../../../model/state';
import { applyBundle, exportMetalake } from '../../../services/bundles';
import { flag, textBody } from '../../request';
import { METALAKE, named, read, route, success } from '../route';
import { SHORTEN, unwrittenReply, WRITE_QUERY, writeOptions, WRITTEN } from '../write';

const path = `${METALAKE}/bundle`;
const Bundle = named('Bundle', BundleDef, 'A whole metalake.');
const YAML = ['application/yaml'];

/** The changes that load the body. Their faults have a line, and no file. */
async function changesIn(request: Request, onto: State | undefined): Promise<Change[]> {
  const type = request.headers.get('content-type') ?? '';
  const body = await textBody(request, /yaml/i.test(type) ? LIMITS.yamlBytes : LIMITS.jsonBytes);
  try {
    return (await loadBundle(body, /json/i.test(type) ? 'body.json' : 'body', onto)).changes;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const faults = error.faults.map(({ file, ...fault }) => fault);
    throw new Refusal(error.kind, faults);
  }
}

export const BUNDLE_ROUTES = [
  read(
    {
      method: 'GET',
      path,
      summary: 'Export the metalake',
      query: { format: z.enum(['json', 'yaml']).optional() },
      reply: Bundle,
      gives: YAML,
    },
    async ({ query }, requester) => {
      const bundle = await exportMetalake(requester);
      if (query.format !== 'yaml') return Response.json(bundle);
      return new Response(bundleYaml(bundle), { headers: { 'Content-Type': 'application/yaml; charset=utf-8' } });
    },
  ),
  route(
    {
      method: 'PUT',
      path,
      summary: 'Replace the metalake with a bundle',
      description: "In one revision. If there is no such metalake, the server's administrator creates it.",
      query: {
        ...WRITE_QUERY,
        ...SHORTEN,
        force: flag.describe('Apply it even if that wipes out what was changed since it was exported.'),
      },
      upload: Bundle,
      takes: YAML,
      reply: success(WRITTEN),
    },
    async ({ actor, request, params, query }) => {
      const options = { ...writeOptions('PUT /bundle', query), force: query.force };
      const submitted = await applyBundle(actor, params.metalake, (onto) => changesIn(request, onto), options);
      return 'written' in submitted
        ? { revision: submitted.written.revision, changed: submitted.changed }
        : unwrittenReply(submitted, request, query);
    },
  ),
];
