import readWorkbook from 'read-excel-file/universal';
import { runInSlices } from '../../changes/slices';
import type { Task } from '../../engine';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { formatTime } from '../../model/time';
import { mebibytes } from '../../model/values';
import type { SourceFile } from '../inventory';
import { filledIn, refusal, trimmed, type Grid, type SheetRow } from './grid';
import { scanWorkbook, type WorksheetScan } from './xlsx-scan';

/** As a spreadsheet shows it: whole numbers digit for digit, and others to its 15 digits, so 0.1 + 0.2 is 0.3. */
const numberText = (stored: string): string =>
  /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));

function cellText(value: unknown): string {
  if (!(value instanceof Date)) return trimmed(String(value ?? ''));
  // A date is stored as a fraction of days, which is exact only to the second. It has no zone.
  return formatTime(Math.round(value.getTime() / 1000) * 1000).replace(/(T00:00:00)?Z$/, '');
}

function* rowsOf(data: readonly (readonly unknown[])[], { errors, merges }: WorksheetScan): Task<SheetRow[]> {
  const table: (string[] | undefined)[] = [];
  for (const values of data) {
    table.push(values.map(cellText));
    yield;
  }
  const write = (row: number, column: number, text: string): void => {
    const cells = (table[row - 1] ??= []);
    while (cells.length < column) cells.push('');
    cells[column - 1] = text;
  };
  for (const { row, column, text } of errors) write(row, column, text);
  for (const { row, column, lastRow } of merges) {
    const text = table[row - 1]?.[column - 1];
    for (let below = row + 1; text && below <= Math.min(lastRow, table.length); below++) write(below, column, text);
    yield;
  }
  return table.flatMap((cells, at) => (cells && filledIn(cells) > 0 ? { number: at + 1, cells } : []));
}

/** A grid for each worksheet. A cell that is merged downwards counts in each of its rows. */
export async function readXlsx(file: SourceFile): Promise<Grid[]> {
  try {
    const scans = await scanWorkbook(file);
    const sheets = await readWorkbook(new Blob([file.bytes as Uint8Array<ArrayBuffer>]), { parseNumber: numberText });
    const grids: Grid[] = [];
    let characters = 0;
    for (const [at, scanned] of scans.entries()) {
      const { sheet, data = [] } = sheets[at] ?? {};
      const rows = await runInSlices(rowsOf(data, scanned));
      // One shared or merged text can stand in every cell.
      for (const { cells } of rows) for (const cell of cells) characters += cell.length;
      if (characters > LIMITS.unpackedSheetBytes)
        throw refusal(file.name, `Its cells hold more than ${mebibytes(LIMITS.unpackedSheetBytes)} of text. Split it.`);
      grids.push({ name: `${file.name} [${sheet}]`, rows, isHidden: scanned.isHidden });
    }
    return grids;
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw refusal(file.name, 'The workbook is cut off or damaged. Save or download it again.');
  }
}
