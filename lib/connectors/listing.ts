/** What the live sources share: an engine's own list of its tables, put into an inventory. */
import type { EngineRelation, EngineView } from '../model/engine-views';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { reachable } from '../model/maps';
import { formatName, normalize } from '../model/names';
import { counted, quote } from '../model/values';
import type { Inventory, ObjectPath } from '../sources/inventory';

export interface LiveOptions {
  /** Our name for the database, or for the one Trino catalog that the URL names. */
  readonly catalog?: string;
  readonly signal?: AbortSignal;
}

export type ListedColumn = readonly [name: string, dataType: string, comment: string | null, engineId?: string];

export interface ListedTable {
  readonly schema: string;
  readonly name: string;
  readonly isView: boolean;
  readonly comment?: string | null;
  readonly engineId?: string;
  readonly isParent?: boolean;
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
  object.engineId = table.engineId;
  object.isParent = table.isParent;
  object.hasAllColumns = table.columns !== undefined;
  if (!table.columns) inventory.warn(place, 'Its columns could not be listed, so those known here stay as they are.');
  for (const [name, dataType, comment, engineId] of table.columns ?? []) {
    if (object.columns.has(normalize(name))) inventory.skip(`${place}, column ${quote(name)}`, TWIN);
    else Object.assign(inventory.column(object, name, place), { dataType, comment: comment || undefined, engineId });
  }
}

/** `catalog` is our name for the one that was asked. `isLeftOut` picks the sources that the import does not bring in. */
export function addViews(
  inventory: Inventory,
  catalog: string,
  views: readonly EngineView[],
  isLeftOut: (path: ObjectPath) => boolean,
): void {
  const pathOf = (relation: EngineRelation): ObjectPath => ({
    catalog: relation.catalog ?? catalog,
    schemas: [relation.schema],
    leaf: relation.name,
  });
  const nameOf = (relation: EngineRelation): string => normalize(formatName(pathOf(relation)));
  const hidden = new Map(views.filter((view) => isLeftOut(pathOf(view))).map((view) => [nameOf(view), view]));
  for (const view of views) {
    const object = inventory.objects.get(nameOf(view));
    if (!object) continue;
    // A view that is left out is looked through, to what it reads in turn.
    const readers = reachable([view], ({ reads }) => reads.flatMap((source) => hidden.get(nameOf(source)) ?? []));
    const reads = [...readers.keys()]
      .flatMap((reader) => reader.reads)
      .map((source) => ({ path: pathOf(source), columns: source.columns, isLeftOut: isLeftOut(pathOf(source)) }));
    object.view ??= { reads, definitionHash: view.definitionHash };
  }
}
