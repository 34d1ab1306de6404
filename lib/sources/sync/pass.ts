import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import type { DataObject, State } from '../../model/state';
import type { Area, Inventory } from '../inventory';
import { warnOfNewNames, warnOfNewSources } from './warnings';
import { EntityChanges } from './entities';
import { enforceLocks } from './locks';
import { NameResolver } from './names';
import { ObjectChanges } from './objects';
import { Policies } from './policies';
import { readViews } from './reads';
import { SyncReport } from './report';
import { COUNTED } from './result';
import type { SyncContext, SyncSettings } from './context';
import { Tagging } from './tagging';
import { Tree } from './tree';
import { Withdrawals } from './withdrawals';

/** An inventory, and the name under which it is remembered. */
export interface NamedInventory {
  readonly inventory: Inventory;
  readonly source: string;
}

/** One comparison of the sources with a state, by name. */
export interface Pass {
  readonly run: SyncContext;
  readonly tree: Tree;
  /** It can be asked anew whenever more is held. The report includes the notes and counts from reading the sources. */
  compare(): Task<{ changes: Change[]; report: SyncReport }>;
}

export function* readSources(state: State, parts: readonly NamedInventory[], settings: SyncSettings): Task<Pass> {
  const report = new SyncReport(parts.flatMap(({ inventory }) => inventory.notes));
  const names = new NameResolver(state, report);
  const shared = { ...settings, state, report, names, tagging: new Tagging(state, names, report) };
  const withdrawals = new Withdrawals(parts);
  // Of files under one name, one that cannot be read in full may be the one that gave a thing.
  const partial = new Set(parts.filter(({ inventory }) => inventory.isPartial).map(({ source }) => source));
  const runIn = (area: Area): SyncContext => {
    const whole = parts.filter(({ inventory, source }) => !partial.has(source) && !inventory.silentOn.has(area));
    return { ...shared, withdrawals, completeSources: new Set(whole.map(({ source }) => source)) };
  };
  const run = runIn('objects');
  const tree = new Tree(run);
  const entities = new EntityChanges(runIn('people'), runIn('collections'));
  const policies = new Policies(runIn('policies'), tree);
  for (const { inventory, source } of parts) {
    entities.read(inventory, source);
    yield* tree.read(inventory, source);
  }
  for (const { inventory, source } of parts) {
    yield* readViews(run, tree, inventory, source);
    policies.read(inventory, source);
  }
  if (!run.isSure) {
    yield* warnOfNewNames(run, tree);
    yield* warnOfNewSources(run, tree);
  }
  entities.warnOfLeavers();
  const ofPolicies = [...policies.changes()];

  const unchanged = new Set<DataObject>();
  let first: SyncReport | undefined;
  function* compare(): ReturnType<Pass['compare']> {
    const unlocking = enforceLocks(run, tree);
    const report = run.report.copy();
    const ofObjects = yield* new ObjectChanges({ ...run, report }, tree, unchanged).make();
    const changes = [...names.creations, ...entities.changes(report), ...unlocking, ...ofObjects, ...ofPolicies];
    // Only the first time are all the objects looked at.
    first ??= report;
    for (const what of COUNTED) report.counts[what].read = first.counts[what].read;
    return { changes, report };
  }
  return { run, tree, compare };
}
