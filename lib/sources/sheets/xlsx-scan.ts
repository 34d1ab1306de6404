/**
 * A first, streamed pass over a workbook. It holds the limits before anything is kept in memory, and finds what the
 * reading library passes over in silence: errors in cells, formulas without a result, merged cells and hidden sheets.
 */
import { Parser } from 'saxen';
import { fromBufferPromise, type Entry, type ZipFile } from 'yauzl';
import { LIMITS } from '../../model/limits';
import { mebibytes } from '../../model/values';
import type { SourceFile } from '../inventory';
import { checkExtent, refusal, UNCALCULATED } from './grid';

/** Both counted from 1. */
export interface CellAddress {
  readonly row: number;
  readonly column: number;
}

export interface WorksheetScan {
  readonly isHidden: boolean;
  readonly errors: (CellAddress & { readonly text: string })[];
  /** The first column of each merged range. */
  readonly merges: (CellAddress & { readonly lastRow: number })[];
}

type Attributes = Record<string, string | undefined>;

interface Listener {
  open(name: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const local = (name: string): string => name.slice(name.indexOf(':') + 1);

const ADDRESS = /^([A-Z]+)(\d+)$/;

function addressOf(reference = ''): CellAddress {
  const [, letters = '', digits = '0'] = ADDRESS.exec(reference) ?? [];
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits), column };
}

/** yauzl fails as soon as an entry gives more than its stated size. */
async function scan(zip: ZipFile, entry: Entry, listener?: Listener): Promise<void> {
  const parser = new Parser()
    .on('openTag', (name, attributes) => listener?.open(local(name), attributes))
    .on('closeTag', (name) => listener?.close?.(local(name)))
    .on('text', (text) => listener?.text?.(text));
  const decoder = new TextDecoder();
  for await (const bytes of await zip.openReadStreamPromise(entry)) {
    if (listener) parser.write(decoder.decode(bytes as Buffer, { stream: true }));
  }
}

/** Fills in `scanned`, and gives the reach of the cells that hold something to `reach`. */
function worksheetListener({ errors, merges }: WorksheetScan, reach: (address: CellAddress) => void): Listener {
  let cell: Attributes = {};
  let row = 0;
  let [isFormula, inValue, value] = [false, false, ''];
  return {
    open(name, attributes) {
      inValue = name === 'v' || name === 't';
      if (name === 'c') [cell, isFormula, value] = [attributes(), false, ''];
      else if (name === 'f') isFormula = true;
      else if (name === 'row') reach({ row: (row = Number(attributes().r) || row + 1), column: 0 });
      else if (name === 'mergeCell') {
        const [first, last] = (attributes().ref ?? '').split(':').map((reference) => addressOf(reference));
        if (first && last && last.row > first.row) merges.push({ ...first, lastRow: last.row });
      }
    },
    text(text) {
      if (inValue) value += text;
    },
    close(name) {
      inValue = false;
      if (name !== 'c') return;
      const isUncalculated = isFormula && value === '' && cell.t !== 'str';
      if (value === '' && !isUncalculated) return;
      // The library would make a column of any text, and fill the row up to it.
      if (!ADDRESS.test(cell.r ?? '')) throw new Error('A cell has no address.');
      const address = addressOf(cell.r);
      reach({ row: Math.max(row, address.row), column: address.column });
      if (isUncalculated || cell.t === 'e') errors.push({ ...address, text: value || UNCALCULATED });
    },
  };
}

async function entriesOf(name: string, zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > LIMITS.workbookParts) throw refusal(name, `It has more than ${LIMITS.workbookParts} parts.`);
  const entries = new Map<string, Entry>();
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.xml(\.rels)?$/.test(entry.fileName)) continue;
    if (entries.has(entry.fileName)) throw new Error('A part stands twice.');
    entries.set(entry.fileName, entry);
    size += entry.uncompressedSize;
  }
  if (size <= LIMITS.unpackedSheetBytes) return entries;
  throw refusal(name, `It unpacks to more than ${mebibytes(LIMITS.unpackedSheetBytes)}. Split it, or save it as CSV.`);
}

/** One for each worksheet, in the workbook's order. Throws a `Refusal` past a limit, and another error for damage. */
export async function scanWorkbook({ name, bytes }: SourceFile): Promise<WorksheetScan[]> {
  const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  const entries = await entriesOf(name, zip);
  const [workbook, relations] = [entries.get('xl/workbook.xml'), entries.get('xl/_rels/workbook.xml.rels')];
  if (!workbook || !relations)
    throw refusal(name, 'It is a ZIP archive, but no Excel workbook. Save it as .xlsx or CSV.');

  const paths = new Map<string | undefined, string>();
  await scan(zip, relations, {
    open(element, attributes) {
      const { Id, Target = '' } = element === 'Relationship' ? attributes() : {};
      paths.set(Id, Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`);
    },
  });
  const sheets: { path?: string; scanned: WorksheetScan }[] = [];
  await scan(zip, workbook, {
    open(element, attributes) {
      if (element !== 'sheet' || !attributes().name) return;
      const { state = 'visible', ...rest } = attributes();
      const id = Object.entries(rest).find(([key]) => local(key) === 'id')?.[1];
      sheets.push({ path: paths.get(id), scanned: { isHidden: state !== 'visible', errors: [], merges: [] } });
    },
  });
  const scans = new Map(sheets.map(({ path, scanned }) => [path, scanned]));
  if (scans.size < sheets.length) throw new Error('Two worksheets share a part.');

  let cells = 0;
  for (const [path, entry] of entries) {
    const scanned = scans.get(path);
    let [rows, columns] = [0, 0];
    const reach = ({ row, column }: CellAddress): void => {
      // Rows that are only formatted often run to the end of the worksheet. Each costs as much as one cell.
      if (column > 0) [rows, columns] = [Math.max(rows, row), Math.max(columns, column)];
      checkExtent(name, { rows: row, columns, cells: cells + Math.max(row, rows * columns) });
    };
    await scan(zip, entry, scanned && worksheetListener(scanned, reach));
    cells += rows * columns;
    for (const { row, lastRow } of scanned?.merges ?? []) cells += Math.max(0, Math.min(lastRow, rows) - row);
    checkExtent(name, { rows, columns, cells });
  }
  return sheets.map(({ scanned }) => scanned);
}
