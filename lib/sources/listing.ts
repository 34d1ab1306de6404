/** What the live sources share: an engine's own list of its tables, put into an inventory. */
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { formatName, normalize } from '../model/names';
import { counted, quote } from '../model/values';
import type { Inventory } from './inventory';

export interface LiveOptions {
  /** Our name for the database, or for the one Trino catalog that the URL names. */
  readonly catalog?: string;
  readonly signal?: AbortSignal;
}

export type ListedColumn = readonly [name: string, dataType: string, comment: string | null];

export interface ListedTable {
  readonly schema: string;
  readonly name: string;
  readonly isView: boolean;
  readonly comment?: string | null;
  /** Absent if the engine would not list them. */
  readonly columns?: readonly ListedColumn[];
}

const TWIN = 'Another name there differs from it only in how its accents are encoded.';

export function requireFewColumns(count: number, url: string): void {
  if (count <= LIMITS.liveColumns) return;
  throw new Refusal(
    'invalid',
    `${url} has more than ${counted(LIMITS.liveColumns, 'column')}, the most for one import.`,
  );
}

export function addTable(inventory: Inventory, catalog: string, table: ListedTable): void {
  const path = { catalog, schemas: [table.schema], leaf: table.name };
  const place = formatName(path);
  if (inventory.objects.has(normalize(place))) return inventory.skip(place, TWIN);
  const object = inventory.object(path, place);
  object.type = table.isView ? 'VIEW' : 'TABLE';
  object.comment = table.comment || undefined;
  object.hasAllColumns = table.columns !== undefined;
  if (!table.columns) inventory.warn(place, 'Its columns could not be listed, so those known here stay as they are.');
  for (const [name, dataType, comment] of table.columns ?? []) {
    if (object.columns.has(normalize(name))) inventory.skip(`${place}, column ${quote(name)}`, TWIN);
    else Object.assign(inventory.column(object, name, place), { dataType, comment: comment || undefined });
  }
}
