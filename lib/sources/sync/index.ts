import { finish, type Task } from '../../engine';
import { parseOrRefuse } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import type { State } from '../../model/state';
import { distinct } from '../../model/values';
import type { Area, Inventory } from '../inventory';
import { doubtNewNames, doubtNewSources } from './doubts';
import { Entities } from './entities';
import { settleLocks } from './locks';
import { Names } from './names';
import { ObjectChanges } from './objects';
import { Policies } from './policies';
import { Report } from './report';
import type { SyncOptions, SyncResult } from './result';
import type { Run } from './run';
import { Tagging } from './tagging';
import { Tree } from './tree';
import { Withdrawals } from './withdrawals';

/** As `sync`, with pauses, for a server. */
export function* syncing(state: State, inventories: readonly Inventory[], options: SyncOptions = {}): Task<SyncResult> {
  const { dropMissing = false } = options;
  // A source that lists what exists spells the names, and a sheet is matched to it.
  const parts = inventories
    .toSorted((a, b) => Number(b.listsObjects) - Number(a.listsObjects))
    .map((inventory) => ({ inventory, source: parseOrRefuse(validName, options.source ?? inventory.source).trim() }));
  const report = new Report(inventories.flatMap(({ notes }) => notes));
  const names = new Names(state, report);
  const tagging = new Tagging(state, names, report);
  const withdrawals = new Withdrawals(parts);
  // Of files under one name, one that cannot be read in full may be the one that gave a thing.
  const partial = new Set(parts.filter(({ inventory }) => inventory.isPartial).map(({ source }) => source));
  const runIn = (area: Area): Run => {
    const whole = parts.filter(({ inventory, source }) => !partial.has(source) && !inventory.silentOn.has(area));
    return { state, report, names, tagging, withdrawals, renewed: new Set(whole.map(({ source }) => source)) };
  };
  const run = runIn('objects');
  const [entities, tree] = [new Entities(runIn('people'), runIn('collections')), new Tree(run)];
  const policies = new Policies(runIn('policies'), tree);
  for (const { inventory, source } of parts) {
    entities.read(inventory, source);
    yield* tree.read(inventory, source);
  }
  for (const { inventory, source } of parts) policies.read(inventory, source);

  const isSure = inventories.every(({ listsObjects }) => listsObjects);
  if (!isSure) {
    yield* doubtNewNames(run, tree);
    yield* doubtNewSources(run, tree);
  }
  const unlocking = settleLocks(run, tree);
  const objects = new ObjectChanges(run, tree, { dropMissing, isSure });
  yield* objects.make();
  return {
    sources: distinct(parts.map(({ source }) => source)),
    changes: [...names.creations, ...entities.changes(), ...unlocking, ...objects.changes, ...policies.changes()],
    notes: report.notes,
    gone: objects.gone,
    counts: report.counts,
  };
}

/** The changes that make `state` say what these sources say, and no longer what they said before. */
export const sync = (state: State, inventories: readonly Inventory[], options?: SyncOptions): SyncResult =>
  finish(syncing(state, inventories, options));
