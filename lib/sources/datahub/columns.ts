import { quote } from '../../model/values';
import type { SourceObject } from '../inventory';
import { spellingsAmong } from '../../model/spellings';
import type { Field } from './aspects';
import type { DataHubEntity } from './entities';
import { idsOf, tagsOf } from './labels';
import type { DataHubContext } from './context';
import { fieldNames, fieldOf } from './urn';

interface Entry {
  readonly field: Field;
  readonly place: string;
}

const entriesOf = (fields: readonly Field[] = [], place = ''): Entry[] => fields.map((field) => ({ field, place }));

/** The three places where DataHub keeps what it knows of a field. Only the first lists the columns. */
interface Fields {
  readonly listed: readonly Entry[];
  readonly edited: readonly Entry[];
  /** Otherwise patches have added fields to a list that these files may not hold. */
  readonly isWhole: boolean;
}

export function fieldsOf({ aspects }: DataHubEntity, fieldEntities: readonly DataHubEntity[]): Fields {
  const { schemaMetadata: schema, editableSchemaMetadata: edits } = aspects;
  const own = fieldEntities.map(({ urn, aspects: { globalTags, glossaryTerms }, place }) => ({
    field: { fieldPath: fieldOf(urn)?.path ?? '', globalTags, glossaryTerms },
    place,
  }));
  return {
    listed: entriesOf(schema?.fields, schema?.place),
    edited: [...entriesOf(edits?.editableSchemaFieldInfo, edits?.place), ...own],
    isWhole: schema?.isWhole ?? false,
  };
}

const isTagged = ({ field }: Entry): boolean =>
  Boolean(field.globalTags?.tags.length || field.glossaryTerms?.terms.length);

/** For a leaf that has no columns. On the leaf itself, its fields' tags could open access. */
export function skipFields(context: DataHubContext, object: SourceObject, { listed, edited }: Fields): void {
  const { inventory, noteCounter } = context;
  const kind = object.type?.toLowerCase();
  if (listed[0]) noteCounter.skip(listed[0].place, `A ${kind} has no columns here, so its fields are left out.`);
  for (const { field, place } of [...listed, ...edited].filter(isTagged)) {
    const name = quote(fieldNames(field.fieldPath).join('.'));
    inventory.skip(
      place,
      `The tags of the field ${name} are left out, as the ${kind} ${quote(object.path.leaf)} has no columns.`,
    );
  }
}

export function addColumns(context: DataHubContext, object: SourceObject, { listed, edited, isWhole }: Fields): void {
  const { inventory } = context;
  const [topLevel, outer] = [new Set<string>(), new Map<string, Entry>()];
  for (const entry of listed) {
    const [name, ...inner] = fieldNames(entry.field.fieldPath);
    if (!name) continue;
    const column = inventory.column(object, name, entry.place);
    delete column.isOnlyDocumented;
    if (inner.length > 0) outer.set(name, entry);
    else {
      topLevel.add(name);
      column.dataType ||= entry.field.nativeDataType || undefined;
    }
  }
  for (const [name, { field, place }] of outer) {
    if (topLevel.has(name)) continue;
    const reason = `${quote(field.fieldPath)} is read as a field inside the column ${quote(name)}, which the schema does not list.`;
    inventory.warn(place, reason);
  }
  if (listed.length > 0 && isWhole) object.hasAllColumns = true;

  const spellingsOf = spellingsAmong(object.columns.keys());
  for (const entry of [...listed, ...edited]) {
    const { field, place } = entry;
    const [name, ...inner] = fieldNames(field.fieldPath);
    if (!name) {
      inventory.skip(place, `The field path ${quote(field.fieldPath)} names no column.`);
      continue;
    }
    const spellings = spellingsOf(name);
    if (spellings.length === 0 && !isTagged(entry)) {
      if (field.description)
        inventory.skip(place, `The field ${quote(name)} has a description, but is not in the schema.`);
      continue;
    }
    if (spellings.length > 0 && spellings[0] !== name)
      inventory.matched(place, `The field ${quote(name)} is taken for ${spellings.map(quote).join(' and ')}.`);
    // A column is in no collection, so a term on it becomes a tag.
    const terms = idsOf(context, 'glossaryTerm', field.glossaryTerms?.terms.map(({ urn }) => urn) ?? [], place);
    const tags = [...tagsOf(context, field.globalTags, place), ...terms.map((name) => ({ name, place }))];
    for (const spelling of spellings.length > 0 ? spellings : [name]) {
      const column = inventory.column(object, spelling, place);
      if (spellings.length === 0) column.isOnlyDocumented = true;
      for (const tag of tags) column.tags.push(tag);
      if (inner.length === 0 && field.description) column.comment = field.description;
    }
  }
}
