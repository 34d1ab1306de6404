import { quote } from '../../model/values';
import { idOf, tagText } from '../datahub/urn';
import type { TagMention } from '../inventory';
import { listIn } from './cells';
import { trimmed } from './grid';
import type { SheetColumn } from './layout';
import type { SheetReader } from './reader';

const TAGGED = /^(yes|true|x|[✓✔☑✅]\ufe0f?)$/i;
const UNTAGGED = /^(no|false|)$/i;
/** Values that their writer may have meant as "not tagged". A tag that is there can open access, whatever its value. */
const NEGATIVE_VALUES = /^(no|n|false|0|none|null|n\/a|na|[-–—])$/i;

/** Reads the tags of the current row, from whichever kinds of column the sheet has. */
export function tagReader(sheet: SheetReader): () => TagMention[] {
  // Y and N are flags only in a column that holds nothing but flags. Elsewhere they can be grades or regions.
  const holdsFlags = ({ at, header }: SheetColumn): boolean =>
    sheet.layout.rows.every(({ cells }) => {
      const cell = cells[at] ?? '';
      return TAGGED.test(cell) || UNTAGGED.test(cell) || /^[yn]$/i.test(cell) || cell === header;
    });
  const flagColumns = new Set(sheet.columns('tagColumn').filter(holdsFlags));

  function mention(name: string, value?: string): TagMention[] {
    if (value && NEGATIVE_VALUES.test(value))
      sheet.warnOnce(`${quote(value)} is taken for a value of ${quote(name)}, so what has it is tagged.`);
    return [{ name, value: value || undefined, place: sheet.place }];
  }

  function assignment(text: string, value = ''): TagMention[] {
    const split = text.indexOf('=');
    if (split < 0) return mention(text, value);
    if (split > 0 && !value) return mention(trimmed(text.slice(0, split)), trimmed(text.slice(split + 1)));
    return sheet.fault(`${quote(text)} cannot be a tag's name, which holds no "=".`) ?? [];
  }

  function long(): TagMention[] {
    const [tag, value] = [sheet.cell('tag'), sheet.cell('value')];
    if (!tag) return value ? (sheet.fault(`The value ${quote(value)} has no tag.`) ?? []) : [];
    if (/^[^=]*[,;|]/.test(tag))
      sheet.warnOnce(`${quote(tag)} is taken for one tag. For a list, name the column "tags".`);
    return assignment(tag, value);
  }

  function wide(column: SheetColumn): TagMention[] {
    const [name, cell] = [column.tag ?? column.header, sheet.at(column)];
    if (UNTAGGED.test(cell) || (flagColumns.has(column) && /^n$/i.test(cell))) return [];
    return TAGGED.test(cell) || flagColumns.has(column) ? assignment(name) : assignment(name, cell);
  }

  function list(column: SheetColumn): TagMention[] {
    const cell = sheet.at(column);
    return listIn(cell, cell.includes('urn:li:') ? /\||,(?=\s*urn:li:)/ : undefined).flatMap((entry) => {
      const id = idOf('tag', entry);
      if (!id && entry.startsWith('urn:li:')) return sheet.fault(`${quote(entry)} is not the urn of a tag.`) ?? [];
      return assignment(id ? tagText(id) : entry);
    });
  }

  return () => [...long(), ...sheet.columns('tagColumn').flatMap(wide), ...sheet.columns('tags').flatMap(list)];
}
