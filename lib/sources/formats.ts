import type { Task } from '../engine';
import { isDataHub, readDataHub } from './datahub';
import { isDbt, readDbt } from './dbt';
import type { Inventory, JsonDocument, JsonFormat, ReadOptions } from './inventory';

interface JsonReader {
  recognises(value: unknown): boolean;
  /** Reads all the format's files of one import, of which there is at least one, into an inventory for each source. */
  read(documents: readonly JsonDocument[], options: ReadOptions): Task<Inventory | Inventory[]>;
}

/** The formats are tried, and then read, in this order. */
export const JSON_READERS: Readonly<Record<JsonFormat, JsonReader>> = {
  dbt: { recognises: isDbt, read: readDbt },
  datahub: { recognises: isDataHub, read: readDataHub },
};

export const JSON_FORMATS = Object.keys(JSON_READERS) as JsonFormat[];
