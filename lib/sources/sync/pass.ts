import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import type { DataObject, State } from '../../model/state';
import type { Area, Inventory } from '../inventory';
import { doubtNewNames, doubtNewSources } from './doubts';
import { Entities } from './entities';
import { settleLocks } from './locks';
import { Names } from './names';
import { ObjectChanges } from './objects';
import { Policies } from './policies';
import { readViews } from './reads';
import { Report } from './report';
import { COUNTED, type Gone } from './result';
import type { Run, Setting } from './run';
import { Tagging } from './tagging';
import { Tree } from './tree';
import { Withdrawals } from './withdrawals';

/** An inventory, and the name under which it is remembered. */
export interface Part {
  readonly inventory: Inventory;
  readonly source: string;
}

export interface Outcome {
  readonly changes: Change[];
  readonly gone: Gone[];
  /** It has the notes and counts of the reading too. */
  readonly report: Report;
}

/** One comparison of the sources with a state, by name. After `read`, `changes` can be asked anew whenever more is held. */
export class Pass {
  readonly run: Run;
  readonly tree: Tree;
  /** Every source lists what exists. */
  readonly isSure: boolean;
  private readonly entities: Entities;
  private readonly policies: Policies;
  private policyChanges: Change[] = [];
  private readonly unchanged = new Set<DataObject>();
  private first?: Report;

  constructor(
    state: State,
    private readonly parts: readonly Part[],
    setting: Setting,
  ) {
    const report = new Report(parts.flatMap(({ inventory }) => inventory.notes));
    const names = new Names(state, report);
    const shared = { ...setting, state, report, names, tagging: new Tagging(state, names, report) };
    const withdrawals = new Withdrawals(parts);
    // Of files under one name, one that cannot be read in full may be the one that gave a thing.
    const partial = new Set(parts.filter(({ inventory }) => inventory.isPartial).map(({ source }) => source));
    const runIn = (area: Area): Run => {
      const whole = parts.filter(({ inventory, source }) => !partial.has(source) && !inventory.silentOn.has(area));
      return { ...shared, withdrawals, renewed: new Set(whole.map(({ source }) => source)) };
    };
    this.run = runIn('objects');
    this.tree = new Tree(this.run);
    this.isSure = parts.every(({ inventory }) => inventory.listsObjects);
    this.entities = new Entities(runIn('people'), runIn('collections'));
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
      yield* doubtNewNames(run, tree);
      yield* doubtNewSources(run, tree);
    }
    this.entities.warnOfLeavers();
    this.policyChanges = [...this.policies.changes()];
    return this;
  }

  *changes(dropMissing: boolean): Task<Outcome> {
    const { run, tree, isSure, unchanged } = this;
    const unlocking = settleLocks(run, tree);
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
