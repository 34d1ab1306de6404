import type { Inventory, ReadOptions } from '../inventory';
import type { NoteCounter } from '../note-counter';
import type { DataHubEntities, DataHubEntity } from './entities';

/** DataHub's files while they are read. */
export interface DataHubContext {
  readonly entities: DataHubEntities;
  readonly options: ReadOptions;
  readonly inventory: Inventory;
  readonly noteCounter: NoteCounter;
}

/** The entities of these types that are not removed. */
export const present = ({ entities }: DataHubContext, ...types: string[]): DataHubEntity[] =>
  [...entities.values()].filter(({ type, isRemoved }) => types.includes(type) && !isRemoved);
