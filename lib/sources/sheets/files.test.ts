import { describe, expect, it } from 'vitest';
import { csv, factsIn, notesIn, workbook, zipOf } from '../../../test/sheets';
import { LIMITS } from '../../model/limits';
import { readSheet } from '.';

const ROWS = [
  ['catalog', 'schema', 'table', 'column', 'tag', 'value'],
  ['c', 's', 'Zoë', '', 'tier', '1'],
  ['c', 's', 'Zoë', 'email', 'pii', ''],
];
const FACTS = ['c.s.Zoë #tier=1', 'c.s.Zoë.email #pii'];
const joined = (separator = ',', end = '\n', cell = (text) => text) =>
  ROWS.map((row) => row.map(cell).join(separator) + end).join('');
const [HEADER, ...LINES] = joined().trimEnd().split('\n');

describe('a text file', () => {
  it.each(
    Object.entries({
      commas: joined(),
      semicolons: joined(';'),
      tabs: joined('\t'),
      pipes: joined('|'),
      'quoted cells between tabs': joined('\t', '\n', (text) => `"${text}"`),
      'a sep= line': `sep=~\r\n${joined('~', '\r\n')}`,
      'a byte-order mark': `\ufeff${joined(';', '\r\n', (text) => `"${text}"`)}`,
      'a byte-order mark and a sep= line': `\ufeffsep=;\n${joined(';')}`,
      "an old Mac's line breaks": joined(',', '\r'),
      'mixed line breaks': `${HEADER}\r\n${LINES.join('\n')}\r\n`,
      'no last line break': joined().trimEnd(),
      'a title': `Tags, owners and more, by Ann, 2026\n\n${joined(';')}`,
      'a title of known words': `Tags,,,,,\nOwner:,Ann,,,,\n${joined()}`,
      'a title wider than the header': `a,b,c,d,e,f,g,h\n${joined()}`,
      'empty rows': `\n,,,,,\n${joined(',', '\n\n  ,,\n')}`,
      'stray spaces': joined(',', '\n', (text) => ` ${text}\u00a0\u200b`),
      'spaces around quotes': joined(',', '\n', (text) => ` "${text}" `),
      'headers in upper case': `${HEADER.toUpperCase()}\n${LINES.join('\n')}\n`,
      'empty columns': joined(',', ',,\n').replace(/^(?=.)/gm, ','),
      'a repeated header': `${HEADER}\n${LINES.join(`\n${HEADER}\n`)}\n`,
      'a count of rows at the end': `${joined()}(2 rows)`,
      'a row of totals': `${joined()}Total,,,,,"1,595.5"\n`,
      'a Markdown fence': `\`\`\`csv\n${joined()}\`\`\`\n`,
      'short rows': joined().replace(/,$/m, ''),
      'decomposed letters': joined().normalize('NFD'),
    }),
  )('reads the same with %s', async (_, text) => {
    expect(await factsIn(text)).toEqual(FACTS);
  });

  it('keeps quotation marks, separators and line breaks in a cell, and counts rows as a spreadsheet does', async () => {
    const text = 'object,description,value,tag\nc.s.t,"a, ""b""\nc",,\n\nc.s.u,5" disk,,\n';
    expect(await factsIn(text)).toEqual(['c.s.t "a, \\"b\\"\\nc"', 'c.s.u "5\\" disk"']);
    await expect(factsIn(`${text}c.s.v,,x,\n`)).rejects.toThrow('tags.csv, row 5: The value "x"');
  });

  it('lists a row of totals as skipped, but not a catalog of that name', async () => {
    const text = 'catalog,schema,days\ntotal,s,30\nGrand total,,30\n';
    expect(await factsIn(text)).toEqual(['total.s #days=30']);
    expect(await notesIn(text)).toEqual(['skipped tags.csv, row 3: "Grand total" is taken for a row of totals.']);
  });

  it('warns of a column of remarks that becomes a tag, unless it is mapped so', async () => {
    const text = 'object,tier,Remarks\nc.s.t,gold,ask Ann\n';
    expect(await notesIn(text)).toEqual([expect.stringMatching(/^warning .*"Remarks" is read as a tag/)]);
    expect(await notesIn(text, { mapping: [{ header: 'Remarks', field: 'tagColumn' }] })).toEqual([]);
  });

  it('is named after the file, without its folder', async () => {
    expect((await readSheet(csv(joined(), 'exports/q1.csv'))).source).toBe('sheet:q1.csv');
  });

  it('takes a header without rows for a source that gives nothing', async () => {
    expect(await notesIn(`${HEADER}\n`)).toEqual(['warning tags.csv, row 1: There are no rows below the header.']);
  });

  it.each([
    ['is empty', ' \n,,\n', 'tags.csv: It is empty.'],
    ['ends within a row', `${joined()}c,s,Zo`, 'row 4: The row has 3 cells and the header 6. The file seems cut off.'],
    ['ends within quotation marks', `${joined()}c,s,"Zo`, 'row 4: A quotation mark is never closed.'],
    ['ends within a character', Buffer.from(`${joined()}c,s,Zoë`).subarray(0, -1), 'not UTF-8 text, or it is cut off'],
    ['has an unclosed cell', `${joined()}c,s,"t,,a,\nc,s,"u",,a,\n`, 'row 4: Text follows the quotation mark'],
    ['has a bare separator in a cell', `${joined()}c,s,t,,size,1,5\n`, 'row 4: The row has 7 cells and the header 6.'],
    [
      'has a line break in a name',
      `${joined()}c,s,"t\nu",,,\n`,
      'row 4: The cell "t\\nu" under "table" holds a line break',
    ],
    ['is in Windows-1252', Buffer.from(joined(), 'latin1'), 'Save it as "CSV UTF-8"'],
    ['is in UTF-16', Buffer.from(HEADER, 'utf16le'), 'Save it as "CSV UTF-8"'],
    ['is prose', 'Dear all,\nplease find the tags attached.\n', 'None of the headers'],
    ['is an old workbook', Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0xa1]), 'old Excel file (.xls), or has a password'],
    ['has too many columns', 'a,'.repeat(LIMITS.sheetColumns + 1), 'more than 2,000 columns'],
    ['has an endless row', `${joined()}"${'x'.repeat(LIMITS.sheetRowLength + 9)}`, 'row 4: The row is longer than'],
  ])('is refused if it %s', async (_, content, message) => {
    await expect(readSheet(csv(content))).rejects.toThrow(message);
  });

  it('is refused unread past the limit of size', async () => {
    await expect(readSheet({ name: 'big.csv', bytes: new Uint8Array(LIMITS.sheetBytes + 1) })).rejects.toThrow(
      'big.csv: It is larger than 128 MiB.',
    );
  });
});

/** A workbook whose one worksheet has the header `object, tier` and then this XML. */
function rawWorkbook(rows, { after = '', state = 'visible' } = {}) {
  return zipOf({
    'xl/workbook.xml': `<workbook><sheets><sheet name="Tags" sheetId="1" state="${state}" r:id="r1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="r1" Target="worksheets/s.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',
    'xl/worksheets/s.xml': `<worksheet><sheetData><row r="1">${text('A1', 'object')}${text('B1', 'tier')}</row>${rows}</sheetData>${after}</worksheet>`,
  });
}
const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
const row = (number, cell = '') => `<row r="${number}">${text(`A${number}`, `c.s.t${number}`)}${cell}</row>`;

describe('a workbook', () => {
  it('reads as the same rows do in a text file, below a title and beside an empty column', async () => {
    const data = [['Our tags'], [], ...ROWS.map((cells) => [null, ...cells])];
    expect(await factsIn(await workbook({ Tags: data }))).toEqual(FACTS);
  });

  it('gives numbers, dates and booleans as text', async () => {
    const file = await workbook({
      Tags: [
        ['catalog', 'schema', 'table', 'ratio', 'until', 'at', 'certified', 'open'],
        ['c', 2024, '007', 0.1 + 0.2, new Date('2027-01-31'), new Date('2027-01-31T09:10:11Z'), true, false],
      ],
    });
    expect(await factsIn(file)).toEqual(['c.2024.007 #ratio=0.3 #until=2027-01-31 #at=2027-01-31T09:10:11 #certified']);
  });

  it('reads every worksheet in its own form, and lists one that holds no data', async () => {
    const file = await workbook({
      'Read me': [['Fill in the next two.']],
      Tables: [
        ['object', 'owner'],
        ['c.s.t', 'eng'],
      ],
      Empty: [],
      People: [
        ['user', 'group'],
        ['ann', 'eng'],
      ],
    });
    expect(await factsIn(file)).toEqual(['c.s.t DATA_STEWARD group eng', 'group eng: ann', 'user ann']);
    expect(await notesIn(file)).toEqual([expect.stringMatching(/^skipped tags.xlsx \[Read me\]: None of the headers/)]);
  });

  it('counts a cell that is merged downwards in each of its rows', async () => {
    const after = '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>';
    const file = await rawWorkbook(row(2, text('B2', 'gold')) + row(3) + row(4), { after });
    expect(await factsIn(file)).toEqual(['c.s.t2 #tier=gold', 'c.s.t3 #tier=gold', 'c.s.t4']);
  });

  it("reads a formula's result, and says that a worksheet is hidden", async () => {
    const cells = row(2, '<c r="B2"><f>1+1</f><v>2</v></c>') + row(3, '<c r="B3" t="str"><f>""</f><v></v></c>');
    const file = await rawWorkbook(cells, { state: 'hidden' });
    expect(await factsIn(file)).toEqual(['c.s.t2 #tier=2', 'c.s.t3']);
    expect(await notesIn(file)).toEqual([expect.stringContaining('This worksheet is hidden')]);
  });

  it.each([
    [
      'an error in a cell',
      row(7, '<c r="B7" t="e"><f>X()</f><v>#N/A</v></c>'),
      'tags.xlsx [Tags], row 7: The cell under "tier" holds the error #N/A.',
    ],
    [
      'a formula without a result',
      row(2, '<c r="B2"><f>1+1</f><v/></c>'),
      'row 2: The formula under "tier" has no stored result',
    ],
    ['a cell far to the right', row(2, text('XFD2', 'x')), 'more than 2,000 columns'],
    ['a cell far off', row(1_000_000, text('ZZ1000000', 'x')), 'more than 20,000,000 cells'],
    ['a row past the last', '<row r="999999999"/>', 'more than 2,000,000 rows'],
    ['a cell whose address is none', row(2, text('zzzzzz2', 'x')), 'cut off or damaged'],
    ['a cell that names another row than its own', `<row r="1000000">${text('ZZ2', 'x')}</row>`, '20,000,000 cells'],
    ['broken XML', '<row r="2"><c', 'cut off or damaged'],
  ])('is refused with %s', async (_, rows, message) => {
    await expect(readSheet(await rawWorkbook(rows))).rejects.toThrow(message);
  });

  it('is refused if one text, merged downwards, stands for too much', async () => {
    const rows = row(2, text('B2', 'x'.repeat(2 ** 20))) + row(300);
    const file = await rawWorkbook(rows, { after: '<mergeCells><mergeCell ref="B2:B300"/></mergeCells>' });
    await expect(readSheet(file)).rejects.toThrow('Its cells hold more than 256 MiB of text.');
  });

  it('is refused wherever it is cut off', async () => {
    const { name, bytes } = await workbook({ Tags: ROWS });
    for (let length = 4; length < bytes.length; length += 97)
      await expect(readSheet({ name, bytes: bytes.subarray(0, length) })).rejects.toThrow(
        'tags.xlsx: The workbook is cut off',
      );
  });

  it('is refused by the size that it states, and if that is a lie', async () => {
    const { name, bytes } = await rawWorkbook(row(2));
    const sizeAt = bytes.lastIndexOf('PK\x01\x02') + 24;
    bytes.writeUInt32LE(LIMITS.unpackedSheetBytes, sizeAt);
    await expect(readSheet({ name, bytes })).rejects.toThrow('It unpacks to more than 256 MiB.');
    bytes.writeUInt32LE(10, sizeAt);
    await expect(readSheet({ name, bytes })).rejects.toThrow('cut off or damaged');
  });

  it('is told apart from another archive', async () => {
    await expect(readSheet(await zipOf({ 'content.xml': '<a/>' }, 'tags.ods'))).rejects.toThrow('no Excel workbook');
  });
});
