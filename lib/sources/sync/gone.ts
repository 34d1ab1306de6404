/** What a source gave and no longer has, and whether anything holds it back from being dropped. */
import { BY_HAND, type Claims, claimsOf, giversOf, type Item, itemsOf, ITSELF, tagItems } from '../../model/origins';
import type { Assignment, Column, DataObject, Id } from '../../model/state';
import { walk } from '../../model/tree';
import { quote } from '../../model/values';
import type { Run } from './run';

/** In the place of a source's name: an import put it on a thing that replaces another. No import takes it back. */
export const TAKEN_OVER = 'taken-over';

export interface Stake {
  /** Why it must stay. */
  readonly keptBecause?: string;
  /** Dropping it takes along something that a person gave. */
  readonly isTouched: boolean;
}

export const isOurs = ({ renewed }: Run, item: Item<unknown>, claims: Claims): boolean =>
  giversOf(item, claims).some((giver) => renewed.has(giver));

/** Whether a source of this import gave one of these tags, which are a leaf's own or one column's. */
export const hasOurTag = (run: Run, tags: readonly Assignment[], claims: Claims, column?: string): boolean =>
  [...tagItems(tags, column)].some((item) => isOurs(run, item, claims));

/** `isSure`: the source lists what exists, so what a person put on a thing that it lacks is on nothing. */
function stakeIn({ renewed }: Run, parts: Iterable<[Item<Id>, Claims, string]>, isSure: boolean): Stake {
  let isTouched = false;
  for (const [item, claims, what] of parts) {
    const givers = giversOf(item, claims).filter((giver) => !renewed.has(giver) && giver !== TAKEN_OVER);
    const other = givers.find((giver) => giver !== BY_HAND);
    const isWhole = item.list === 'itself' || (item.list === 'columns' && what === 'it');
    if (other) return { keptBecause: `${quote(other)} also gives ${isWhole ? what : 'a part of it'}`, isTouched };
    if (givers.length > 0 && isWhole) return { keptBecause: `a person made ${what}`, isTouched };
    isTouched ||= givers.length > 0;
  }
  return isTouched && !isSure ? { keptBecause: 'a person gave a part of it', isTouched } : { isTouched };
}

export function stakeInObject(run: Run, top: DataObject, isSure: boolean): Stake {
  function* parts(): Generator<[Item<Id>, Claims, string]> {
    yield [ITSELF, claimsOf(top.origins), 'it'];
    for (const object of walk(new Map([[top.fullName, top]]))) {
      const claims = claimsOf(object.origins);
      for (const item of itemsOf(object)) yield [item, claims, quote(object.fullName)];
    }
  }
  return stakeIn(run, parts(), isSure);
}

export function stakeInColumn(run: Run, leaf: DataObject, column: Column, claims: Claims, isSure: boolean): Stake {
  const alone = { ...leaf, comment: undefined, tags: [], owners: [], in: [], reads: undefined, columns: [column] };
  const items = [...itemsOf(alone)].filter((item) => item !== ITSELF);
  return stakeIn(
    run,
    items.map((item) => [item, claims, 'it']),
    isSure,
  );
}
