import { finish, type Task } from '../../engine';
import { parseOrRefuse } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import type { State } from '../../model/state';
import { distinct } from '../../model/values';
import type { Inventory } from '../inventory';
import { Entities } from './entities';
import { settleLocks } from './locks';
import { ObjectChanges } from './objects';
import { Policies } from './policies';
import { Report } from './report';
import type { SyncOptions, SyncResult } from './result';
import { Run } from './run';
import { Tree } from './tree';

/** As `sync`, with pauses, for a server. */
export function* syncing(state: State, inventories: readonly Inventory[], options: SyncOptions = {}): Task<SyncResult> {
  const { dropMissing = false } = options;
  // A source that lists what exists spells the names, and a sheet is matched to it.
  const parts = inventories
    .toSorted((a, b) => Number(b.listsObjects) - Number(a.listsObjects))
    .map((inventory) => ({ inventory, source: parseOrRefuse(validName, options.source ?? inventory.source).trim() }));
  const renewed = new Set(parts.flatMap(({ inventory, source }) => (inventory.isPartial ? [] : source)));
  const run = new Run(state, new Report(inventories.flatMap(({ notes }) => notes)), renewed);
  const [entities, tree] = [new Entities(run), new Tree(run)];
  const policies = new Policies(run, tree);
  for (const { inventory, source } of parts) {
    entities.read(inventory, source);
    yield* tree.read(inventory, source);
  }
  for (const { inventory, source } of parts) policies.read(inventory, source);

  const unlocking = settleLocks(run, tree);
  const isSure = inventories.every(({ listsObjects }) => listsObjects);
  const objects = new ObjectChanges(run, tree, { dropMissing, isSure });
  yield* objects.make();
  return {
    sources: distinct(parts.map(({ source }) => source)),
    changes: [...run.names.creations, ...entities.changes(), ...unlocking, ...objects.changes, ...policies.changes()],
    notes: run.report.notes,
    gone: objects.gone,
    counts: run.report.counts,
  };
}

/** The changes that make `state` say what these sources say, and no longer what they said before. */
export const sync = (state: State, inventories: readonly Inventory[], options?: SyncOptions): SyncResult =>
  finish(syncing(state, inventories, options));
