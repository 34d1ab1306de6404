import { normalize } from '../../model/names';
import { quote } from '../../model/values';
import { COMMON_OWNER_TYPES, OWNER } from '../../model/vocabulary';
import { ownerType } from '../datahub/urn';
import type { OwnerMention } from '../inventory';
import { kindOf, namesIn, principalOf } from './cells';
import { keyOf } from './headers';
import type { SheetColumn } from './layout';
import type { SheetReader } from './reader';

/** "Technical owner" is TECHNICAL_OWNER. */
const commonType = (text: string): string | undefined => COMMON_OWNER_TYPES.find((type) => keyOf(type) === keyOf(text));

function typeIn(sheet: SheetReader, { header }: SheetColumn): string {
  const cell = sheet.cell('ownerType');
  const told = ownerType(kindOf(cell) ? undefined : cell && (commonType(cell) ?? cell), sheet.cell('ownerTypeUrn'));
  if (told) return told;
  const headed = commonType(header);
  if (headed && headed !== OWNER) return headed;
  return sheet.layout.form === 'csv-enricher' ? 'NONE' : 'DATA_STEWARD';
}

/** The owners in the current row. One is a group if its cell, column or type says so, or if the file has only a group of that name. */
export function ownersIn(sheet: SheetReader): OwnerMention[] {
  const { inventory, place } = sheet;
  return [...sheet.columns('owner'), ...sheet.columns('ownerGroup')].flatMap((column) => {
    const cell = sheet.at(column);
    if (!cell) return [];
    const told = column.field === 'ownerGroup' ? 'group' : kindOf(sheet.cell('ownerType'));
    return namesIn(sheet, cell).flatMap((text): OwnerMention | [] => {
      const { name, kind = told } = principalOf(text);
      if (name.startsWith('urn:li:')) return sheet.fault(`${quote(name)} is not the urn of a user or a group.`) ?? [];
      const isGroup = inventory.groups.has(normalize(name)) && !inventory.users.has(normalize(name));
      return { name, kind: kind ?? (isGroup ? 'group' : 'user'), type: typeIn(sheet, column), place };
    });
  });
}
