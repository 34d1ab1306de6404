import { Readable } from 'node:stream';
import { z } from 'zod';
import { loadBundle, type Change } from '../changes';
import { reviewJsonLines } from '../cli/text/review';
import { text } from '../model/definitions/fields';
import { bundleYaml } from '../model/bundle/write';
import { isRefusal, Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import type { State } from '../model/state';
import { quote } from '../model/values';
import { basisOf, getStore, type Actor, type Preview, type Store } from '../store';
import { prepare } from '../store/commit';
import { beginning } from '../store/log';
import { dryRunOf } from './dry-run';
import { flag, queryOf, textBody } from './request';
import { success } from './rest';

interface Params {
  readonly metalake: string;
}

export async function getBundle(actor: Actor, request: Request, { metalake }: Params): Promise<Response> {
  const { format } = queryOf(request, { format: z.enum(['json', 'yaml']).optional() });
  const bundle = await (await getStore()).bundles.export(actor, metalake);
  if (format !== 'yaml') return Response.json(bundle);
  return new Response(bundleYaml(bundle), { headers: { 'Content-Type': 'application/yaml; charset=utf-8' } });
}

const PUT_QUERY = {
  dryRun: flag,
  shorten: flag,
  force: flag,
  message: text.optional(),
  reason: text.optional(),
  revision: z
    .string()
    .regex(/^\d{1,9}$/, { error: ({ input }) => `"revision" must be a whole number, not ${quote(input)}.` })
    .transform(Number)
    .optional(),
};

/** The metalake, if the actor may write to it. Only the administrator is told that it is missing. */
function writable(store: Store, actor: Actor, metalake: string): Promise<Preview | undefined> {
  return store.preview(actor, metalake, []).catch((error: unknown) => {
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

/** A metalake that does not exist is at revision 0. */
function requireRevision(wanted: number | undefined, current = 0): void {
  if (wanted === undefined || wanted === current) return;
  throw new Refusal('stale', `The metalake is at revision ${current}, not ${wanted}. Look at the plan again.`);
}

/** A whole plan can be gigabytes, so it is written as it is read. */
async function planReply(preview: Preview, signal: AbortSignal, shorten = false): Promise<Response> {
  const plan = { code: 0, ...(await dryRunOf(preview, { signal, mostNames: shorten ? LIMITS.planNames : undefined })) };
  const body = Readable.toWeb(Readable.from(reviewJsonLines(plan), { objectMode: false })) as ReadableStream;
  return new Response(body, { headers: { 'Content-Type': 'application/json' } });
}

export async function putBundle(actor: Actor, request: Request, { metalake }: Params): Promise<Response> {
  const { dryRun, shorten, force, revision, message, reason } = queryOf(request, PUT_QUERY);
  const store = await getStore();
  const live = await writable(store, actor, metalake);
  requireRevision(revision, live?.revision);
  const loaded = await changesIn(request, live?.before);
  const changes: Change[] = [...loaded, { op: 'metalake.update', value: { name: metalake } }];
  const provenance = { route: 'PUT /bundle', message, reason };
  const planned = (preview: Preview): Promise<Response> => planReply(preview, request.signal, shorten);

  if (!live) {
    const start = beginning(0);
    if (dryRun)
      return planned({ before: start.state, after: (await prepare(actor, start, changes)).after, revision: 0 });
    const created = await store.createMetalake(actor, metalake, loaded, { ...provenance, basis: basisOf(loaded) });
    return success({ revision: created.revision });
  }

  const { basis, atRevision = revision } = await store.bundles.refuseIfStale(actor, metalake, changes, { force });
  requireRevision(revision, atRevision);
  if (!dryRun) {
    const written = await store.write(actor, metalake, changes, { ...provenance, basis, atRevision });
    return success({ revision: written.revision });
  }
  const preview = await store.preview(actor, metalake, changes);
  requireRevision(atRevision, preview.revision);
  return planned(preview);
}
