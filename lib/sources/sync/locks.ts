/** A locked tag stands only once on a chain. What stays comes first, then of the import's own the outermost. */
import type { Change } from '../../model/change';
import { columnName, lineageOf } from '../../model/names';
import { claimsOf, giversOf, tagItems } from '../../model/origins';
import type { DataObject, Tag } from '../../model/state';
import { walk } from '../../model/tree';
import { quote } from '../../model/values';
import { isRenewed, type Run } from './run';
import type { Node, Tree } from './tree';
import type { Wish } from './wishes';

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

  rivalOf(chain: readonly string[]): string | undefined {
    return chain.slice(0, -1).find((above) => this.on.has(above)) ?? this.below.get(chain.at(-1) ?? '');
  }
}

const chainOf = (fullName: string, column?: string): string[] => [
  ...lineageOf(fullName),
  ...(column === undefined ? [] : [columnName(fullName, column)]),
];

function stays(
  run: Run,
  tree: Tree,
  object: DataObject,
  tag: Tag,
  carrier: Pick<DataObject, 'tags'>,
  column?: string,
): boolean {
  const { wishes } = tree.nodes.get(object.fullName) ?? {};
  if (!isRenewed(run, object) || tree.isUnread(object.fullName)) return true;
  if (wishes?.holds({ list: 'tags', ref: tag.name, column })) return true;
  if (wishes?.list.some(({ item }) => item.list === 'tags' && item.ref === tag.name && item.column === column))
    return true;
  const claims = claimsOf(object.origins);
  const items = [
    ...tagItems(
      carrier.tags.filter((own) => own.tag === tag.id),
      column,
    ),
  ];
  return items.some(
    (item) =>
      giversOf(item, claims).some((giver) => !run.renewed.has(giver)) ||
      run.holds.keeps({ kind: 'object', name: object.fullName }, { ...item, ref: tag.name }),
  );
}

/** Skips the wishes that a lock refuses. The changes take off the locked tags that go, so that those can move. */
export function settleLocks(run: Run, tree: Tree): Change[] {
  const wished: { node: Node; wish: Wish; tag: Tag; chain: string[] }[] = [];
  for (const node of tree.nodes.values()) {
    for (const wish of node.wishes.list) {
      const tag = wish.item.list === 'tags' ? run.state.tags.byName.get(wish.item.ref) : undefined;
      if (tag?.locked) wished.push({ node, wish, tag, chain: chainOf(node.fullName, wish.item.column) });
    }
  }
  if (wished.length === 0) return [];
  const locks = new Map(wished.map(({ tag }) => [tag.id, { tag, carriers: new Carriers() }]));
  const changes: Change[] = [];
  for (const object of walk(run.state.catalogs)) {
    for (const carrier of [object, ...object.columns]) {
      const column = 'name' in carrier ? carrier.name : undefined;
      for (const { tag, carriers } of carrier.tags.flatMap((own) => locks.get(own.tag) ?? [])) {
        const chain = chainOf(object.fullName, column);
        if (stays(run, tree, object, tag, carrier, column)) carriers.add(chain);
        else changes.push({ op: 'tag.unassign', object: chain.at(-1) ?? '', tag: tag.name });
      }
    }
  }
  const refused = new Set<Wish>();
  for (const { wish, tag, chain } of wished.sort((a, b) => a.chain.length - b.chain.length)) {
    const carriers = locks.get(tag.id)?.carriers;
    const rival = carriers?.rivalOf(chain);
    if (rival === undefined) carriers?.add(chain);
    else {
      const why = `it is locked, so it can stand only once on a chain, and it is on ${quote(rival)}`;
      run.report.skip(wish.place, `The tag ${quote(tag.name)} is left off ${quote(chain.at(-1))}: ${why}.`);
      refused.add(wish);
    }
  }
  for (const { wishes } of new Set(wished.map(({ node }) => node)))
    wishes.list = wishes.list.filter((wish) => !refused.has(wish));
  return changes;
}
