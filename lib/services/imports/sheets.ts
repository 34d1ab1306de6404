import type { MappedColumn, SheetDescription } from '../../model/sheet-mapping';
import { attributesIn } from '../../sources/known';
import { recognise } from '../../sources/recognise';
import type { DescribedSheets } from '../../sources/report';
import { describeSheet } from '../../sources/sheets';
import type { Requester } from '../requester';
import type { ImportInput } from './read';
import { listImports } from './reports';

const keyOf = (sheet: string | undefined, header: string): string => JSON.stringify([sheet, header.toLowerCase()]);

/** Describes sheets for the mapping step. The input's mapping is laid over that of each file's latest visible import. */
export async function describeSheets(requester: Requester, input: ImportInput): Promise<DescribedSheets> {
  const past = (await listImports(requester)).filter(({ status }) => status !== 'discarded');
  const remembered = input.files.flatMap(({ name }) => {
    const isOfFile = ({ sheet }: MappedColumn): boolean => sheet === name || Boolean(sheet?.startsWith(`${name} [`));
    return past.map(({ summary }) => summary.mapping.filter(isOfFile)).find(({ length }) => length > 0) ?? [];
  });
  const all = [...remembered, ...(input.mapping ?? [])];
  const mapping = [...new Map(all.map((column) => [keyOf(column.sheet, column.header), column])).values()];
  const attributes = [...attributesIn(requester.state).keys()];
  const sheets: SheetDescription[] = [];
  for (const file of input.files)
    if (recognise(file).format === 'sheet') sheets.push(...(await describeSheet(file, mapping, attributes)));
  const present = new Set(sheets.flatMap(({ name, columns }) => columns.map(({ header }) => keyOf(name, header))));
  return { sheets, mapping: mapping.filter(({ sheet, header }) => present.has(keyOf(sheet, header))) };
}
