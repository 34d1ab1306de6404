/** Only the server's administrator creates and deletes metalakes. */
import { z } from 'zod';
import { loadBundle, refreshSample } from '../../changes';
import { ApiRefusal } from '../../model/api-refusal';
import { parseOrRefuse } from '../../model/definitions';
import { emptyState } from '../../model/state';
import { listed, quote } from '../../model/values';
import { type Actor, getStore, type Preview, requireAdministrator, requireRevision, rightsIn } from '../../store';
import { beginning } from '../../store/log';
import { basisOf } from '../bundles';
import { deleteMetalake } from '../rollout';

const Start = z.object({
  /** By default the bundle's own. */
  name: z.string().optional(),
  bundle: z.object({ file: z.string(), text: z.string(), isSample: z.boolean() }).optional(),
});

/** Creates a metalake from the console, empty or from a file. Answers with its name. */
export async function startMetalake(actor: Actor, start: unknown): Promise<string> {
  requireAdministrator(actor, 'create a metalake');
  const { name, bundle } = parseOrRefuse(Start, start);
  const loaded = bundle && (await loadBundle(bundle.text, bundle.file));
  const changes = loaded
    ? [...loaded.changes, ...(bundle.isSample ? refreshSample(loaded.state, Date.now()) : [])]
    : [];
  const message = bundle ? `Loaded ${bundle.file}` : 'Started empty';
  const provenance = { route: 'console', message, basis: basisOf(changes) };
  return (await getStore().createMetalake(actor, name ?? loaded?.state.name ?? '', changes, provenance)).state.name;
}

/** Deletes a metalake as Gravitino does: a missing one is no error, and one with catalogs takes `force`. */
export async function dropMetalake(
  actor: Actor,
  metalake: string,
  { force, dryRun, revision: planned }: { force?: boolean; dryRun?: boolean; revision?: number },
): Promise<{ dropped: boolean; accessLeftIn?: string[]; preview: Preview }> {
  requireAdministrator(actor, 'delete a metalake');
  const store = getStore();
  const exists = (await store.listMetalakes()).some(({ name }) => name === metalake);
  const live = exists ? await store.open(actor, metalake) : beginning(0);
  const { state, revision } = live;
  requireRevision(planned, revision);
  if (state.catalogs.size > 0 && !force) {
    const catalogs = listed([...state.catalogs.keys()].map(quote));
    throw new ApiRefusal(
      'NonEmptyMetalake',
      `The metalake has catalogs: ${catalogs}. Drop them first, or add force=true.`,
    );
  }
  const options = { revision: force ? planned : revision, force, dryRun };
  const left = exists ? await deleteMetalake(store, actor, metalake, options) : [];
  const preview = { before: state, after: emptyState(state.name), revision, rights: rightsIn(actor, live) };
  return { dropped: exists, accessLeftIn: left.length > 0 ? left : undefined, preview };
}
