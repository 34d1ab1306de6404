import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import readWorkbook from 'read-excel-file/universal';
import { expect, it } from 'vitest';
import { LIMITS } from '../model/limits';
import { workbookOf } from './workbook';

const columns = [{ title: 'a', width: 9 }];
const bookOf = (batches, rowsPerSheet?) => workbookOf({ name: 'Rows', columns, batches, about: [] }, rowsPerSheet);

async function* given(...batches) {
  yield* batches;
}

async function read(bytes) {
  const sheets = await readWorkbook(new Blob([await buffer(bytes)]));
  return Object.fromEntries(sheets.map(({ sheet, data }) => [sheet, data]));
}

it('goes on in another worksheet, with the header, when one is full', async () => {
  const sheets = await read(bookOf(given([['1'], ['2'], ['3']], [], [['4'], ['5']]), 3));
  expect(sheets).toEqual({
    Rows: [['a'], ['1'], ['2']],
    'Rows 2': [['a'], ['3'], ['4']],
    'Rows 3': [['a'], ['5']],
    About: [
      ['About', null],
      ['Rows', '5'],
      ['Worksheets', 'Rows, Rows 2, Rows 3'],
    ],
  });
});

it('adds no worksheet for rows that just fit, and has one for none', async () => {
  expect(Object.keys(await read(bookOf(given([['1'], ['2']], []), 3)))).toEqual(['Rows', 'About']);
  expect((await read(bookOf(given()))).Rows).toEqual([['a']]);
});

it('goes on in further cells with a text that one cannot hold', async () => {
  const long = '😀x'.repeat(25_000);
  const [, cells] = (await read(bookOf(given([[long]])))).Rows;
  expect(cells.map(({ length }) => length <= LIMITS.worksheetCellLength)).toEqual([true, true, true]);
  expect(cells[0]).toMatch(/ \[continued in column B\]$/);
  expect(cells.join('').replace(/ \[continued in column .\]/g, '')).toBe(long);
});

it('asks for rows only as its bytes are read', async () => {
  let made = 0;
  async function* endless() {
    for (; made < 5_000; made++) yield [[randomBytes(15_000).toString('hex')]];
  }
  let size = 0;
  for await (const { length } of bookOf(endless())) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    if ((size += length) > 300_000) break;
  }
  expect(made).toBeLessThan(100);
});

it('fails, and does not end as if whole, when its rows do', async () => {
  async function* failing() {
    yield [['1']];
    throw new Error('no more');
  }
  await expect(buffer(bookOf(failing()))).rejects.toThrow('no more');
});
