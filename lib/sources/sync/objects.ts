import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import type { ColumnDef, ObjectDef } from '../../model/definitions';
import { describeObject } from '../../model/describe';
import { columnName } from '../../model/names';
import { type Claims, claimsOf, sourceNamesOf, type Item, itemsOf, ITSELF, keyOf } from '../../model/origins';
import type { DataObject } from '../../model/state';
import { walk } from '../../model/tree';
import { compact, quote, unlessEmpty } from '../../model/values';
import { isOurs, type DropCheck, checkColumnDrop, checkObjectDrop, TAKEN_OVER } from './gone';
import { readsFor, takesBackOfView, withDefinition } from './reads';
import { reconciled, updateOf } from './reconcile';
import type { Gone } from './result';
import { isFromCompleteSource, type SyncContext } from './context';
import type { SourceNode, Tree } from './tree';
import { DesiredState } from './desired-state';

/** A sheet's data type only fills a gap. Columns keep their order, unless a source that lists them all has new ones. */
function columnsFor(node: SourceNode | undefined, old: readonly ColumnDef[] = []): ColumnDef[] | undefined {
  const own = new Map(old.map((column) => [column.name, column]));
  const named = [...(node?.columns.keys() ?? [])];
  const leads = node?.hasAllColumns && named.some((name) => !own.has(name));
  const columns = [...new Set(leads ? [...named, ...own.keys()] : [...own.keys(), ...named])].map((name) => {
    const { dataType, overridesType, engineId } = node?.columns.get(name) ?? {};
    const column = own.get(name);
    return {
      name,
      ...column,
      dataType: overridesType ? (dataType ?? column?.dataType) : (column?.dataType ?? dataType),
      // A column that has gone loses its id, which a rebuilt table gives to another.
      engineId: node?.engineId === undefined ? column?.engineId : engineId,
    };
  });
  return unlessEmpty(columns);
}

/** The changes to catalogs, schemas, leaves and columns. */
export class ObjectChanges {
  private readonly changes: Change[] = [];

  constructor(
    private readonly run: SyncContext,
    private readonly tree: Tree,
    /** The objects that are as the sources say and have nothing to report. They are added here, and not looked at again. */
    private readonly unchanged: Set<DataObject>,
  ) {}

  *make(): Task<Change[]> {
    yield* this.visit(this.run.state.catalogs, false);
    for (const node of this.tree.nodes.values()) {
      if (node.existing) continue;
      const { fullName, platform, engineId, desired } = node;
      const type = node.views?.some(({ reads }) => reads.length > 0) ? 'VIEW' : (node.type ?? 'TABLE');
      const reads = readsFor(this.run, node);
      const frame: ObjectDef = { type, fullName, platform, engineId, columns: columnsFor(node), reads };
      const def = reconciled(this.run, { kind: 'object', name: fullName, frame, desired });
      this.changes.push({ op: 'object.create', value: type === 'VIEW' ? withDefinition(this.run, node, def) : def });
      yield;
    }
    return this.changes;
  }

  private get said(): number {
    return this.changes.length + this.run.report.gone.length + this.run.report.notes.length;
  }

  /** With `isListed`, an ancestor is already listed as gone, which covers all below it. */
  private *visit(objects: DataObject['children'], isListed: boolean): Task<void> {
    const { run, tree, unchanged } = this;
    for (const object of objects.values()) {
      const { fullName, type } = object;
      const node = tree.nodes.get(fullName);
      const takesBack = isFromCompleteSource(run, object) && !tree.isUnread(fullName);
      const claims = claimsOf(takesBack ? object.origins : []);
      const isGone = !node && isOurs(run, ITSELF, claims);
      const check = isGone && !isListed ? checkObjectDrop(run, object) : undefined;
      const listed = check && this.list({ fullName, type }, check);
      if (listed && run.dropMissing) {
        this.drop(object);
        continue;
      }
      if (!unchanged.has(object) && (node || takesBack || run.withdrawals.reaches('object', fullName, object))) {
        const said = this.said;
        this.update(object, node, claims, { takesBack, isGone });
        if (this.said === said) unchanged.add(object);
      }
      yield;
      if (object.children.size > 0) yield* this.visit(object.children, isListed || !!listed);
    }
  }

  /** Lists an object or column as gone, and says whether it can be dropped. */
  private list(thing: Gone, check: DropCheck): boolean {
    const restriction = check.keptBecause ? undefined : this.run.holds.whyNotDropped(thing.fullName);
    const keptBecause = check.keptBecause ?? restriction;
    this.run.report.gone.push(compact({ ...thing, keptBecause, isRestricted: restriction ? true : undefined }));
    if (this.run.dropMissing && !keptBecause && check.isTouched)
      this.run.report.warn(thing.fullName, `Dropping ${quote(thing.fullName)} takes along what people put on it.`);
    return !keptBecause;
  }

  private drop(top: DataObject): void {
    this.changes.push({ op: 'object.delete', name: top.fullName });
    for (const object of [top, ...walk(top.children)])
      for (const item of itemsOf(object)) if (!item.isCovered) this.run.report.count(item, 'removed');
  }

  private update(
    object: DataObject,
    node: SourceNode | undefined,
    claims: Claims,
    is: { takesBack: boolean; isGone: boolean },
  ): void {
    const { run } = this;
    const dropped = new Set<string>();
    /** On request, the source lets go of what it no longer has and someone else gives. */
    const released = new Set<string>();
    const release = (item: Item): void => {
      if (run.dropMissing && sourceNamesOf(item, claims).some((sourceName) => !run.completeSources.has(sourceName)))
        released.add(keyOf(item));
    };
    if (is.isGone) release(ITSELF);
    for (const column of node?.hasSomeColumns && !node.hasAllColumns ? [] : object.columns) {
      const item: Item = { list: 'columns', ref: column.name };
      const isDisproved = node?.hasAllColumns && sourceNamesOf(item, claims).includes(TAKEN_OVER);
      if (node?.columns.has(column.name) || !(isDisproved || isOurs(run, item, claims))) continue;
      release(item);
      const thing: Gone = { fullName: columnName(object.fullName, column.name), type: 'COLUMN' };
      const isListed = !is.isGone && this.list(thing, checkColumnDrop(run, object, column, claims));
      if (isListed && run.dropMissing) dropped.add(column.name);
    }

    const old = describeObject(run.state, object);
    const staying = old.columns.filter(({ name }) => !dropped.has(name));
    // An id that the source has under another name is no longer this object's.
    const engineId = node?.engineId ?? (this.tree.hasEngineId(object) ? undefined : old.engineId);
    const reads = readsFor(run, node, old);
    const def = reconciled<ObjectDef>(run, {
      kind: 'object',
      name: object.fullName,
      old,
      frame: { ...old, platform: old.platform ?? node?.platform, engineId, columns: columnsFor(node, staying), reads },
      desired: node?.desired ?? new DesiredState(),
      isTakenBack: (item, usually, sourceName) =>
        takesBackOfView(node, item, sourceName) ??
        (run.completeSources.has(sourceName)
          ? is.takesBack && (usually || (released.size > 0 && released.has(keyOf(item))))
          : usually),
    });
    const update = updateOf(old, object.type === 'VIEW' ? withDefinition(run, node, def, old) : def);
    if (old.reads && update && 'reads' in update.value) run.report.removesAny = true;
    if (update) this.changes.push({ op: 'object.update', name: object.fullName, ...update });
  }
}
