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
import { COUNTED, type Gone } from './result';
import type { SyncContext, SyncSettings } from './context';
import { Tagging } from './tagging';
import { Tree } from './tree';
import { Withdrawals } from './withdrawals';

/** An inventory, and the name under which it is remembered. */
export interface NamedInventory {
  readonly inventory: Inventory;
  readonly source: string;
}

export interface PassResult {
  readonly changes: Change[];
  readonly gone: Gone[];
  /** The report includes the notes and counts from reading the sources. */
  readonly report: SyncReport;
}

/** One comparison of the sources with a state, by name. After `read`, `changes` can be asked anew whenever more is held. */
export class Pass {
  readonly run: SyncContext;
  readonly tree: Tree;
  /** Every source lists what exists. */
  readonly isSure: boolean;
  private readonly entities: EntityChanges;
  private readonly policies: Policies;
  private policyChanges: Change[] = [];
  private readonly unchanged = new Set<DataObject>();
  private first?: SyncReport;

  constructor(
    state: State,
    private readonly parts: readonly NamedInventory[],
    settings: SyncSettings,
  ) {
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
    this.run = runIn('objects');
    this.tree = new Tree(this.run);
    this.isSure = parts.every(({ inventory }) => inventory.listsObjects);
    this.entities = new EntityChanges(runIn('people'), runIn('collections'));
    this.policies = new Policies(runIn('policies'), this.tree);
  }

  *read(): Task<this> {
    const { run, tree, parts } = this;
    for (const { inventory, source } of parts) {
      this.entities.read(inventory, source);
      yield* tree.read(inventory, source);
    }
    for (const { inventory, source } of parts) {
      yield* readViews(run, tree, inventory, source);
      this.policies.read(inventory, source);
    }
    if (!this.isSure) {
      yield* warnOfNewNames(run, tree);
      yield* warnOfNewSources(run, tree);
    }
    this.entities.warnOfLeavers();
    this.policyChanges = [...this.policies.changes()];
    return this;
  }

  *changes(dropMissing: boolean): Task<PassResult> {
    const { run, tree, isSure, unchanged } = this;
    const unlocking = enforceLocks(run, tree);
    const report = run.report.copy();
    const objects = new ObjectChanges({ ...run, report }, tree, { dropMissing, isSure, unchanged });
    yield* objects.make();
    const entities = [...this.entities.changes(report)];
    // Only the first time are all the objects looked at.
    this.first ??= report;
    for (const what of COUNTED) report.counts[what].read = this.first.counts[what].read;
    const changes = [...run.names.creations, ...entities, ...unlocking, ...objects.changes, ...this.policyChanges];
    return { changes, gone: objects.gone, report };
  }
}
