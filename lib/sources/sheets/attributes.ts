/** The columns of a sheet of people that hold attributes. */
import { quote } from '../../model/values';
import type { AttributeMention } from '../inventory';
import { isBlank, listIn, namesIn } from './cells';
import { keyOf } from './headers';
import type { SheetReader } from './reader';

/** A comma is part of one of these values, as in "Director, Sales" or "Portland, OR". */
const WITH_COMMAS = 'title job_title position job_family company legal_entity employer location office site city'.split(
  ' ',
);
const OF_PEOPLE = ['manager', 'manager_email', 'supervisor', 'reports_to'];

/**
 * What says where someone stands in a company. An attribute stays in the history and in exports, so any other column
 * has to be asked for: it may hold a salary or a home address.
 */
const USUAL = [
  ...WITH_COMMAS,
  ...OF_PEOPLE,
  ...(
    'department dept division business_unit org_unit unit organization organisation function domain cost_center ' +
    'cost_centre region sales_region territory sales_territory market area zone country country_code branch store ' +
    'project program brand segment tenant clearance clearance_level security_clearance purpose employee_type ' +
    'employment_type worker_type contract contract_type employee_id manager_id'
  ).split(' '),
];

const FORMATTED_NUMBER = /^\d+\.0+$|^\d\.\d+e[+-]?\d+$|^\d{1,3}([. ]\d{3})+$/i;

const isAmong = (names: readonly string[], name: string): boolean => names.some((one) => keyOf(one) === keyOf(name));

/** The attribute that a header stands for, if it is a known or a usual one. `Regions` and `Region 2` are `region`. */
export function attributeFor(header: string, known: readonly string[]): string | undefined {
  const [, marked] = /^attribute\s*[:.]\s*(.+)$/i.exec(header) ?? [];
  if (marked) return marked;
  const key = keyOf(header);
  const stem = key.replace(/\d+$/, '');
  const keys = [key, stem, stem.replace(/ies$/, 'y'), stem.replace(/s$/, ''), stem.replace(/es$/, ''), `${stem}s`];
  for (const names of [known, USUAL]) {
    for (const wanted of key ? keys : []) {
      const [name, other] = names.filter((name) => keyOf(name) === wanted);
      // Of several, the sync takes the one that is spelt as the header, or else says that it cannot tell.
      if (name) return other ? header : name;
    }
  }
}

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
