import type { Task } from '../../engine';
import { formatName } from '../../model/names';
import { quote } from '../../model/values';
import { hasColumns, type CollectionType } from '../../model/vocabulary';
import { collectionOf } from '../datahub/urn';
import type { Mention, OwnerMention, SourceObject, TagMention } from '../inventory';
import { listIn } from './cells';
import { ownersIn } from './owners';
import type { SheetReader } from './reader';
import { subjectOf, type Subject } from './subject';
import { tagReader } from './tags';
import { urnSubjectOf } from './urn-subject';

/** For each leaf, the owners that stood in its columns' rows, each once. */
type StrayOwners = Map<SourceObject, Map<string, OwnerMention>>;

function collectionsIn(sheet: SheetReader, field: 'domain' | 'terms'): { name: string; type: CollectionType }[] {
  const type = field === 'domain' ? 'DOMAIN' : 'GLOSSARY_TERM';
  const entries = sheet.columns(field).flatMap((column) => listIn(sheet.at(column), /[;|\r\n]/));
  return entries.map((name) => collectionOf(name) ?? { name, type });
}

/** Names are unique across the types of collection, so the second of a name gets its type added. */
function collection(sheet: SheetReader, { name, type }: { name: string; type: CollectionType }): Mention {
  const { inventory, place } = sheet;
  const first = inventory.collection(name, type, place);
  return { name: (first.type === type ? first : inventory.collection(`${name}_${type}`, type, place)).name, place };
}

function objectFor(sheet: SheetReader, { catalog, schemas, leaf, type, platform }: Subject): SourceObject {
  const { inventory, place } = sheet;
  if (platform) inventory.object({ catalog, schemas: [] }, place).platform ??= platform;
  const object = inventory.object({ catalog, schemas, leaf }, place);
  if (type && object.type && type !== object.type)
    sheet.fault(`${quote(formatName(object.path))} is a ${type} here and a ${object.type} in an earlier row.`);
  if (type) object.type ??= type;
  return object;
}

function readRow(sheet: SheetReader, tagsIn: () => TagMention[], strays: StrayOwners): void {
  const { inventory, place } = sheet;
  const deleted = sheet.cell('deleted');
  if (!/^(no|n|false|0|)$/i.test(deleted))
    return sheet.skip(`The row's object is marked as deleted: ${quote(deleted)}.`);
  const subject = sheet.has('urn') ? urnSubjectOf(sheet) : subjectOf(sheet);
  if (!subject) return;
  const object = objectFor(sheet, subject);
  const [tags, owners, description] = [tagsIn(), ownersIn(sheet), sheet.cell('description')];
  const [domains, terms] = [collectionsIn(sheet, 'domain'), collectionsIn(sheet, 'terms')];

  if (subject.column === undefined) {
    if (description) object.comment = description;
    for (const tag of tags) object.tags.push(tag);
    for (const owner of owners) object.owners.push(owner);
    for (const each of [...domains, ...terms]) object.in.push(collection(sheet, each));
    return;
  }
  // On the leaf, a field's tags could open access.
  if (object.type && !hasColumns(object.type))
    return sheet.skip(`${quote(subject.column)} is a field of a ${object.type}, which has no columns.`);

  const column = inventory.column(object, subject.column, place);
  const dataType = sheet.cell('dataType') || subject.dataType;
  if (dataType) column.dataType = dataType;
  if (description && !subject.isNested) column.comment = description;
  for (const tag of tags) column.tags.push(tag);
  for (const { name } of terms) column.tags.push({ name, place });
  for (const { name } of domains) sheet.skip(`A column is in no domain, so ${quote(name)} is left out.`);
  for (const owner of owners) {
    const known = strays.get(object) ?? new Map<string, OwnerMention>();
    if (!known.has(owner.name)) strays.set(object, known.set(owner.name, owner));
  }
}

/** Reads sheets whose rows are objects and columns, in any of their forms. */
export function* readObjects(sheets: readonly SheetReader[]): Task<void> {
  const strays: StrayOwners = new Map();
  for (const sheet of sheets) {
    const tagsIn = tagReader(sheet);
    yield* sheet.each(() => readRow(sheet, tagsIn, strays));
  }
  // Policies can give a table's owners access to all of it, which a row about one column does not ask for.
  for (const [object, owners] of strays) {
    for (const { name } of object.owners) owners.delete(name);
    for (const { name, place } of owners.values()) {
      const fix = `To make ${quote(name)} an owner of ${quote(formatName(object.path))}, add a row without a column.`;
      sheets[0]?.inventory.skip(place, `A column has no owners. ${fix}`);
    }
    yield;
  }
}
