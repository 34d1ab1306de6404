import type { ReactNode } from 'react';
import { EntityDialog } from '@/components/form/change-dialog';
import { CheckField, ChipsField, CommentField, SelectField, TextField, useValue } from '@/components/form/fields';
import type { TagDef } from '@/lib/model/definitions';
import type { Editable } from '@/lib/services/catalog/definitions';

const TAKES = {
  none: 'No value, like certified',
  list: 'Values from a list, like sensitivity=public',
  any: 'Any value, or none',
};

type Values = TagDef & { takes: keyof typeof TAKES };

function AllowedValues(): ReactNode {
  const [takes] = useValue<Values['takes']>('takes');
  return takes === 'list' && <ChipsField name="allowedValues" label="Allowed values" hint="Press Enter after each." />;
}

interface TagDialogProps {
  readonly editing?: Editable<TagDef>;
  readonly onSaved?: (name: string) => void;
}

export function TagDialog({ editing, onSaved }: TagDialogProps): ReactNode {
  const tag = editing?.definition ?? { name: '', allowedValues: [] };
  const takes = !tag.allowedValues ? 'any' : tag.allowedValues.length > 0 ? 'list' : 'none';
  return (
    <EntityDialog<TagDef, Values>
      kind="tag"
      editing={editing}
      onSaved={onSaved}
      initial={{ ...tag, takes }}
      definition={({ takes, allowedValues = [], ...rest }) => ({
        ...rest,
        allowedValues: { any: undefined, none: [], list: allowedValues }[takes],
      })}
      objections={({ takes, allowedValues = [] }) =>
        takes === 'list' && allowedValues.length === 0
          ? [{ path: ['allowedValues'], message: 'Add at least one value.' }]
          : []
      }
      noPreview
    >
      <TextField name="name" label="Name" />
      <CommentField />
      <SelectField name="takes" label="It takes" options={TAKES} />
      <AllowedValues />
      <CheckField
        name="locked"
        label="Locked"
        hint="Once a schema or table has this tag, nothing in it can be given the tag again with another value."
      />
      <CheckField
        name="delegated"
        label="Delegated"
        hint="People who may use this tag can add and remove it without approval, even where that opens data."
      />
    </EntityDialog>
  );
}
