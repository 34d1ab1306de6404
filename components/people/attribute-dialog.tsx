import { type ReactNode, useState } from 'react';
import { ChangeDialog } from '@/components/form/change-dialog';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { AttributeInput, AttributeValuesInput } from '@/components/policies/attribute-inputs';
import { Button } from '@/components/ui/button';
import { count, number } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';
import { valuesInDef, withValues } from '@/lib/model/attributes';
import type { Change } from '@/lib/model/change';
import type { UserDef } from '@/lib/model/definitions';
import { name as validName } from '@/lib/model/definitions/fields';
import type { Fault } from '@/lib/model/faults';
import { matcher, normalize } from '@/lib/model/names';
import { distinct } from '@/lib/model/values';
import type { Editable } from '@/lib/services/catalog/definitions';

export interface AttributeHolder {
  readonly kind: 'user' | 'group';
  readonly editing: Editable<Pick<UserDef, 'name' | 'attributes'>>;
}

interface Values {
  attribute: string;
  values: string[];
}

/** With more values than this, a list of them gets a search. */
export const FEW_VALUES = 12;

const partsOf = (value: string): string[] => value.split(/[,;]/).flatMap((part) => part.trim() || []);

function AttributeField(): ReactNode {
  const [attribute, set] = useValue<string>('attribute');
  return (
    <Field path="attribute" label="Attribute" hint="Such as region or department.">
      {(control) => <AttributeInput {...control} placeholder={undefined} value={attribute} onChange={set} />}
    </Field>
  );
}

function ValuesField({ saved }: { saved: readonly string[] }): ReactNode {
  const [attribute] = useValue<string>('attribute');
  const [values, set] = useValue<string[]>('values');
  const [text, search] = useState('');
  const matches = matcher(text);
  const shown = values.filter((value) => matches(value));
  const change = (next: string[]): void => {
    set(distinct([...values.filter((value) => !matches(value)), ...next]));
    if (!next.every((value) => matches(value))) search('');
  };
  // A comma can be part of a value, so only the writer can say that it is not.
  const joined = values.findLast((value) => partsOf(value).length > 1 && !saved.includes(value));
  return (
    <div className="space-y-2">
      {(values.length > FEW_VALUES || text) && (
        <div className="flex flex-wrap items-center gap-2">
          <SearchBox label="Find a value" className="w-44" of={{ text, search }} />
          <span role="status" className="mr-auto text-xs text-muted">
            {text && `${number(shown.length)} of `}
            {count(values.length, 'value')}
          </span>
          <Button small disabled={shown.length === 0} onClick={() => change([])}>
            {text ? 'Remove these' : 'Remove all'}
          </Button>
        </div>
      )}
      <Field
        path="values"
        label="Values"
        hint="Type each one and press Enter, or paste a row or a column of a spreadsheet."
      >
        {(control) => <AttributeValuesInput {...control} attribute={attribute} value={shown} onChange={change} />}
      </Field>
      {joined !== undefined && (
        <p className="flex items-center gap-2 text-xs text-muted">
          <span className="name truncate">{joined}</span>
          <span className="shrink-0">is one value.</span>
          <Button
            small
            onClick={() => set(distinct(values.flatMap((value) => (value === joined ? partsOf(value) : value))))}
          >
            Split it into {number(partsOf(joined).length)}
          </Button>
        </p>
      )}
    </div>
  );
}

/** Gives a user or a group just these values of their own. */
export function settingValues(
  { kind, editing: { definition, seen } }: AttributeHolder,
  attribute: string,
  values: string[],
): Change {
  const value = { attributes: withValues(definition.attributes, attribute, values) };
  return { op: `${kind}.update`, name: definition.name, value, seen };
}

interface AttributeDialogProps {
  readonly of: AttributeHolder;
  /** Absent: the form asks which, and adds to the values that are there. */
  readonly attribute?: string;
  readonly note?: string;
}

export function AttributeDialog({ attribute: edited, note, ...props }: AttributeDialogProps): ReactNode {
  // What was on screen when the dialog opened, not what live updates bring later.
  const [of] = useState(props.of);
  const { name, attributes } = of.editing.definition;
  const saved = edited === undefined ? [] : valuesInDef(attributes, edited);
  const changes = ({ attribute: typed, values }: Values): Change[] => {
    const attribute = edited ?? normalize(typed.trim());
    return [
      settingValues(of, attribute, edited === undefined ? [...valuesInDef(attributes, attribute), ...values] : values),
    ];
  };
  const objections = ({ attribute, values }: Values): Fault[] => [
    ...(attribute.trim() ? [] : [{ path: ['attribute'], message: 'Name the attribute.' }]),
    ...(edited !== undefined || values.length > 0 ? [] : [{ path: ['values'], message: 'Add a value.' }]),
    ...values
      .flatMap((value) => validName.safeParse(value).error?.issues ?? [])
      .map(({ message }) => ({ path: ['values'], message })),
  ];
  return (
    <ChangeDialog<Values>
      title={edited === undefined ? `${name}: add an attribute` : `${name}: edit ${edited}`}
      verb="Save"
      initial={{ attribute: edited ?? '', values: saved }}
      changes={changes}
      objections={objections}
      ready={(values) => objections(values).length === 0}
      message={({ attribute }) => `Changed ${attribute.trim()} of ${of.kind} ${name}`}
      note={note}
    >
      {edited === undefined && <AttributeField />}
      <ValuesField saved={saved} />
    </ChangeDialog>
  );
}
