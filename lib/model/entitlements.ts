import * as z from 'zod';
import { compound, name } from './definitions/fields';
import { LIMITS } from './limits';

/** A table or view of a connected database that says which user has which values. */
export const EntitlementTable = z.strictObject({
  table: compound.describe(
    '`schema.table`, or `catalog.schema.table` on a Trino whose URL names no catalog. A name with a dot stands in double quotes.',
  ),
  userColumn: name.describe("The column that holds a login or a user's name."),
  columns: z
    .array(z.strictObject({ column: name, attribute: name.optional().describe("Absent: the column's name.") }))
    .min(1, 'Name at least one column of values.')
    .max(LIMITS.attributes),
});
export type EntitlementTable = z.output<typeof EntitlementTable>;

export const EntitlementTables = z
  .array(EntitlementTable)
  .max(LIMITS.entitlementTables, `A connection can have ${LIMITS.entitlementTables} entitlement tables.`);

/** As in `hr.access: region, dept as department, by login`. */
export function entitlementsInWords({ table, userColumn, columns }: EntitlementTable): string {
  const values = columns.map(({ column, attribute = column }) =>
    attribute === column ? column : `${column} as ${attribute}`,
  );
  return `${table}: ${values.join(', ')}, by ${userColumn}`;
}
