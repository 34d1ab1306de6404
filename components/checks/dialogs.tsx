import { type ReactNode, useState } from 'react';
import { ChangeDialog, changeTo, doneTo, tidy } from '@/components/form/change-dialog';
import { CommentField, NameField, ScopeField, SelectField, TextField, useValue } from '@/components/form/fields';
import { scopeName, scopeOf } from '@/components/policies/draft';
import { SubjectsField } from '@/components/policies/subjects-field';
import { useAllowedValues } from '@/components/tags/values-field';
import type { GuardrailDef, TestDef } from '@/lib/model/definitions';
import { ACTIONS, OBJECT_TYPES, REASONS } from '@/lib/model/vocabulary';
import type { Editable } from '@/lib/services/catalog/definitions';

interface CheckDialogProps<Definition, Values> {
  readonly kind: 'test' | 'guardrail';
  readonly editing?: Editable<Definition>;
  readonly initial: Values;
  readonly definition: (values: Values) => Definition;
  readonly children: ReactNode;
}

function CheckDialog<Definition extends { name: string }, Values extends { name: string }>(
  props: CheckDialogProps<Definition, Values>,
): ReactNode {
  const { kind, definition, children } = props;
  const [editing] = useState(props.editing);
  return (
    <ChangeDialog
      {...props}
      title={`${editing ? 'Edit' : 'New'} ${kind}`}
      verb={editing ? 'Save' : `Create ${kind}`}
      noPreview
      changes={(values) => [changeTo(kind, tidy(definition(values), true), editing)]}
      message={({ name }) => doneTo(kind, editing?.definition.name, name)}
    >
      <TextField name="name" label="Name" prose />
      {children}
      <CommentField />
    </ChangeDialog>
  );
}

function ValueField(): ReactNode {
  const [tag] = useValue<string>('tag');
  const allowed = useAllowedValues(tag);
  if (!tag || allowed?.length === 0) return null;
  return allowed ? (
    <SelectField name="value" label="Value" options={[{ value: '', label: 'Any' }, ...allowed]} />
  ) : (
    <TextField name="value" label="Value" placeholder="Any" />
  );
}

type GuardrailValues = Omit<GuardrailDef, 'scope'> & { scope: string };

export function GuardrailDialog({ editing }: { editing?: Editable<GuardrailDef> }): ReactNode {
  const { scope, ...rest } = editing?.definition ?? { name: '', tag: '' };
  return (
    <CheckDialog<GuardrailDef, GuardrailValues>
      kind="guardrail"
      editing={editing}
      initial={{ value: '', except: {}, ...rest, scope: scope ? scopeName(scope) : '' }}
      definition={(values) => ({
        ...values,
        value: values.value || undefined,
        scope: values.scope ? scopeOf(values.scope) : undefined,
      })}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <NameField name="tag" label="Nobody reads in clear what is tagged" kinds={['tag']} placeholder="Choose a tag" />
        <ValueField />
      </div>
      <SubjectsField name="except" label="Except" />
      <ScopeField name="scope" />
    </CheckDialog>
  );
}

const OUTCOMES = [
  { value: 'yes', label: 'Allowed' },
  { value: 'no', label: 'Refused, for any reason' },
  ...REASONS.filter((reason) => reason !== 'ALLOWED').map((value) => ({ value, label: `Refused: ${value}` })),
];

const outcomeOf = ({ allowed, reason }: TestDef['expect']): string =>
  reason && reason !== 'ALLOWED' ? reason : allowed === false ? 'no' : 'yes';

/** What a pinned test expects of filters and masks stays, for as long as its outcome does. */
function expectation(outcome: string, old: TestDef['expect']): TestDef['expect'] {
  if (Object.keys(old).length > 0 && outcome === outcomeOf(old)) return old;
  return outcome === 'yes' || outcome === 'no'
    ? { allowed: outcome === 'yes' }
    : { reason: outcome as (typeof REASONS)[number] };
}

export function TestDialog({ editing }: { editing?: Editable<TestDef> }): ReactNode {
  const { expect, ...rest }: TestDef = editing?.definition ?? {
    name: '',
    user: '',
    action: 'SELECT_TABLE',
    object: '',
    expect: {},
  };
  return (
    <CheckDialog<TestDef, Omit<TestDef, 'expect'> & { outcome: string }>
      kind="test"
      editing={editing}
      initial={{ ...rest, outcome: outcomeOf(expect) }}
      definition={({ outcome, ...values }) => ({ ...values, expect: expectation(outcome, expect) })}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <NameField name="user" label="Person" kinds={['user']} orNew="Does not exist yet" />
        <SelectField name="action" label="Action" options={ACTIONS} />
      </div>
      <NameField name="object" label="Object" kinds={['object']} types={OBJECT_TYPES} orNew="Does not exist yet" />
      <SelectField
        name="outcome"
        label="Must be"
        options={OUTCOMES}
        hint="To hold a date, active roles, a filter or masks too, pin the decision in the simulator."
      />
    </CheckDialog>
  );
}
