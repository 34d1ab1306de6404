import { createHash } from 'node:crypto';
import { z } from 'zod';
import { loadSqlParser } from '../../changes';
import { runInSlices } from '../../changes/slices';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { syncing, type SyncResult } from '../../sources';
import type { ImportReport } from '../../sources/report';
import { requireKeptVisible } from '../../sources/visibility';
import { getStore, requireRevision, rightsIn } from '../../store';
import { droppedBetween } from '../../store/dropped';
import { flag } from '../request';
import type { Call, Live, METALAKE, NoFields } from '../rest/route';
import { planReply, proposedReply, WRITE_QUERY } from '../rest/write';
import { importName } from '../../services/imports/draft';
import { inputOf, inventoriesOf, NAMING } from './input';

export const IMPORT_QUERY = {
  ...NAMING,
  dropMissing: flag.describe('Drop the objects and columns that have gone from the source.'),
  liftRestrictions: flag.describe('Also remove what is otherwise kept because that lifts a restriction.'),
  digest: z.string().optional().describe('Refuse it unless its changes are those of the dry run with this digest.'),
  ...WRITE_QUERY,
  shorten: flag.describe("Leave out a plan's lists if they are very long."),
};

/** What a dry run and a write both say in `import`. */
export interface Imported extends ImportReport {
  /** False if the metalake already says what the source does. */
  readonly hasChanges: boolean;
  readonly digest: string;
}

export async function postImport(
  { actor, request, params, query }: Call<`${typeof METALAKE}/imports`, NoFields, typeof IMPORT_QUERY>,
  opened: Live,
): Promise<Response | { revision: number; import: Imported }> {
  const { source, catalog, dropMissing, liftRestrictions, dryRun, propose, reason } = query;
  const { metalake } = params;
  const { signal } = request;
  const store = await getStore();
  const input = await inputOf(actor, opened, request);
  const inventories = await inventoriesOf(actor, opened, input, { catalog, signal });
  const message = query.message ?? importName(input);
  await loadSqlParser();

  const live = await store.open(actor, metalake);
  const remembered = await store.dropped.list(live.metalakeId);
  const work = ({ state }: Live): Promise<SyncResult> => {
    // The store cannot be asked within a write's turn.
    const dropped = [...remembered, ...droppedBetween(live, state)];
    return runInSlices(syncing(state, inventories, { source, dropMissing, liftRestrictions, dropped }), signal);
  };
  let [result, atRevision] = [await work(live), live.revision];
  let imported!: Imported;
  const changes = async (current: Live): Promise<Change[]> => {
    requireRevision(query.revision, current.revision);
    // Another write has come between. Within its own turn, no second one can.
    if (current.revision !== atRevision) [result, atRevision] = [await work(current), current.revision];
    const { changes, ...report } = result;
    requireKeptVisible(rightsIn(actor, current), report.notes);
    const digest = createHash('sha256').update(JSON.stringify(changes)).digest('base64url');
    if (digest !== (query.digest ?? digest))
      throw new Refusal('stale', 'The source has changed since its plan was made. Look at the plan again.');
    imported = { ...report, hasChanges: changes.length > 0, digest };
    return changes;
  };

  if (dryRun || propose !== undefined) {
    const preview = await store.preview(actor, metalake, changes);
    if (dryRun) return planReply(preview, signal, query.shorten, { import: imported });
    const words = { message, reason: propose ?? '' };
    if (preview.refusal)
      return proposedReply(await store.proposals.sendRehearsed(actor, metalake, preview, words), { import: imported });
  }
  const { revision } = await store.write(actor, metalake, changes, { route: 'POST /imports', message, reason });
  return { revision, import: imported };
}
