import { z } from 'zod';
import { loadBundle, type Change } from '../changes';
import { bundleYaml } from '../model/bundle/write';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { State } from '../model/state';
import { basisOf, getStore, requireRevision, type Actor, type Preview, type Snapshot, type Store } from '../store';
import { flag, textBody } from './request';
import type { Call, METALAKE, NoFields } from './rest/route';
import { planReply, proposedReply, WRITE_QUERY } from './rest/write';

type Asked<Query extends z.ZodRawShape> = Call<`${typeof METALAKE}/bundle`, NoFields, Query>;

export const GET_QUERY = { format: z.enum(['json', 'yaml']).optional() };

export async function getBundle({
  actor,
  params: { metalake },
  query: { format },
}: Asked<typeof GET_QUERY>): Promise<Response> {
  const bundle = await (await getStore()).bundles.export(actor, metalake);
  if (format !== 'yaml') return Response.json(bundle);
  return new Response(bundleYaml(bundle), { headers: { 'Content-Type': 'application/yaml; charset=utf-8' } });
}

export const PUT_QUERY = {
  ...WRITE_QUERY,
  shorten: flag.describe("Leave out a plan's lists if they are very long."),
  force: flag.describe('Apply it even if that wipes out what was changed since it was exported.'),
};

/** The metalake, if the actor may send it a bundle. Only the administrator is told that it is missing. */
function writable(store: Store, actor: Actor, metalake: string): Promise<Snapshot | undefined> {
  return store.bundles.openToApply(actor, metalake).catch((error: unknown) => {
    if (isRefusal(error) && error.kind === 'missing') return undefined;
    throw error;
  });
}

/** The change that loads the body. Its faults have a line, and no file. */
async function changesIn(request: Request, onto: State | undefined): Promise<Change[]> {
  const type = request.headers.get('content-type') ?? '';
  const body = await textBody(request, /yaml/i.test(type) ? LIMITS.yamlBytes : LIMITS.jsonBytes);
  try {
    return (await loadBundle(body, /json/i.test(type) ? 'body.json' : 'body', onto)).changes;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw new Refusal(
      error.kind,
      error.faults.map(({ file, ...fault }) => fault),
    );
  }
}

export async function putBundle({
  actor,
  request,
  params: { metalake },
  query,
}: Asked<typeof PUT_QUERY>): Promise<Response | { revision: number }> {
  const { dryRun, shorten, force, revision, message, reason, propose } = query;
  const store = await getStore();
  const live = await writable(store, actor, metalake);
  requireRevision(revision, live?.revision);
  const loaded = await changesIn(request, live?.state);
  const changes: Change[] = [...loaded, { op: 'metalake.update', value: { name: metalake } }];
  const provenance = { route: 'PUT /bundle', message, reason };
  const planned = (preview: Preview): Promise<Response> => planReply(preview, request.signal, shorten);

  if (!live) {
    if (dryRun) return planned(await store.previewMetalake(actor, changes));
    const created = await store.createMetalake(actor, metalake, loaded, { ...provenance, basis: basisOf(loaded) });
    return { revision: created.revision };
  }

  const { basis, atRevision = revision } = await store.bundles.refuseIfStale(actor, metalake, changes, { force });
  requireRevision(revision, atRevision);
  if (dryRun || propose !== undefined) {
    const preview = await store.preview(actor, metalake, changes);
    requireRevision(atRevision, preview.revision);
    if (dryRun) return planned(preview);
    const words = { basis, message: message ?? 'Apply a bundle', reason: propose ?? '' };
    if (preview.refusal) return proposedReply(await store.proposals.sendRehearsed(actor, metalake, preview, words));
  }
  const written = await store.write(actor, metalake, changes, { ...provenance, basis, atRevision });
  return { revision: written.revision };
}
