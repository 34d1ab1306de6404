import type { ReactNode } from 'react';
import { TextField } from '@/components/form/fields';
import { RowsField } from '@/components/form/rows-field';
import type { EntitlementTable } from '@/lib/model/entitlements';

const BLANK_COLUMN = { column: '', attribute: '' };
const BLANK_TABLE = { table: '', userColumn: '', columns: [BLANK_COLUMN] };

/** An attribute that is left empty takes its column's name. */
export const entitlementsOf = (typed: readonly EntitlementTable[]): EntitlementTable[] =>
  typed.map(({ columns, ...table }) => ({
    ...table,
    columns: columns.map(({ column, attribute }) => ({ column, attribute: attribute?.trim() || undefined })),
  }));

export function EntitlementsField(): ReactNode {
  return (
    <RowsField
      name="entitlements"
      label="Entitlement tables"
      hint="Tables or views that say who has which values, such as their regions. Each import reads their rows into users’ attributes."
      noun="entitlement table"
      blank={BLANK_TABLE}
      labelled
    >
      {(table) => (
        <div className="min-w-0 flex-1 space-y-3 rounded-lg border p-3">
          <div className="grid grid-cols-2 gap-3">
            <TextField name={`${table}.table`} label="Table or view" placeholder="hr.user_regions" />
            <TextField name={`${table}.userColumn`} label="Column of users" placeholder="login" />
          </div>
          <RowsField name={`${table}.columns`} label="Columns of values" noun="column" blank={BLANK_COLUMN}>
            {(column) => (
              <>
                <TextField name={`${column}.column`} label="Column" placeholder="Column" />
                <span className="mt-1.5 text-muted">as</span>
                <TextField name={`${column}.attribute`} label="Attribute" placeholder="Attribute, if different" />
              </>
            )}
          </RowsField>
        </div>
      )}
    </RowsField>
  );
}
