/** A sheet of tags and owners, for a catalog that no workload has. */
import { buffer } from 'node:stream/consumers';
import { inBatches } from '@/lib/changes/slices';
import { csvOf } from '@/lib/reports/csv';
import { workbookOf } from '@/lib/reports/workbook';

const HEADER = ['catalog', 'schema', 'table', 'column', 'tag', 'value', 'owner'];

/** Of each ten rows, one is a table with a tag and an owner, and nine are its columns with a tag each. */
function rowAt(index: number): string[] {
  const [table, column] = [Math.floor(index / 10), index % 10];
  const names = ['lake', `schema${Math.floor(table / 100)}`, `table${table}`];
  return column === 0
    ? [...names, '', 'certified', '', `owner${Math.floor(table / 10)}`]
    : [...names, `column${column}`, column % 3 === 0 ? 'personal' : 'topic', `value${(table + column) % 20}`, ''];
}

export async function sheetOf(format: string, size: number): Promise<Uint8Array> {
  const rows = Array.from({ length: size }, (_, index) => rowAt(index));
  if (format === 'csv') return Buffer.from(csvOf([HEADER, ...rows]));
  const columns = HEADER.map((title) => ({ title, width: 10 }));
  return buffer(workbookOf({ name: 'Tags', columns, batches: inBatches(rows), about: [] }));
}
