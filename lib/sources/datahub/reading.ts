import type { Inventory, ReadOptions } from '../inventory';
import type { Tally } from '../tally';
import type { Entities, Entity } from './entities';

/** DataHub's files while they are read. */
export interface Reading {
  readonly entities: Entities;
  readonly options: ReadOptions;
  readonly inventory: Inventory;
  readonly tally: Tally;
}

/** Those of these types that are not removed. */
export const present = ({ entities }: Reading, ...types: string[]): Entity[] =>
  [...entities.values()].filter(({ type, isRemoved }) => types.includes(type) && !isRemoved);
