import { LIMITS } from '../../model/limits';
import { normalize } from '../../model/names';
import {
  SHEET_FIELD_LABELS,
  type MappedColumn,
  type SheetField,
  type SheetForm,
  type SheetMapping,
} from '../../model/sheet-mapping';
import { listed, quote } from '../../model/values';
import { withoutFolder } from '../inventory';
import { attributeFor } from './attribute-headers';
import { filledIn, type Grid, type SheetRow } from './grid';
import { isUsualHeader, keyOf, NAME_FIELDS, PEOPLE_FIELDS, REPEATABLE, VOCABULARIES } from './headers';

export interface SheetColumn extends Omit<MappedColumn, 'sheet'> {
  /** Its position among a row's cells. */
  readonly at: number;
  readonly known: boolean;
}

/** Where a grid's header is, and what its columns mean. */
export interface Layout {
  readonly grid: Grid;
  readonly titles: readonly SheetRow[];
  readonly header: SheetRow;
  readonly rows: readonly SheetRow[];
  /** The columns that have a header. */
  readonly columns: readonly SheetColumn[];
  readonly form: SheetForm;
  /** No column names an object or a person, as on a worksheet of instructions. */
  readonly isForeign: boolean;
  readonly problem?: string;
}

type Chosen = (header: string) => MappedColumn | undefined;
type HeaderStyle = keyof typeof VOCABULARIES;

const { wide: OBJECTS, people: PEOPLE } = VOCABULARIES;

const folded = (header: string): string => normalize(header).trim().toLowerCase();

/** The command knows a file with its folder, and the server without. */
const isFor = ({ sheet: named }: MappedColumn, sheet: string): boolean =>
  named === sheet || named === withoutFolder(sheet);

export const hasColumnFor = ({ grid, columns }: Layout, entry: MappedColumn): boolean =>
  (!entry.sheet || isFor(entry, grid.name)) && columns.some(({ header }) => folded(header) === folded(entry.header));

/** An entry for this sheet wins over one for all, and one in the header's own letter case over another. */
function choicesFor(sheet: string, mapping: SheetMapping): Chosen {
  const entries = [...mapping.filter((entry) => !entry.sheet), ...mapping.filter((entry) => isFor(entry, sheet))];
  const loose = new Map(entries.map((entry) => [folded(entry.header), entry]));
  const exact = new Map(entries.map((entry) => [entry.header, entry]));
  return (header) => {
    const [near, same] = [loose.get(folded(header)), exact.get(header)];
    return same && same.sheet === near?.sheet ? same : near;
  };
}

/**
 * Titles are narrower than the header, so it is the first of the widest rows, unless more headers are recognised in
 * another. A row further down counts only if it is all headers, or mostly those of objects: data too can hold words
 * such as "users" and "email".
 */
function headerIndex(rows: readonly SheetRow[], chosen: Chosen): number {
  const top = rows.slice(0, LIMITS.sheetTitleRows + 1).map(({ cells }, index) => {
    const known = new Set(cells.filter((cell) => cell && (isUsualHeader(cell) || chosen(cell)))).size;
    const ofObjects = new Set(cells.filter((cell) => cell && (OBJECTS.has(keyOf(cell)) || chosen(cell)))).size;
    return { index, filled: filledIn(cells), known, ofObjects };
  });
  const widest = top.reduce((best, row) => (row.filled > best.filled ? row : best));
  const least = Math.min(2, widest.filled);
  const candidates = top.filter(({ index, filled, known, ofObjects }) =>
    index <= widest.index
      ? filled >= least
      : known >= least && (known === filled || (ofObjects >= least && known * 2 >= filled)),
  );
  const isBetter = (row: typeof widest, best: typeof widest): boolean =>
    row.known > best.known || (row.known === best.known && row.known < 2 && row === widest);
  return candidates.reduce((best, row) => (isBetter(row, best) ? row : best)).index;
}

function styleOf(names: readonly string[], first: SheetRow | undefined, chosen: Chosen): HeaderStyle {
  const keys = new Set(names.map(keyOf));
  const mapped = names.flatMap((name) => chosen(name)?.field ?? []);
  if (mapped.some((field) => PEOPLE_FIELDS.includes(field))) return 'people';
  const naming = names.filter((name) => {
    const field = chosen(name)?.field ?? OBJECTS.get(keyOf(name))?.field;
    return field && NAME_FIELDS.includes(field);
  });
  if (mapped.includes('urn') || (keys.has('resource') && naming.length === 0)) return 'csv-enricher';
  if (['objectdatabase', 'objectname', 'tagname'].every((key) => keys.has(key))) return 'snowflake';
  // Only in Databricks' own spelling: in a sheet that a person made, "Catalog Name" is the catalog.
  const spelled = new Set(names.map(folded));
  const isDatabricks = ['catalog_name', 'tag_name', 'tag_value'].every((name) => spelled.has(name));
  if (isDatabricks && !keys.has('database') && !keys.has('databasename')) return 'databricks';

  // "Full name" is a person's as often as an object's.
  const [only = '', ...others] = naming;
  const isPersons =
    keyOf(only) === 'fullname' && !chosen(only) && !/\S\.\S/.test(first?.cells[names.indexOf(only)] ?? '');
  const isOfPeople = (key: string): boolean =>
    PEOPLE.has(key) && key !== 'fullname' && PEOPLE.get(key)?.field !== 'endDate';
  const hasPeople = names.some((name) => !chosen(name) && isOfPeople(keyOf(name)));
  return hasPeople && (!only || (isPersons && others.length === 0)) ? 'people' : 'wide';
}

/** `Tag 1` and `Tag 2` hold tags, and are none themselves. A `Value 2` is then refused, as nothing says whose it is. */
const unnumbered = (key: string): string => key.replace(/^tag\d+$/, 'tags').replace(/^(?:tag)?value\d+$/, 'value');

function columnsOf(
  names: readonly string[],
  style: HeaderStyle,
  chosen: Chosen,
  attributes: readonly string[],
): SheetColumn[] {
  const columns = names.flatMap((header, at) => {
    const choice = chosen(header);
    const meaning = choice ? { field: choice.field, rank: -1 } : VOCABULARIES[style].get(unnumbered(keyOf(header)));
    const { tag, attribute, dateOrder } = choice ?? {};
    return header
      ? { header, at, tag, attribute, dateOrder, field: meaning?.field, rank: meaning?.rank ?? Infinity }
      : [];
  });
  const has = (field: SheetField): boolean => columns.some((column) => column.field === field);
  // BigQuery calls a schema a dataset; and beside a schema, an "object" is a table.
  for (const column of columns.filter(({ field, rank }) => field === 'fullName' && rank >= 0)) {
    const key = keyOf(column.header);
    if (has('table')) column.field = key === 'dataset' && !has('schema') ? 'schema' : 'ignore';
    else if (has('schema') && ['object', 'dataset', 'asset'].includes(key)) column.field = 'table';
  }
  const isWide = style !== 'people' && style !== 'csv-enricher' && !has('tag');
  const best = new Map<SheetField | undefined, number>();
  for (const { field, rank } of columns) best.set(field, Math.min(rank, best.get(field) ?? rank));
  return columns.map(({ field, rank, ...column }) => {
    const isSettled = field && (REPEATABLE.includes(field) || rank === best.get(field));
    if (isSettled && field !== 'attribute') return { ...column, field, known: true };
    const attribute = style === 'people' ? (column.attribute ?? attributeFor(column.header, attributes)) : undefined;
    if (isSettled || attribute) return { ...column, field: 'attribute', attribute, known: true };
    // A second description is no tag, but beside `column` a `field` can be.
    const isTag = isWide && field !== 'description' && keyOf(column.header) !== '';
    return { ...column, field: isTag ? 'tagColumn' : 'ignore', known: false };
  });
}

function fitsForm(field: SheetField, form: SheetForm): boolean {
  if (field === 'ignore' || field === 'description') return true;
  if (PEOPLE_FIELDS.includes(field) || form === 'people') return PEOPLE_FIELDS.includes(field) && form === 'people';
  return form !== 'csv-enricher' || field === 'column' || !NAME_FIELDS.includes(field);
}

function problemWith(columns: readonly SheetColumn[], form: SheetForm): string | undefined {
  const first = new Map<SheetField, string>();
  for (const { header, field } of columns) {
    const [label, earlier] = [quote(SHEET_FIELD_LABELS[field]), first.get(field)];
    if (earlier && !REPEATABLE.includes(field))
      return `Two columns, ${quote(earlier)} and ${quote(header)}, both mean ${label}. Remove one, or map it otherwise.`;
    if (!fitsForm(field, form)) {
      const sheet = form === 'people' ? 'users and groups' : 'urns';
      return `The column ${quote(header)} means ${label}, which does not fit a sheet of ${sheet}. Map it otherwise.`;
    }
    first.set(field, header);
  }
  const lacking = (field: SheetField, ...needed: SheetField[]): string | false =>
    first.has(field) &&
    !needed.some((other) => first.has(other)) &&
    `The column ${quote(first.get(field))} needs one that says which ${needed[0]} it is about. Add or map one.`;
  return (
    lacking('column', 'table', 'fullName', 'urn') ||
    lacking('value', 'tag') ||
    lacking('member', 'group') ||
    lacking('memberGroup', 'group') ||
    lacking('parentGroup', 'group') ||
    undefined
  );
}

/** Nothing for a grid without rows. `attributes` are the names that the metalake knows. */
export function layoutOf(grid: Grid, mapping: SheetMapping, attributes: readonly string[]): Layout | undefined {
  if (grid.rows.length === 0) return undefined;
  const chosen = choicesFor(grid.name, mapping);
  const index = headerIndex(grid.rows, chosen);
  const [titles, header, rows] = [grid.rows.slice(0, index), grid.rows[index] as SheetRow, grid.rows.slice(index + 1)];
  const style = styleOf(header.cells, rows[0], chosen);
  const columns = columnsOf(header.cells, style, chosen, attributes);
  const form = style === 'wide' && columns.some(({ field }) => field === 'tag') ? 'long' : style;
  const isForeign = !columns.some(({ field }) => [...NAME_FIELDS, 'urn', 'user', 'group', 'member'].includes(field));
  const problem = isForeign
    ? `None of the headers ${listed(columns.map(({ header }) => quote(header)))} names an object or a person. ` +
      'Use headers such as catalog, schema, table and column, or user and group, or map yours to them.'
    : problemWith(columns, form);
  return { grid, titles, header, rows, columns, form, isForeign, problem };
}
