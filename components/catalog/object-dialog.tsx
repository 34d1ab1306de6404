import { type ReactNode, useState } from 'react';
import { useForm, useWatch } from 'react-hook-form';
import { useConsole } from '@/components/console/context';
import { UnreadDialog } from '@/components/console/unread-dialog';
import { useView } from '@/components/console/use-view';
import { ChangeDialog, tidy } from '@/components/form/change-dialog';
import { CommentField, NamesField, SelectField, TextField, useValue } from '@/components/form/fields';
import { OwnersField } from '@/components/form/owners-field';
import { RowsField } from '@/components/form/rows-field';
import { capital, lower } from '@/components/ui/format';
import type { ColumnDef, ObjectDef } from '@/lib/model/definitions';
import { formatName, parseName } from '@/lib/model/names';
import { hasColumns, NODE_TYPES, type NodeType } from '@/lib/model/vocabulary';
import type { Editable } from '@/lib/services/catalog/definitions';
import type { Ref } from '@/lib/services/refs';
import { editChanges, type ObjectValues, toValues } from './column-changes';
import { ViewFields } from './view-sources';

const TYPES = NODE_TYPES.map((value) => ({ value, label: capital(lower(value)) }));

function NameFields(): ReactNode {
  const [type] = useValue<NodeType>('type');
  const example =
    type === 'CATALOG'
      ? 'lakehouse'
      : type === 'SCHEMA'
        ? 'lakehouse.finance, or nested lakehouse.finance:eu'
        : 'lakehouse.finance.orders: catalog, schema and name';
  return (
    <div className="flex gap-3">
      <SelectField name="type" label="Type" className="w-32" options={TYPES} />
      <TextField
        name="fullName"
        label="Full name"
        className="flex-1"
        autoFocus
        hint={`Such as ${example}. A catalog or schema that is new is created with it. Put \`backticks\` around a part that holds . or :`}
      />
    </div>
  );
}

function ObjectFields(): ReactNode {
  const [type] = useValue<NodeType>('type');
  const [platform] = useValue<string | undefined>('platform');
  return (
    <>
      <CommentField />
      {(type === 'CATALOG' || platform !== undefined) && (
        <TextField name="platform" label="Platform" placeholder="Such as iceberg or kafka" />
      )}
      {hasColumns(type) && (
        <RowsField<ColumnDef> name="columns" label="Columns" noun="column" blank={{ name: '' }} ordered>
          {(path) => (
            <>
              <TextField name={`${path}.name`} label="Column name" placeholder="Name" className="flex-3" />
              <TextField name={`${path}.dataType`} label="Data type" placeholder="Data type" className="flex-2" />
              <CommentField name={`${path}.comment`} className="flex-3" />
            </>
          )}
        </RowsField>
      )}
      {type === 'VIEW' && <ViewFields />}
      <OwnersField hint="An owner may do everything with it and with what is in it. Other types, such as technical owner, get rights only from a policy." />
      <NamesField
        name="in"
        kind="collection"
        label="In collections"
        hint="Optional: the domains or data products that it belongs to."
      />
    </>
  );
}

const described = ({ columns, reads, reviewed, ...rest }: ObjectValues): ObjectValues =>
  tidy({ ...rest, ...(hasColumns(rest.type) && { columns }), ...(rest.type === 'VIEW' && { reads, reviewed }) });

function canonical(typed: string): string {
  const parts = parseName(typed.trim());
  return typeof parts === 'string' ? typed : formatName(parts);
}

/** Without the empty rows at the end. Those before a filled one stay, so that a fault shows at its own row. */
const filledIn = (columns: ObjectDef['columns']): ObjectDef['columns'] =>
  columns?.slice(0, columns.findLastIndex((column) => Object.values(column).some(Boolean)) + 1);

export function NewObjectDialog({ parent }: { parent?: Ref }): ReactNode {
  const { pathOf } = useConsole();
  const form = useForm<ObjectDef>({
    defaultValues: { type: parent?.type === 'CATALOG' ? 'SCHEMA' : 'TABLE', fullName: parent ? `${parent.name}.` : '' },
  });
  const noun = lower(useWatch({ control: form.control, name: 'type' }));
  return (
    <ChangeDialog<ObjectDef>
      form={form}
      title={`New ${noun}`}
      verb={`Create ${noun}`}
      changes={({ fullName, columns, ...rest }) => [
        {
          op: 'object.create',
          value: described({ ...rest, fullName: canonical(fullName), columns: filledIn(columns) }),
        },
      ]}
      ready={({ fullName }) => !/^$|[.:]$/.test(fullName)}
      message={({ type, fullName }) => `Created ${lower(type)} ${canonical(fullName)}`}
      destination={({ fullName }) => pathOf({ kind: 'object', name: canonical(fullName) })}
    >
      <NameFields />
      <ObjectFields />
    </ChangeDialog>
  );
}

function Editor({ editing }: { editing: Editable<ObjectDef> }): ReactNode {
  const [{ definition, seen }] = useState(editing);
  const what = `${lower(definition.type)} ${definition.fullName}`;
  return (
    <ChangeDialog<ObjectValues>
      title={`Edit ${what}`}
      verb="Save"
      initial={toValues(definition)}
      changes={(values) => editChanges(definition, described(values), seen)}
      message={() => `Changed ${what}`}
    >
      <ObjectFields />
    </ChangeDialog>
  );
}

export function EditObjectDialog({ name }: { name: string }): ReactNode {
  const { data, error } = useView('objectDefinition', { name }, { fresh: true });
  return data ? <Editor editing={data} /> : <UnreadDialog error={error} />;
}
