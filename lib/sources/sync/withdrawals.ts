import { append } from '../../model/maps';
import type { Item } from '../../model/origins';
import type { Sourced } from '../../model/state';
import type { Inventory, Withdrawal } from '../inventory';
import { foldCase } from '../../model/spellings';

type Kind = Withdrawal['from'];

const keyOf = (source: string, kind: Kind, name?: string, item?: Withdrawal['item']): string =>
  foldCase(JSON.stringify([source, kind, name, item?.list, item?.ref]));

/** What partial inputs take back. An item that another source also gives stays. */
export class Withdrawals {
  private readonly byKey = new Map<string, Withdrawal['item'][]>();
  /** Each source with the things that it takes something from. */
  private readonly reached = new Set<string>();

  constructor(parts: readonly { inventory: Inventory; source: string }[]) {
    for (const { inventory, source } of parts) {
      for (const { from, name, item } of inventory.withdrawals) {
        append(this.byKey, keyOf(source, from, name, item), item);
        this.reached.add(keyOf(source, from, name));
      }
    }
  }

  reaches(kind: Kind, name: string, { origins = [] }: Sourced): boolean {
    if (this.reached.size === 0) return false;
    return origins.some(({ source }) => [name, undefined].some((each) => this.reached.has(keyOf(source, kind, each))));
  }

  takes(source: string, kind: Kind, name: string, item: Item): boolean {
    if (this.reached.size === 0 || item.column !== undefined) return false;
    const fits = (taken: Withdrawal['item']): boolean =>
      taken === undefined ||
      (taken.kind === item.kind &&
        // A tag without a value is one assignment among the tag's others. An owner without a type is any of them.
        ((taken.detail === undefined && taken.list === 'owners') ||
          foldCase(taken.detail ?? '') === foldCase(item.detail ?? '')));
    const keys = [name, undefined].flatMap((each) => [keyOf(source, kind, each), keyOf(source, kind, each, item)]);
    return keys.some((key) => this.byKey.get(key)?.some(fits));
  }
}
