import * as z from 'zod';
import { LIMITS } from './limits';

/** What a column of a sheet can hold, with its name on the screen. */
export const SHEET_FIELD_LABELS = {
  catalog: 'Catalog',
  database: 'Database',
  schema: 'Schema',
  table: 'Table, view or similar',
  column: 'Column',
  fullName: 'Full name',
  urn: 'DataHub urn',
  type: 'Type of object or column',
  dataType: 'Data type',
  description: 'Description',
  tag: 'Tag’s name',
  value: 'Tag’s value',
  tags: 'List of tags',
  tagColumn: 'Values of one tag',
  owner: 'Owner (user)',
  ownerGroup: 'Owner (group)',
  ownerType: 'Type of ownership',
  ownerTypeUrn: 'Type of ownership (urn)',
  domain: 'Domain',
  terms: 'Glossary terms',
  deleted: 'Deleted (skips the row)',
  user: 'User',
  group: 'Group',
  groups: 'List of groups',
  member: 'Member (user or group)',
  memberType: 'Type of member',
  memberGroup: 'Group inside the group',
  parentGroup: 'Group around the group',
  enabled: 'User is enabled',
  disabled: 'User is disabled',
  attribute: 'Values of an attribute',
  endDate: 'Last day with access',
  ignore: 'Leave out',
} as const;
export type SheetField = keyof typeof SHEET_FIELD_LABELS;
export const SHEET_FIELDS = Object.keys(SHEET_FIELD_LABELS) as [SheetField, ...SheetField[]];

export const DATE_ORDERS = ['dayFirst', 'monthFirst'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const MappedColumn = z.strictObject({
  /** Matched in any letter case. */
  header: z.string().max(LIMITS.nameLength),
  field: z.enum(SHEET_FIELDS),
  /** For `tagColumn`: the tag's name. Absent: the header. */
  tag: z.string().trim().min(1).max(LIMITS.nameLength).optional(),
  /** For `attribute`: the attribute's name. Absent: the known or usual one that the header spells, or else the header. */
  attribute: z.string().trim().min(1).max(LIMITS.nameLength).optional(),
  /** For `endDate`: how 01/02/2027 is read. Absent: as the column's other dates show. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
  /** A `SheetDescription`'s `name`. Absent: every sheet of the import that has the header. */
  sheet: z.string().max(LIMITS.textLength).optional(),
});
export type MappedColumn = z.infer<typeof MappedColumn>;

/** What a person says that headers mean. A header that is not listed keeps its guess. */
export const SheetMapping = z.array(MappedColumn).max(LIMITS.sheetColumns);
export type SheetMapping = z.infer<typeof SheetMapping>;

export type SheetForm = 'long' | 'wide' | 'snowflake' | 'databricks' | 'csv-enricher' | 'people';

/** A CSV file or one worksheet, as the mapping step shows it. */
export interface SheetDescription {
  /** The file's name, and in a workbook the worksheet's: `tags.xlsx [Finance]`. */
  readonly name: string;
  /** Counted from 1, as a spreadsheet does. */
  readonly headerRow: number;
  /** In the sheet's order. `known` is false where the field is only the fallback for a header that is not recognised. */
  readonly columns: readonly (Omit<MappedColumn, 'sheet'> & { readonly known: boolean })[];
  /** The first rows below the header, a cell for each of `columns`. */
  readonly rows: readonly (readonly string[])[];
  readonly rowCount: number;
  /** Absent when there is a `problem`. */
  readonly form?: SheetForm;
  /** Why the sheet cannot be read with this mapping. */
  readonly problem?: string;
}
