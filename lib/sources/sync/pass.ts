import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import type { State } from '../../model/state';
import type { Area, Inventory } from '../inventory';
import { doubtNewNames, doubtNewSources } from './doubts';
import { Entities } from './entities';
import { settleLocks } from './locks';
import { Names } from './names';
import { ObjectChanges } from './objects';
import { Policies } from './policies';
import { readViews } from './reads';
import { Report } from './report';
import type { Gone } from './result';
import type { Run, Setting } from './run';
import { Tagging } from './tagging';
import { Tree } from './tree';
import { Withdrawals } from './withdrawals';

/** An inventory, and the name under which it is remembered. */
export interface Part {
  readonly inventory: Inventory;
  readonly source: string;
}

/** One comparison of the sources with a state, by name. Call `read`, and then `changes` once. */
export class Pass {
  readonly run: Run;
  readonly tree: Tree;
  /** Every source lists what exists. */
  readonly isSure: boolean;
  private readonly entities: Entities;
  private readonly policies: Policies;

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
    return this;
  }

  *changes(dropMissing: boolean): Task<{ changes: Change[]; gone: Gone[] }> {
    const { run, tree, isSure } = this;
    if (!isSure) {
      yield* doubtNewNames(run, tree);
      yield* doubtNewSources(run, tree);
    }
    const unlocking = settleLocks(run, tree);
    const objects = new ObjectChanges(run, tree, { dropMissing, isSure });
    yield* objects.make();
    const { creations } = run.names;
    const changes = [
      ...creations,
      ...this.entities.changes(),
      ...unlocking,
      ...objects.changes,
      ...this.policies.changes(),
    ];
    return { changes, gone: objects.gone };
  }
}
