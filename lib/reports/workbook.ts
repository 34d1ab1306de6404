/**
 * Streams a table of text as XLSX. yazl packs it. The XML is written here, as the libraries that write it either hold
 * the whole workbook, run ahead of a slow reader, or stop at one worksheet.
 */
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { LIMITS } from '../model/limits';

export interface Heading {
  readonly title: string;
  /** In characters. */
  readonly width: number;
}

export interface Workbook {
  /** Of the first worksheet. The rows that it cannot hold go on in `name 2`, and so on. */
  readonly name: string;
  readonly columns: readonly Heading[];
  readonly batches: AsyncIterable<readonly (readonly string[])[]>;
  /** Labels and facts for the last worksheet, which also counts the rows. */
  readonly about: readonly (readonly string[])[];
}

const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Style 1 is bold. Style 2 keeps a cell text when someone edits it, as typing a leading apostrophe does. */
const STYLES =
  `${HEAD}<styleSheet ${MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
  '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill>' +
  '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>' +
  '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>' +
  '<xf xfId="0" quotePrefix="1"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>';

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** XML cannot hold most control characters. XLSX spells them `_x001B_`, and so must spell a text that looks like that. */
const escaped = (text: string): string =>
  text.replace(
    /[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\da-fA-F]{4}_)/g,
    (char) => ENTITIES[char] ?? `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

const letters = (index: number): string =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** A text that no cell can hold goes on in cells to the right of the table, and says so. */
function fitted(given: readonly string[]): readonly string[] {
  if (given.every(({ length }) => length <= LIMITS.worksheetCellLength)) return given;
  const cells = [...given];
  for (let at = 0; at < cells.length; at++) {
    const text = cells[at] ?? '';
    if (text.length <= LIMITS.worksheetCellLength) continue;
    const more = ` [continued in column ${letters(cells.length)}]`;
    const kept = text.slice(0, LIMITS.worksheetCellLength - more.length).replace(/[\ud800-\udbff]$/, '');
    cells[at] = kept + more;
    cells.push(text.slice(kept.length));
  }
  return cells;
}

function rowXml(number: number, cells: readonly string[], isBold = false): string {
  let xml = `<row r="${number}">`;
  fitted(cells).forEach((text, at) => {
    if (!text) return;
    const style = isBold ? ' s="1"' : /^\s*[=+\-@]/.test(text) ? ' s="2"' : '';
    xml += `<c r="${letters(at)}${number}" t="inlineStr"${style}><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
  });
  return `${xml}</row>`;
}

function sheetStart(columns: readonly Heading[]): string {
  const frozen =
    '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>';
  const widths = columns.map(
    ({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  const header = rowXml(
    1,
    columns.map(({ title }) => title),
    true,
  );
  return `${HEAD}<worksheet ${MAIN}><sheetViews>${frozen}</sheetViews><cols>${widths.join('')}</cols><sheetData>${header}`;
}

const relations = (targets: readonly [type: string, target: string][]): string =>
  `${HEAD}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

const sheetPath = (index: number): string => `worksheets/sheet${index + 1}.xml`;

/** The parts that list the worksheets, and so come last. */
function indexParts(names: readonly string[]): [path: string, xml: string][] {
  const override = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="${TYPE}.${type}+xml"/>`;
  const sheets = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
  const types = [
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    '<Default Extension="xml" ContentType="application/xml"/>',
    override('workbook.xml', 'sheet.main'),
    override('styles.xml', 'styles'),
    ...names.map((_, at) => override(sheetPath(at), 'worksheet')),
  ];
  return [
    ['[Content_Types].xml', `${HEAD}<Types xmlns="${SCHEMAS}/package/2006/content-types">${types.join('')}</Types>`],
    ['_rels/.rels', relations([['officeDocument', 'xl/workbook.xml']])],
    [
      'xl/workbook.xml',
      `${HEAD}<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets></workbook>`,
    ],
    [
      'xl/_rels/workbook.xml.rels',
      relations([...names.map((_, at): [string, string] => ['worksheet', sheetPath(at)]), ['styles', 'styles.xml']]),
    ],
    ['xl/styles.xml', STYLES],
  ];
}

async function fill(
  zip: ZipFile,
  { name, columns, batches, about }: Workbook,
  rowsPerSheet: number,
  signal: AbortSignal,
): Promise<void> {
  const source = batches[Symbol.asyncIterator]();
  let waiting: (readonly string[])[] = [];
  let total = 0;

  /** Ends with rows `waiting` if the worksheet is full. */
  async function* worksheet(): AsyncIterable<string> {
    yield sheetStart(columns);
    let [number, size] = [1, 0];
    while (!signal.aborted) {
      if (waiting.length === 0) {
        const { done, value } = await source.next();
        if (done) break;
        waiting = [...value];
        continue;
      }
      if (number === rowsPerSheet || size > LIMITS.worksheetLength) break;
      const rows = waiting.splice(0, rowsPerSheet - number);
      const xml = rows.map((cells) => rowXml(++number, cells)).join('');
      [size, total] = [size + xml.length, total + rows.length];
      yield xml;
    }
    yield `</sheetData><autoFilter ref="A1:${letters(columns.length - 1)}${number}"/></worksheet>`;
  }

  const names: string[] = [];
  do {
    const xml = Readable.from(worksheet(), { objectMode: false, signal });
    zip.addReadStream(xml, `xl/${sheetPath(names.length)}`, { compressionLevel: 3 });
    names.push(names.length === 0 ? name : `${name} ${names.length + 1}`);
    await finished(xml);
  } while (waiting.length > 0);

  const facts = [...about, ['Rows', String(total)], ['Worksheets', names.join(', ')]];
  const start = sheetStart([
    { title: 'About', width: 14 },
    { title: '', width: 70 },
  ]);
  const last = `${start}${facts.map((cells, at) => rowXml(at + 2, cells)).join('')}</sheetData></worksheet>`;
  zip.addBuffer(Buffer.from(last), `xl/${sheetPath(names.length)}`);
  for (const [path, xml] of indexParts([...names, 'About'])) zip.addBuffer(Buffer.from(xml), path);
  zip.end();
}

/** Rows are asked for only as the bytes are read. Every cell is text, so none is ever a formula. */
export async function* workbookOf(
  workbook: Workbook,
  rowsPerSheet: number = LIMITS.worksheetRows,
): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const leaving = new AbortController();
  const fail = (error: Error): void => void output.destroy(leaving.signal.aborted ? undefined : error);
  zip.on('error', fail);
  fill(zip, workbook, rowsPerSheet, leaving.signal).catch(fail);
  try {
    yield* output;
  } finally {
    leaving.abort();
  }
}
