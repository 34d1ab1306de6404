import { quote, type Mapping } from '../../model/values';
import type { SourceColumn, SourceObject } from '../inventory';
import { spellingsAmong, unquoted } from '../../model/spellings';
import { metaOf, tagsOf } from './labels';
import { read, type DbtContext } from './context';
import { DbtColumn, RelationColumn } from './shapes';

/** The warehouse's columns, in its order and letter case. */
export function addListedColumns(context: DbtContext, object: SourceObject, columns: Mapping, place: string): void {
  const listed = Object.entries(columns).map(([key, value]) => {
    const column = read(context, RelationColumn, value, `${place}, column ${key}`);
    return { ...column, name: column?.name || key };
  });
  for (const { name, type, comment } of listed.sort((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
    const column = context.inventory.column(object, name, place);
    column.dataType ||= type || undefined;
    column.comment ||= comment || undefined;
  }
  object.hasAllColumns = true;
}

/** The manifest's columns. Each joins the listed one of its name, whatever the letter case. */
export function addDocumentedColumns(context: DbtContext, object: SourceObject, columns: Mapping, at: string): void {
  const { inventory, noteCounter, project } = context;
  const spellingsOf = spellingsAmong(object.columns.keys());
  const named = (name: string): readonly string[] => (spellingsOf(name).length > 0 ? spellingsOf(name) : [name]);
  const add = (name: string, place: string): SourceColumn => {
    const column = inventory.column(object, name, place);
    // A catalog need not list the fields of a struct that it has.
    if (spellingsOf(name).length + spellingsOf(name.split('.')[0] ?? '').length === 0) column.isOnlyDocumented = true;
    return column;
  };
  for (const [key, value] of Object.entries(columns)) {
    const place = `${at}, column ${key}`;
    const documented = read(context, DbtColumn, value, place) ?? {};
    const name = unquoted(documented.name || key);
    const tags = tagsOf(noteCounter, documented, metaOf(documented), place);
    const listed = spellingsOf(name);
    if (listed.length > 1)
      inventory.warn(place, `${quote(name)} fits ${listed.map(quote).join(' and ')}, so each of them gets its tags.`);
    else if (listed.length === 0 && object.hasAllColumns)
      noteCounter.warn(place, 'This column is documented, but the catalog does not list it. It is added.');
    else if (listed[0] !== undefined && listed[0] !== name)
      noteCounter.matched(place, 'This column takes the letter case that it has in the warehouse.');
    for (const spelling of named(name)) {
      const column = add(spelling, place);
      column.dataType ||= documented.data_type || undefined;
      column.comment = documented.description || column.comment;
      for (const tag of tags) column.tags.push(tag);
    }

    // A mask works on whole columns, so a tag on a field of a struct must reach the struct.
    const [outer = ''] = name.split('.');
    if (outer === name || outer === '' || tags.length === 0) continue;
    const isListedField = listed.length === 0 && (spellingsOf(outer).length > 0 || Object.hasOwn(columns, outer));
    if (!isListedField && project.manifest.metadata?.adapter_type !== 'bigquery') continue;
    noteCounter.warn(place, 'This is a nested field, so its tags also go to its top-level column.');
    for (const spelling of named(outer)) for (const tag of tags) add(spelling, place).tags.push(tag);
  }
}
