/** A locked tag stands only once on a chain. An assignment that stays wins, and else the import's outermost one. */
import type { Change } from '../../model/change';
import { columnName, lineageOf } from '../../model/names';
import { claimsOf, sourceNamesOf, tagItems } from '../../model/origins';
import { type Assignment, type DataObject, nameOf, type Tag } from '../../model/state';
import { walk } from '../../model/tree';
import { quote } from '../../model/values';
import { isFromCompleteSource, type SyncContext } from './context';
import type { SourceNode, Tree } from './tree';
import type { DesiredItem } from './desired-state';

/** Where one locked tag stands. */
class Carriers {
  private readonly on = new Set<string>();
  /** For each object, one carrier below it. */
  private readonly below = new Map<string, string>();

  /** `chain` ends in the carrier. */
  add(chain: readonly string[]): void {
    const carrier = chain.at(-1) ?? '';
    this.on.add(carrier);
    for (const above of chain.slice(0, -1)) this.below.set(above, carrier);
  }

  competitorOf(chain: readonly string[]): string | undefined {
    return chain.slice(0, -1).find((above) => this.on.has(above)) ?? this.below.get(chain.at(-1) ?? '');
  }
}

const chainOf = (fullName: string, column?: string): string[] => [
  ...lineageOf(fullName),
  ...(column === undefined ? [] : [columnName(fullName, column)]),
];

function stays(run: SyncContext, tree: Tree, object: DataObject, own: Assignment, column?: string): boolean {
  const ref = nameOf(run.state.tags, own.tag);
  const { desired } = tree.nodes.get(object.fullName) ?? {};
  if (!isFromCompleteSource(run, object) || tree.isUnread(object.fullName)) return true;
  if (desired?.holds({ list: 'tags', ref, column })) return true;
  if (desired?.list.some(({ item }) => item.list === 'tags' && item.ref === ref && item.column === column)) return true;
  const claims = claimsOf(object.origins);
  return [...tagItems([own], column)].some(
    (item) =>
      sourceNamesOf(item, claims).some((sourceName) => !run.completeSources.has(sourceName)) ||
      run.holds.keeps({ kind: 'object', name: object.fullName }, { ...item, ref }),
  );
}

/** Skips the assignments that a lock refuses. The returned changes remove the locked tags that go, so that they can move. */
export function enforceLocks(run: SyncContext, tree: Tree): Change[] {
  const requested: { node: SourceNode; wanted: DesiredItem; tag: Tag; chain: string[] }[] = [];
  for (const node of tree.nodes.values()) {
    for (const wanted of node.desired.list) {
      const tag = wanted.item.list === 'tags' ? run.state.tags.byName.get(wanted.item.ref) : undefined;
      if (tag?.locked) requested.push({ node, wanted, tag, chain: chainOf(node.fullName, wanted.item.column) });
    }
  }
  if (requested.length === 0) return [];
  const locks = new Map(requested.map(({ tag }) => [tag.id, { tag, carriers: new Carriers() }]));
  const changes: Change[] = [];
  for (const object of walk(run.state.catalogs)) {
    for (const carrier of [object, ...object.columns]) {
      const column = 'name' in carrier ? carrier.name : undefined;
      for (const own of carrier.tags) {
        const lock = locks.get(own.tag);
        if (!lock) continue;
        const chain = chainOf(object.fullName, column);
        if (stays(run, tree, object, own, column)) lock.carriers.add(chain);
        else changes.push({ op: 'tag.unassign', object: chain.at(-1) ?? '', tag: lock.tag.name });
      }
    }
  }
  const refused = new Set<DesiredItem>();
  for (const { wanted, tag, chain } of requested.sort((a, b) => a.chain.length - b.chain.length)) {
    const carriers = locks.get(tag.id)?.carriers;
    const competitor = carriers?.competitorOf(chain);
    if (competitor === undefined) carriers?.add(chain);
    else {
      const why = `it is locked, so it can stand only once on a chain, and it is on ${quote(competitor)}`;
      run.report.skip(wanted.place, `The tag ${quote(tag.name)} is left off ${quote(chain.at(-1))}: ${why}.`);
      refused.add(wanted);
    }
  }
  for (const { desired } of new Set(requested.map(({ node }) => node)))
    desired.list = desired.list.filter((wanted) => !refused.has(wanted));
  return changes;
}
