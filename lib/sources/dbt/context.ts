import type * as z from 'zod';
import type { Inventory } from '../inventory';
import { salvage } from '../salvage';
import type { NoteCounter } from '../note-counter';
import type { Project } from './artifacts';

/** One project while it is read. */
export interface DbtContext {
  readonly project: Project;
  readonly inventory: Inventory;
  readonly noteCounter: NoteCounter;
  readonly catalog: string;
}

/** What can be read of an entry. */
export const read = <T extends z.ZodType>(
  { inventory }: DbtContext,
  schema: T,
  value: unknown,
  place: string,
): z.output<T> | undefined => salvage(schema, value, (flaw) => inventory.unreadable(place, 'This', flaw));
