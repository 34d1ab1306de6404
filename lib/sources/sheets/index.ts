import { runInSlices } from '../../changes/slices';
import type { Task } from '../../engine';
import { LIMITS } from '../../model/limits';
import { InputNode } from '../../model/input-node';
import type { MappedColumn, SheetDescription, SheetMapping } from '../../model/sheet-mapping';
import { compact, mebibytes } from '../../model/values';
import { Inventory, type ReadOptions, sheetSource, type SourceFile } from '../inventory';
import { readCsv } from './csv';
import { placeOf, refusal, type Grid } from './grid';
import { hasColumnFor, layoutOf, type Layout } from './layout';
import { readObjects } from './objects';
import { readPeople } from './people';
import { SheetReader } from './reader';
import { readXlsx } from './xlsx';

export interface SheetOptions extends ReadOptions {
  readonly mapping?: SheetMapping;
  /** The entries of `mapping` that fit no header so far. Those that fit one of this file are taken out. */
  readonly unused?: Set<MappedColumn>;
}

const PREVIEW_ROWS = 5;
const [OLE_MAGIC, ZIP_MAGIC] = ['d0cf11e0', '504b0304'];

async function gridsOf(file: SourceFile): Promise<Grid[]> {
  if (file.bytes.length > LIMITS.sheetBytes)
    throw refusal(file.name, `It is larger than ${mebibytes(LIMITS.sheetBytes)}. Split it.`);
  const magic = Buffer.from(file.bytes.subarray(0, 4)).toString('hex');
  const advice = 'Save it as .xlsx without one, or as CSV.';
  if (magic === OLE_MAGIC) throw refusal(file.name, `It is an old Excel file (.xls), or has a password. ${advice}`);
  return magic === ZIP_MAGIC ? readXlsx(file) : [await readCsv(file)];
}

async function layoutsOf(
  file: SourceFile,
  mapping: SheetMapping,
  attributes: readonly string[] = [],
): Promise<Layout[]> {
  const layouts = (await gridsOf(file)).flatMap((grid) => layoutOf(grid, mapping, attributes) ?? []);
  if (layouts.length === 0) throw refusal(file.name, 'It is empty.');
  return layouts;
}

function* inventoryOf(name: string, layouts: readonly Layout[], options: ReadOptions): Task<Inventory> {
  const inventory = new Inventory('sheet', sheetSource(name));
  const faults = new InputNode();
  const hasData = layouts.some(({ isForeign }) => !isForeign);
  const sheets: SheetReader[] = [];
  for (const layout of layouts) {
    const { grid, header, problem, isForeign } = layout;
    if (!problem) sheets.push(new SheetReader(layout, inventory, options, faults));
    else if (isForeign && hasData) inventory.skip(grid.name, problem);
    else faults.fault(`${placeOf(grid.name, header.number)}: ${problem}`);
  }
  for (const sheet of sheets) yield* sheet.noteTheRest();
  const people = sheets.filter(({ layout }) => layout.form === 'people');
  yield* readPeople(inventory, people);
  yield* readObjects(sheets.filter((sheet) => !people.includes(sheet)));
  faults.refuseIfFaulty();
  return inventory;
}

/** Reads a CSV, TSV or XLSX file, which is one source. A `Refusal` names every row that is at fault. */
export async function readSheet(file: SourceFile, options: SheetOptions = {}): Promise<Inventory> {
  const { mapping = [], unused = new Set() } = options;
  const layouts = await layoutsOf(file, mapping, options.known?.attributes);
  for (const entry of unused) if (layouts.some((layout) => hasColumnFor(layout, entry))) unused.delete(entry);
  return runInSlices(inventoryOf(file.name, layouts, options));
}

/** For the mapping step: each worksheet's headers, their meaning under `mapping`, and its first rows. Refuses only what is no sheet. */
export async function describeSheet(
  file: SourceFile,
  mapping: SheetMapping = [],
  attributes?: readonly string[],
): Promise<SheetDescription[]> {
  return (await layoutsOf(file, mapping, attributes)).map(({ grid, header, columns, rows, form, problem }) =>
    compact({
      name: grid.name,
      headerRow: header.number,
      columns: columns.map(({ at: _, ...column }) => compact(column)),
      rows: rows.slice(0, PREVIEW_ROWS).map(({ cells }) => columns.map(({ at }) => cells[at] ?? '')),
      rowCount: rows.length,
      form: problem ? undefined : form,
      problem,
    }),
  );
}
