import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { LIMITS } from '../../model/limits';
import { countIn } from '../../model/values';
import type { SourceFile } from '../inventory';
import { checkExtent, placeOf, refusal, trimmed, type Grid, type SheetRow } from './grid';
import { isUsualHeader } from './headers';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_CHARACTERS = 2 ** 17;
const CHUNK_BYTES = 2 ** 15;
/** Excel's way to name the separator. */
const SEP_LINE = /^"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])/i;

const OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  trim: true,
  max_record_size: LIMITS.sheetRowLength,
  // Separators do not count towards that size, unless they are taken for text.
  ignore_last_delimiters: LIMITS.sheetRowLength,
};

function textOf({ name, bytes }: SourceFile): string {
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes) && !text.includes('\0')) return text;
  const advice = 'Save it as "CSV UTF-8" or as an Excel workbook (.xlsx).';
  throw refusal(name, `It is not UTF-8 text, or it is cut off. ${advice}`);
}

/** The separator that shows the most usual headers in one row; failing that, the one that gives the most even rows. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS).trimStart();
  const scored = DELIMITERS.filter((delimiter) => sample.includes(delimiter)).map((delimiter) => {
    const lenient = { relax_quotes: true, skip_records_with_error: true, skip_empty_lines: true };
    const rows = parseAtOnce(sample, { ...OPTIONS, ...lenient, delimiter, to: LIMITS.sheetTitleRows + 1 });
    const split = rows.filter((cells) => cells.length > 1);
    return {
      delimiter,
      headers: Math.max(0, ...split.map((cells) => cells.filter(isUsualHeader).length)),
      even: Math.max(0, ...split.map(({ length }) => split.filter((cells) => cells.length === length).length)),
    };
  });
  return scored.sort((a, b) => b.headers - a.headers || b.even - a.even)[0]?.delimiter ?? ',';
}

async function* inChunks(text: string): AsyncIterable<Buffer> {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    yield bytes.subarray(at, at + CHUNK_BYTES);
    await setImmediate();
  }
}

const rowsIn = ({ records, empty_lines }: Record<string, unknown>): number => Number(records) + Number(empty_lines);

async function rowsOf(name: string, text: string, options: Options): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  const extent = { rows: 0, columns: 0, cells: 0 };
  // Kept as a row, each empty line would cost the library an Error.
  const parser = parse({ ...OPTIONS, ...options, skip_empty_lines: true, info: true });
  for await (const { record, info } of Readable.from(inChunks(text)).pipe(parser)) {
    const cells = (record as string[]).map(trimmed);
    extent.rows = rowsIn(info);
    extent.columns = cells.findLastIndex(Boolean) + 1;
    extent.cells += cells.length;
    checkExtent(name, extent);
    if (extent.columns > 0) rows.push({ number: extent.rows, cells });
  }
  return rows;
}

function causeOf({ code }: CsvError): string {
  if (code === 'CSV_QUOTE_NOT_CLOSED') return 'A quotation mark is never closed. The file may be cut off.';
  if (code === 'CSV_MAX_RECORD_SIZE')
    return `The row is longer than ${LIMITS.sheetRowLength.toLocaleString('en')} characters, or a quotation mark is not closed.`;
  return 'Text follows the quotation mark that closes a cell. Close each quoted cell, and double the marks inside one.';
}

/** Reads CSV or TSV, with any usual separator. */
export async function readCsv(file: SourceFile): Promise<Grid> {
  const { name } = file;
  const whole = textOf(file);
  const text = whole.replace(SEP_LINE, '');
  // Without quotation marks each line is a row, and too many can be refused unparsed.
  if (!text.includes('"')) checkExtent(name, { rows: countIn(text, '\n'), columns: 0, cells: 0 });
  const delimiter = SEP_LINE.exec(whole)?.[1] ?? delimiterOf(text);
  try {
    // A mark inside a bare cell (5" disk) is text. Relaxing from the start would let an unclosed one swallow rows.
    const rows = await rowsOf(name, text, { delimiter }).catch((error: unknown) => {
      if (!(error instanceof CsvError) || error.code !== 'INVALID_OPENING_QUOTE') throw error;
      return rowsOf(name, text, { delimiter, relax_quotes: true });
    });
    return { name, rows, isCsv: true, endsInRow: !/[\r\n][ \t]*$/.test(text.slice(-100)) };
  } catch (error) {
    throw error instanceof CsvError ? refusal(placeOf(name, rowsIn(error) + 1), causeOf(error)) : error;
  }
}
