import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ChangeDialog } from '@/components/form/change-dialog';
import { NameField, TextField } from '@/components/form/fields';
import { lower } from '@/components/ui/format';
import { quotePart, shortName } from '@/lib/model/names';
import type { Ref } from '@/lib/services/refs';

interface Values {
  /** The new name within the parent. It is called as the change's field is, so that a fault shows at it. */
  readonly to: string;
  readonly parent: string;
}

const fullNameOf = ({ parent, to }: Values): string => `${parent}.${quotePart(to.trim())}`;

/** For a leaf or a column. `parent` is its schema, or its leaf. */
export function RenameDialog({ of, parent }: { of: Ref; parent: Ref }): ReactNode {
  const { pathOf } = useConsole();
  const what = `${lower(of.type ?? 'object')} ${of.name}`;
  return (
    <ChangeDialog<Values>
      title={`Rename ${what}`}
      verb="Rename"
      initial={{ to: shortName(of.name), parent: parent.name }}
      changes={(values) => [{ op: 'object.rename', name: of.name, to: fullNameOf(values) }]}
      ready={({ to }) => to.trim() !== ''}
      objections={({ to }) => (to.trim() === '' ? [{ message: 'Give it a name.', path: ['to'] }] : [])}
      message={(values) => `Renamed ${what} to ${fullNameOf(values)}`}
      destination={(values) => pathOf({ kind: 'object', name: fullNameOf(values) })}
    >
      <TextField
        name="to"
        label="Name"
        autoFocus
        hint="It keeps its tags, owners and grants, and whatever names it follows. Nothing is renamed in your database."
      />
      {of.type !== 'COLUMN' && <NameField name="parent" label="Schema" kinds={['object']} types={['SCHEMA']} />}
    </ChangeDialog>
  );
}
