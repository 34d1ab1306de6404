import { z } from 'zod';
import type { ColumnDef, ObjectDef } from '../../../model/definitions';
import { json, name, text } from '../../../model/definitions/fields';
import { Refusal } from '../../../model/faults';
import { notFound } from '../../../model/nearest';
import type { Column } from '../../../model/state';
import { compact, isMapping, quote } from '../../../model/values';
import { named } from '../route';
import { keep, keptFor, keptIn, Stored, type KeptFields } from './kept';
import { update, type Update } from './updates';

const DataType = json
  .refine(
    (type) => (isMapping(type) ? typeof type.type === 'string' : typeof type === 'string' && type.trim() !== ''),
    {
      error: ({ input }) =>
        `A column's type is text such as "string", or a mapping with a "type", not ${quote(input)}.`,
    },
  )
  .meta({
    id: 'DataType',
    type: ['string', 'object'],
    description: 'Such as "decimal(10,2)". A nested type is a mapping.',
  });

const KEPT = {
  nullable: z.boolean().optional(),
  autoIncrement: z.boolean().optional(),
  defaultValue: Stored.optional(),
};
const DEFAULTS = { nullable: true, autoIncrement: false };
const FIELDS = { type: DataType, comment: text.optional(), ...KEPT };

export const WireColumn = named('Column', z.strictObject({ name, ...FIELDS }));
type WireColumn = z.output<typeof WireColumn>;

/** A nested type on one line, as the console and a bundle show it. */
function spelt(type: unknown): string {
  if (!isMapping(type)) return String(type);
  const fields = Array.isArray(type.fields) ? type.fields.filter(isMapping) : [];
  const inner = [type.elementType, type.keyType, type.valueType, type.types].flat().filter((each) => each != null);
  const parts = [...fields.map((field) => `${spelt(field.name)}:${spelt(field.type)}`), ...inner.map(spelt)];
  return spelt(type.catalogString ?? type.unparsedType ?? `${spelt(type.type)}<${parts.join()}>`);
}

/** What a column is given here replaces all but its tags. */
export function columnDefinition({ name, type, comment, ...kept }: WireColumn, tags?: string[]): ColumnDef {
  const fields: KeptFields = { ...kept, type: isMapping(type) ? type : undefined };
  return compact({ name, dataType: spelt(type), comment, tags, gravitino: keep(fields, DEFAULTS) });
}

const UNKNOWN_TYPE = { type: 'unparsed', unparsedType: 'unknown' };

export function columnToWire(column: Omit<Column, 'tags'>): WireColumn {
  const { name, comment, dataType } = column;
  const nested = keptIn(column).type;
  // Once someone has edited the type as text, the nested one is out of date.
  const type = isMapping(nested) && spelt(nested) === dataType ? nested : dataType?.trim() ? dataType : UNKNOWN_TYPE;
  return { name, type, comment, ...keptFor(KEPT, column, DEFAULTS) };
}

const fieldName = z
  .array(name)
  .length(1, '"fieldName" takes one name: only a whole column can be changed.')
  .meta({ minItems: 1, maxItems: 1 });
const Position = z.union([z.enum(['first', 'default']), z.strictObject({ after: name })]);

function indexOf(columns: readonly ColumnDef[], wanted = ''): number {
  const names = columns.map(({ name }) => name);
  if (!names.includes(wanted)) throw new Refusal('invalid', notFound('column', wanted, names));
  return names.indexOf(wanted);
}

function placed(
  columns: ColumnDef[],
  column: ColumnDef,
  at: z.output<typeof Position> = 'default',
): Partial<ObjectDef> {
  const index = at === 'first' ? 0 : at === 'default' ? columns.length : indexOf(columns, at.after) + 1;
  return { columns: columns.toSpliced(index, 0, column) };
}

/** An update that sets one of a column's fields from one of its own. */
const setting = (type: string, from: string, schema: z.ZodType, to: keyof WireColumn): Update<ObjectDef> =>
  update(type, { fieldName, [from]: schema }, ({ columns = [] }: ObjectDef, asked) => {
    const index = indexOf(columns, (asked.fieldName as string[])[0]);
    const old = columns[index] as ColumnDef;
    const next = { ...columnDefinition({ ...columnToWire(old), [to]: asked[from] }, old.tags), engineId: old.engineId };
    const hasType = to === 'type' || old.dataType?.trim();
    const untyped = { dataType: old.dataType, gravitino: keep({ ...keptIn(next), type: undefined }) };
    return { columns: columns.with(index, compact(hasType ? next : { ...next, ...untyped })) };
  });

export const COLUMN_UPDATES: readonly Update<ObjectDef>[] = [
  update('addColumn', { fieldName, ...FIELDS, position: Position.optional() }, ({ columns = [] }: ObjectDef, asked) => {
    const { fieldName, position, ...column } = asked;
    return placed(columns, columnDefinition({ ...column, name: fieldName[0] ?? '' }), position);
  }),
  update(
    'deleteColumn',
    { fieldName, ifExists: z.boolean().optional() },
    ({ columns = [] }: ObjectDef, { fieldName: [name], ifExists }) => {
      if (!ifExists) indexOf(columns, name);
      return { columns: columns.filter((column) => column.name !== name) };
    },
  ),
  update('updateColumnPosition', { fieldName, newPosition: Position }, ({ columns = [] }: ObjectDef, asked) => {
    const index = indexOf(columns, asked.fieldName[0]);
    return placed(columns.toSpliced(index, 1), columns[index] as ColumnDef, asked.newPosition);
  }),
  setting('updateColumnType', 'newType', DataType, 'type'),
  setting('updateColumnComment', 'newComment', text.optional(), 'comment'),
  setting('updateColumnNullability', 'nullable', z.boolean(), 'nullable'),
  setting('updateColumnAutoIncrement', 'autoIncrement', z.boolean(), 'autoIncrement'),
  setting('updateColumnDefaultValue', 'newDefaultValue', Stored.optional(), 'defaultValue'),
  update('renameColumn', { oldFieldName: fieldName, newFieldName: name }, ({ columns = [] }: ObjectDef, asked) => {
    const index = indexOf(columns, asked.oldFieldName[0]);
    return { columns: columns.with(index, { ...columns[index], name: asked.newFieldName }) };
  }),
];
