import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';

export type Cells = readonly string[];

export interface SheetRow {
  /** Counted from 1, as a spreadsheet does. */
  readonly number: number;
  readonly cells: Cells;
}

/** A CSV file or one worksheet, as trimmed text and without its empty rows. */
export interface Grid {
  readonly name: string;
  readonly rows: readonly SheetRow[];
  readonly isCsv?: boolean;
  /** A text file whose last row has no line break after it. */
  readonly endsInRow?: boolean;
  readonly isHidden?: boolean;
}

/** Stands for a formula whose result the workbook does not hold. */
export const UNCALCULATED = '#UNCALCULATED!';

/** Text pasted from a web page or a chat often ends in characters of no width, which `trim` leaves. */
export const trimmed = (cell: string): string => /[^\s\u200b\u2060](?:.*[^\s\u200b\u2060])?/s.exec(cell)?.[0] ?? '';

export const filledIn = (cells: Cells): number => cells.reduce((count, cell) => (cell ? count + 1 : count), 0);

export const placeOf = (sheet: string, row: number): string => `${sheet}, row ${row}`;

export const refusal = (place: string, cause: string): Refusal => new Refusal('invalid', `${place}: ${cause}`);

/** Refuses rows, columns or cells past their limits. */
export function checkExtent(name: string, extent: { rows: number; columns: number; cells: number }): void {
  const most = { rows: LIMITS.sheetRows, columns: LIMITS.sheetColumns, cells: LIMITS.sheetCells };
  for (const what of ['rows', 'columns', 'cells'] as const) {
    if (extent[what] <= most[what]) continue;
    const limit = most[what].toLocaleString('en');
    throw refusal(name, `It reaches over more than ${limit} ${what}. Split it, or delete what lies beyond the data.`);
  }
}
