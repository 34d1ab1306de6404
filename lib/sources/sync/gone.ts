/** What a source gave and no longer has, and whether anything holds it back from being dropped. */
import {
  BY_HAND,
  type Claims,
  claimsOf,
  sourceNamesOf,
  type Item,
  itemsOf,
  ITSELF,
  tagItems,
} from '../../model/origins';
import type { Assignment, Column, DataObject, Id } from '../../model/state';
import { walk } from '../../model/tree';
import { quote } from '../../model/values';
import type { SyncContext } from './context';

/** The source name of an item that a successor took over from its predecessor. No import removes such an item. */
export const TAKEN_OVER = 'taken-over';

export interface DropCheck {
  /** Why the object or column must stay. */
  readonly keptBecause?: string;
  /** Dropping it takes along something that a person gave. */
  readonly isTouched: boolean;
}

export const isOurs = ({ completeSources }: SyncContext, item: Item<unknown>, claims: Claims): boolean =>
  sourceNamesOf(item, claims).some((sourceName) => completeSources.has(sourceName));

/** Whether a source of this import gave one of these tags, which are a leaf's own or one column's. */
export const hasOurTag = (run: SyncContext, tags: readonly Assignment[], claims: Claims, column?: string): boolean =>
  [...tagItems(tags, column)].some((item) => isOurs(run, item, claims));

/** An item, the claims of its object, and the object as a sentence names it. */
type Part = readonly [Item<Id>, Claims, string];

/** A person's tags or owners do not keep an object that is known to have gone. */
function checkDrop({ completeSources, isSure }: SyncContext, parts: Iterable<Part>): DropCheck {
  let isTouched = false;
  for (const [item, claims, what] of parts) {
    const sourceNames = sourceNamesOf(item, claims).filter(
      (sourceName) => !completeSources.has(sourceName) && sourceName !== TAKEN_OVER,
    );
    const other = sourceNames.find((sourceName) => sourceName !== BY_HAND);
    const isWhole = item.list === 'itself' || (item.list === 'columns' && what === 'it');
    if (other) return { keptBecause: `${quote(other)} also gives ${isWhole ? what : 'a part of it'}`, isTouched };
    if (sourceNames.length > 0 && isWhole) return { keptBecause: `a person made ${what}`, isTouched };
    isTouched ||= sourceNames.length > 0;
  }
  return isTouched && !isSure ? { keptBecause: 'a person gave a part of it', isTouched } : { isTouched };
}

export function checkObjectDrop(run: SyncContext, top: DataObject): DropCheck {
  function* parts(): Generator<Part> {
    yield [ITSELF, claimsOf(top.origins), 'it'];
    for (const object of walk(new Map([[top.fullName, top]]))) {
      const claims = claimsOf(object.origins);
      for (const item of itemsOf(object)) yield [item, claims, quote(object.fullName)];
    }
  }
  return checkDrop(run, parts());
}

export function checkColumnDrop(run: SyncContext, leaf: DataObject, column: Column, claims: Claims): DropCheck {
  const alone = { ...leaf, comment: undefined, tags: [], owners: [], in: [], reads: undefined, columns: [column] };
  const items = [...itemsOf(alone)].filter((item) => item !== ITSELF);
  const parts = items.map((item): Part => [item, claims, 'it']);
  return checkDrop(run, parts);
}
