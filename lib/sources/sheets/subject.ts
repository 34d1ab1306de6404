/** Which object or column a row is about. */
import { notAName } from '../../model/lookup';
import { parseName, quotePart, type NameParts } from '../../model/names';
import type { SheetField } from '../../model/sheet-mapping';
import { quote } from '../../model/values';
import { isLeafType, OBJECT_TYPES, type LeafType, type ObjectType } from '../../model/vocabulary';
import { DEFAULT_SCHEMA } from '../datahub/urn';
import { unquoted } from '../../model/spellings';
import { keyOf } from './headers';
import type { SheetReader } from './reader';

export interface Subject extends NameParts {
  /** The type of the leaf, if the row gives it. */
  readonly type?: LeafType;
  readonly platform?: string;
  /** The `type` of a column's row, where that is no type of object. */
  readonly dataType?: string;
  /** The row is about a field inside the column. */
  readonly isNested?: boolean;
}

type Kind = ObjectType | 'DATABASE';

const KINDS = new Map<string, Kind>([
  ...OBJECT_TYPES.map((type) => [keyOf(type), type] as const),
  ['database', 'DATABASE'],
  ['account', 'CATALOG'],
  ['field', 'COLUMN'],
  ['managed', 'TABLE'],
  ['external', 'TABLE'],
  ['foreign', 'TABLE'],
]);

/** Also `BASE TABLE`, `MATERIALIZED_VIEW` and the like. */
function kindIn(cell: string): Kind | undefined {
  const key = keyOf(cell);
  return KINDS.get(key) ?? (key.endsWith('view') ? 'VIEW' : key.endsWith('table') ? 'TABLE' : undefined);
}

/** SQL's `"a.b"` as a full name spells it. */
const inBackticks = (text: string): string =>
  text.replace(/(?<=^|\.)"((?:[^"]|"")+)"(?=\.|$)/g, (_, part: string) => quotePart(part.replaceAll('""', '"')));

const nameIn = (sheet: SheetReader, field: SheetField): string => unquoted(sheet.cell(field));

/** A full name that has one part too few for what it names starts at the schema. */
function fromFullName(
  sheet: SheetReader,
  text: string,
  kind: Kind | undefined,
  isTable: boolean,
): NameParts | undefined {
  const column = nameIn(sheet, 'column') || undefined;
  const isLeaf = isTable || column !== undefined || (kind !== undefined && isLeafType(kind));
  const parts = parseName(inBackticks(text));
  if (typeof parts === 'string') return sheet.fault(notAName(text, parts));
  if (parts.column !== undefined && column && column !== parts.column)
    return sheet.fault(`The row names two columns, ${quote(parts.column)} and ${quote(column)}.`);
  const isShort = isLeaf ? parts.leaf === undefined : kind === 'COLUMN' && parts.column === undefined;
  if (!isShort) return { ...parts, catalog: catalogFor(sheet, parts.catalog), column: parts.column ?? column };

  const catalog = nameIn(sheet, 'catalog') || nameIn(sheet, 'database') || sheet.options.catalog;
  if (!catalog)
    return sheet.fault(`${quote(text)} has no catalog. Write catalog.schema.table, or give the import a catalog.`);
  const [leaf] = parts.schemas;
  const path = leaf ? { schemas: [parts.catalog], leaf } : { schemas: [DEFAULT_SCHEMA], leaf: parts.catalog };
  return { ...path, catalog: catalogFor(sheet, catalog), column: column ?? parts.leaf };
}

function catalogFor(sheet: SheetReader, named: string): string {
  const { catalog = named } = sheet.options;
  if (catalog !== named)
    sheet.warnOnce(`What the sheet has in ${quote(named)} goes into the catalog ${quote(catalog)}.`);
  return catalog;
}

/** `finance:eu` is a schema inside another, as in a full name. */
function schemasIn(cell: string): readonly string[] {
  if (unquoted(cell) !== cell) return [unquoted(cell)];
  if (!/[:`]/.test(cell)) return cell ? [cell] : [];
  const parts = parseName(`catalog.${cell}`);
  return typeof parts === 'string' || parts.leaf !== undefined ? [cell] : parts.schemas;
}

function fromParts(sheet: SheetReader, kind: Kind | undefined, platform: string | undefined): NameParts | undefined {
  let [database, schema, leaf] = [nameIn(sheet, 'database'), sheet.cell('schema'), nameIn(sheet, 'table')];
  // Snowflake gives the name of a schema, a database or an account as that of the object.
  if (sheet.layout.form === 'snowflake' && leaf) {
    if (kind === 'SCHEMA') [schema, leaf] = [leaf, ''];
    if (kind === 'DATABASE') [database, schema, leaf] = [leaf, '', ''];
    if (kind === 'CATALOG') [database, schema, leaf] = ['', '', ''];
  }
  const column = nameIn(sheet, 'column') || undefined;
  if (column && !leaf) return sheet.fault(`The column ${quote(column)} has no table. Fill in the table in every row.`);
  const named = nameIn(sheet, 'catalog');
  if (!(named || database || schema || leaf || (platform && kind === 'CATALOG')))
    return sheet.fault('The row names no object.');

  let catalog = named ? catalogFor(sheet, named) : (sheet.options.catalog ?? platform);
  if (!catalog) [catalog, database] = [database, ''];
  if (!catalog)
    return sheet.fault(
      `${quote(leaf || schema)} has no catalog. Fill in a catalog column, or give the import a catalog.`,
    );
  const schemas = [...(database ? [database] : []), ...schemasIn(schema)];
  if (leaf && schemas.length === 0) schemas.push(DEFAULT_SCHEMA);
  if (leaf && !schema && sheet.has('schema'))
    sheet.warnOnce(`The table ${quote(leaf)} has no schema, and goes into ${quote(schemas.join(':'))}.`);
  return { catalog, schemas, leaf: leaf || undefined, column };
}

function fits(kind: Kind, { schemas, leaf, column }: NameParts): boolean {
  if (kind === 'COLUMN') return column !== undefined;
  if (isLeafType(kind)) return leaf !== undefined;
  return leaf === undefined && (kind === 'DATABASE' || (kind === 'SCHEMA') === schemas.length > 0);
}

/** Nothing if the row is at fault or skipped, which the sheet has then been told. */
export function subjectOf(sheet: SheetReader): Subject | undefined {
  const { form } = sheet.layout;
  const typed = sheet.cell('type');
  const kind = typed ? kindIn(typed) : undefined;
  if (typed && !kind && form === 'snowflake') return sheet.skip(`A ${quote(typed)} is not an object that holds data.`);

  const platform = (form === 'snowflake' || form === 'databricks') && !sheet.has('catalog') ? form : undefined;
  // With no column for what lies above it, the table's holds full names.
  const isQualified = !sheet.has('catalog') && !sheet.has('database') && !sheet.has('schema');
  const [fullName, table] = [sheet.cell('fullName'), sheet.cell('table')];
  const text = fullName || (isQualified ? table : '');
  const parts = text ? fromFullName(sheet, text, kind, !fullName) : fromParts(sheet, kind, platform);
  if (!parts) return undefined;

  if (typed && !kind) {
    if (parts.column !== undefined) return { ...parts, platform, dataType: typed };
    return sheet.fault(`${quote(typed)} is no type of object. Write one of ${OBJECT_TYPES.join(', ')}.`);
  }
  if (kind && !fits(kind, parts))
    return sheet.fault(`The row's type is ${quote(typed)}, but its names are not those of one.`);
  // Snowflake calls a view a TABLE too.
  const isTold = kind && isLeafType(kind) && !(form === 'snowflake' && kind === 'TABLE');
  return { ...parts, platform, type: isTold ? kind : undefined };
}
