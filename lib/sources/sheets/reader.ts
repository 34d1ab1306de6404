import type { Task } from '../../engine';
import { groupBy } from '../../model/maps';
import { normalize } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import type { SheetField } from '../../model/sheet-mapping';
import { counted, quote } from '../../model/values';
import type { Inventory, ReadOptions } from '../inventory';
import { filledIn, placeOf, UNCALCULATED, type Cells, type SheetRow } from './grid';
import { NAME_FIELDS } from './headers';
import type { Layout, SheetColumn } from './layout';

const CELL_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NULL!|NUM!|SPILL!|CALC!|ERROR!)$/;
/** How the warehouses' exports write SQL's NULL. */
const SQL_NULL = /^(null|\\{1,2}N)$/i;
const ON_ONE_LINE: readonly SheetField[] = [...NAME_FIELDS, 'urn', 'tag', 'value', 'tagColumn'];
const TOTALS = /^(grand )?totals?:?$/i;
const FREE_TEXT = /^(notes?|remarks?|comments)$/i;

/** Walks the rows of one sheet for the reader of its form. Faults are collected, so that all are reported at once. */
export class SheetReader {
  /** The place of the row that is being read. */
  place = '';
  private cells: Cells = [];
  private readonly byField: ReadonlyMap<SheetField, SheetColumn[]>;
  private readonly used: readonly SheetColumn[];
  private readonly said = new Set<string>();

  constructor(
    readonly layout: Layout,
    readonly inventory: Inventory,
    readonly options: ReadOptions,
    private readonly faults: InputNode,
  ) {
    this.used = layout.columns.filter(({ field }) => field !== 'ignore');
    this.byField = groupBy(this.used, ({ field }) => field);
  }

  columns(field: SheetField): readonly SheetColumn[] {
    return this.byField.get(field) ?? [];
  }

  has(field: SheetField): boolean {
    return this.byField.has(field);
  }

  at(column: SheetColumn): string {
    const cell = this.cells[column.at] ?? '';
    const { form } = this.layout;
    return (form === 'snowflake' || form === 'databricks') && SQL_NULL.test(cell) ? '' : cell;
  }

  /** Empty if the sheet has no such column. */
  cell(field: SheetField): string {
    const column = this.byField.get(field)?.[0];
    return column ? this.at(column) : '';
  }

  fault(cause: string): undefined {
    return this.faults.fault(`${this.place}: ${cause}`);
  }

  skip(reason: string): undefined {
    this.inventory.skip(this.place, reason);
  }

  /** Warns at the first row to which the reason applies, or at the first with that `cause`. */
  warnOnce(reason: string, cause = reason): void {
    if (!this.said.has(cause)) this.inventory.warn(this.place, reason);
    this.said.add(cause);
  }

  /** Calls `read` on each row that holds data. */
  *each(read: () => void): Task<void> {
    const { grid, header, rows } = this.layout;
    for (const row of rows) {
      this.place = placeOf(grid.name, row.number);
      this.cells = row.cells;
      // Exports that were joined repeat their header.
      const isHeader = this.used.every(({ at }) => row.cells[at] === header.cells[at]);
      const remark = isHeader ? undefined : this.whyNoData();
      if (remark) this.skip(remark);
      else if (!isHeader) {
        const flaw = this.flawOfShape(row) ?? this.flawOfCells();
        if (flaw) this.fault(flaw);
        else read();
      }
      yield;
    }
  }

  /** Notes what the rows' reader never sees: titles, and columns that are left out. */
  *noteTheRest(): Task<void> {
    const { grid, titles, header, rows, columns, form } = this.layout;
    const place = placeOf(grid.name, header.number);
    if (grid.isHidden) this.inventory.warn(grid.name, 'This worksheet is hidden. It was read like the others.');
    if (rows.length === 0) this.inventory.warn(place, 'There are no rows below the header.');
    for (const { number, cells } of titles)
      this.inventory.skip(placeOf(grid.name, number), `${quote(cells.find(Boolean))} stands above the header.`);
    for (const { header: name, known } of this.columns('tagColumn'))
      if (!known && FREE_TEXT.test(name))
        this.inventory.warn(place, `The column ${quote(name)} is read as a tag. If it holds none, map it otherwise.`);

    const filled: number[] = [];
    for (const { cells } of rows) {
      for (const [at, cell] of cells.entries()) if (cell) filled[at] = (filled[at] ?? 0) + 1;
      yield;
    }
    const byPosition = new Map(columns.map((column) => [column.at, column]));
    filled.forEach((count, at) => {
      const column = byPosition.get(at);
      if (column && column.field !== 'ignore') return;
      const which = column ? `The column ${quote(column.header)}` : `Column ${at + 1}`;
      const why = !column ? 'has no header' : column.known ? 'is not used' : 'is not recognised';
      const advice = column?.known === false && form === 'people' ? ' To import it, map it to an attribute.' : '';
      this.inventory.skip(place, `${which} ${why}: ${counted(count, 'cell')} left out.${advice}`);
    });
  }

  /** A remark such as `(12 rows)` would otherwise become a catalog, or a user. */
  private whyNoData(): string | undefined {
    const [first = ''] = this.cells;
    const isAlone = this.layout.columns.length > 1 && filledIn(this.cells) === 1;
    const remark = this.layout.form === 'people' ? /^[#(]|^total\b/i : /^[#(]|^total$|^[^.]*\s/i;
    const isRule = first !== '' && !/[\p{L}\p{N}]/u.test(first);
    if (isAlone && (isRule || remark.test(first)))
      return `${quote(first)} stands alone in its row, and is taken for a remark.`;
    const isTotals = TOTALS.test(first) && this.cells.slice(1).every((cell) => !/\p{L}/u.test(cell));
    return isTotals && this.layout.columns.length > 1 ? `${quote(first)} is taken for a row of totals.` : undefined;
  }

  private flawOfShape(row: SheetRow): string | undefined {
    const { grid, header, rows } = this.layout;
    const [{ length }, width] = [row.cells, header.cells.length];
    if (!grid.isCsv || length === width) return undefined;
    const mismatch = `The row has ${counted(length, 'cell')} and the header ${width}.`;
    if (row.cells.slice(width).some(Boolean))
      return `${mismatch} Put a cell that holds the separator in quotation marks.`;
    // Some people leave out the empty cells at the end of a row, but then not only in the last.
    const isCut =
      length < width &&
      grid.endsInRow &&
      row === rows.at(-1) &&
      !rows.some((other) => other !== row && other.cells.length === length);
    return isCut ? `${mismatch} The file seems cut off. If it is whole, end it with a line break.` : undefined;
  }

  private flawOfCells(): string | undefined {
    for (const { at, header, field } of this.used) {
      const cell = this.cells[at];
      if (!cell) continue;
      if (cell === UNCALCULATED)
        return `The formula under ${quote(header)} has no stored result. Open the workbook and save it again.`;
      if (CELL_ERROR.test(cell)) return `The cell under ${quote(header)} holds the error ${cell}.`;
      if (/[\r\n]/.test(cell) && ON_ONE_LINE.includes(field))
        return `The cell ${quote(cell)} under ${quote(header)} holds a line break.`;
      // Taken as it is, it would be another object, which looks like the one that was meant.
      if (NAME_FIELDS.includes(field) && (cell.endsWith('.') || cell.normalize('NFKC') !== normalize(cell)))
        this.warnOnce(`The name ${quote(cell)} ends in a dot or holds a look-alike character. It is taken as it is.`);
    }
    return undefined;
  }
}
