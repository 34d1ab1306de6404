import { normalize } from '../../model/names';
import type { SheetField } from '../../model/sheet-mapping';

/** One spelling for `Table Name`, `table_name`, `TABLE-NAME` and `tableName`. */
export const keyOf = (header: string): string =>
  normalize(header)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');

interface Meaning {
  readonly field: SheetField;
  /** Of two headers for one field, that of the lower rank has it. */
  readonly rank: number;
}

function vocabulary(...parts: Partial<Record<SheetField, string>>[]): ReadonlyMap<string, Meaning> {
  const meanings = new Map<string, Meaning>();
  for (const [field, headers] of parts.flatMap((part) => Object.entries(part) as [SheetField, string][])) {
    headers.split(' ').forEach((header, rank) => meanings.set(keyOf(header), { field, rank }));
  }
  return meanings;
}

// Few, because in a wide sheet every other header is a tag: `domain`, `group` and `status` are good names for one.
const OBJECT_HEADERS = {
  catalog: 'catalog catalog_name table_catalog catalogue',
  database: 'database database_name table_database object_database db db_name',
  schema: 'schema schema_name table_schema object_schema table_schem',
  table: 'table table_name object_name view_name',
  column: 'column column_name col_name field_name field',
  fullName:
    'full_name fully_qualified_name qualified_name fqn full_table_name full_column_name full_path object dataset asset',
  type: 'type object_type table_type',
  dataType: 'data_type column_type field_type',
  description: 'description comment column_description column_comment table_description table_comment',
  tag: 'tag tag_name tag_key',
  value: 'value tag_value',
  tags: 'tags',
  owner: 'owner owners owner_name owner_email data_owner table_owner technical_owner business_owner data_steward',
  ownerGroup: 'owner_group owner_groups owning_group',
  ownerType: 'owner_type ownership_type',
  // The rest of `information_schema.columns`.
  ignore:
    'ordinal_position column_default is_nullable character_maximum_length character_octet_length numeric_precision ' +
    'numeric_precision_radix numeric_scale datetime_precision',
};

const PEOPLE_HEADERS = {
  user: 'user user_name login login_name user_principal_name sam_account_name users email email_address user_email mail user_id',
  group: 'group group_name team team_name',
  groups: 'groups member_of teams',
  member: 'member members member_name member_email',
  memberType: 'member_type',
  memberGroup: 'member_group member_groups subgroup subgroups child_group nested_group',
  parentGroup: 'parent_group parent_groups parent',
  enabled: 'enabled active is_active is_enabled account_enabled status',
  disabled: 'disabled suspended is_disabled',
  endDate:
    'end_date end ends ends_on end_on date_end valid_until valid_to valid_through until access_until access_ends access_end ' +
    'access_end_date expires expires_on expires_at expiry expiry_date expiration expiration_date account_expires ' +
    'account_expiration_date termination_date term_date date_of_termination leaving_date date_of_leaving exit_date ' +
    'last_day last_working_day last_day_of_work contract_end contract_end_date employment_end_date ' +
    'employee_leave_date_time',
};

/** What the headers mean in each form. A `long` sheet has those of a `wide` one. */
export const VOCABULARIES = {
  wide: vocabulary(OBJECT_HEADERS),
  snowflake: vocabulary(OBJECT_HEADERS, {
    type: 'domain',
    deleted: 'object_deleted',
    ignore: 'tag_database tag_schema tag_id object_id column_id apply_method level',
  }),
  databricks: vocabulary(OBJECT_HEADERS, { database: 'catalog_name' }),
  'csv-enricher': vocabulary({
    urn: 'resource',
    column: 'subresource',
    tags: 'tags',
    terms: 'glossary_terms',
    owner: 'owners',
    ownerType: 'ownership_type',
    ownerTypeUrn: 'ownership_type_urn',
    domain: 'domain',
    description: 'description',
  }),
  people: vocabulary(PEOPLE_HEADERS, { description: 'description comment display_name full_name' }),
};

const USUAL_HEADERS = new Set(Object.values(VOCABULARIES).flatMap((known) => [...known.keys()]));

export const isUsualHeader = (header: string): boolean => USUAL_HEADERS.has(keyOf(header));

/** The fields that say which object a row is about. */
export const NAME_FIELDS: readonly SheetField[] = ['catalog', 'database', 'schema', 'table', 'column', 'fullName'];

export const PEOPLE_FIELDS = [...Object.keys(PEOPLE_HEADERS), 'attribute'] as readonly SheetField[];

/** The fields that several columns of a sheet can hold. */
export const REPEATABLE: readonly SheetField[] = [
  'tagColumn',
  'tags',
  'owner',
  'ownerGroup',
  'terms',
  'groups',
  'memberGroup',
  'parentGroup',
  'attribute',
  'endDate',
  'ignore',
];
