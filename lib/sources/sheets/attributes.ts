/** The values in the cells of a sheet of people. */
import { quote } from '../../model/values';
import type { AttributeMention } from '../inventory';
import { isAmong, OF_PEOPLE, WITH_COMMAS } from './attribute-headers';
import { isBlank, listIn, namesIn } from './cells';
import type { SheetReader } from './reader';

const FORMATTED_NUMBER = /^\d+\.0+$|^\d\.\d+e[+-]?\d+$|^\d{1,3}([. ]\d{3})+$/i;

function valuesIn(sheet: SheetReader, attribute: string, cell: string): string[] {
  if (/^[\w-]+$/.test(cell)) return [cell];
  if (/^[1-9]\d{0,2}(,\d{3})+$/.test(cell)) {
    const ways = `Write ${cell.replaceAll(',', '')} or ${cell.replaceAll(',', '; ')}.`;
    return sheet.fault(`${quote(cell)} may be one value of ${quote(attribute)} or several. ${ways}`) ?? [];
  }
  // PostgreSQL writes an array in braces, and JSON quotes each entry.
  const list = cell.replace(/^\{(.*)\}$/s, '[$1]').replace(/[\u00a0\u202f]/g, ' ');
  if (!list.includes(',')) return listIn(list);
  if (isAmong(OF_PEOPLE, attribute)) return namesIn(sheet, list);
  const isByCommas = list.startsWith('[') || !(/[;|\r\n]/.test(list) || isAmong(WITH_COMMAS, attribute));
  const separated = isByCommas ? list.replace(/"[^"]*"|,/g, (found) => (found === ',' ? ';' : found)) : list;
  const values = listIn(separated, /[;|\r\n]/);
  if (isByCommas && !/["[]/.test(list) && values.length > 1 && values.some((value) => value.includes(' ')))
    sheet.warnOnce(
      `${quote(cell)} is taken for several values of ${quote(attribute)}. If it is one, end the cell with a semicolon.`,
      `commas in ${attribute}`,
    );
  return values;
}

/** The values in the row that is being read. */
export function attributesInRow(sheet: SheetReader): AttributeMention[] {
  const { place } = sheet;
  return sheet.columns('attribute').flatMap((column) => {
    const [name, cell] = [column.attribute ?? column.header, sheet.at(column)];
    const values = isBlank(cell) ? [] : valuesIn(sheet, name, cell);
    for (const value of values)
      if (FORMATTED_NUMBER.test(value) || value.normalize('NFKC') !== value.normalize())
        sheet.warnOnce(
          `${quote(value)} is a formatted number or holds a look-alike character. Rows are compared with it as it is.`,
          `format of ${name}`,
        );
    return values.map((value) => ({ name, value, place }));
  });
}
