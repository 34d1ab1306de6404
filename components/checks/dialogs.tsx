import { type ReactNode, useState } from 'react';
import { NamePicker } from '@/components/console/pickers';
import { ChangeDialog, changeTo, doneTo, tidy } from '@/components/form/change-dialog';
import {
  CheckField,
  CommentField,
  NameField,
  ScopeField,
  SelectField,
  TextField,
  useValue,
} from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { scopeOf } from '@/components/policies/draft';
import { SubjectsField } from '@/components/policies/subjects-field';
import { useAllowedValues } from '@/components/tags/values-field';
import { capital, lower, moment } from '@/components/ui/format';
import type { GuardrailDef, TestDef } from '@/lib/model/definitions';
import { REFUSED_BECAUSE, termsText } from '@/lib/model/outcomes';
import { ACTIONS, OBJECT_TYPES, type Reason } from '@/lib/model/vocabulary';
import { ACTION_WORDS } from '@/lib/model/labels';
import { scopeName } from '@/lib/model/sentence';
import type { Editable } from '@/lib/services/catalog/definitions';
import type { Ref } from '@/lib/services/refs';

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

/** A value belongs to its tag, so choosing another tag clears it. */
function TagFields(): ReactNode {
  const [tag, setTag] = useValue<string>('tag');
  const [, setValue] = useValue<string>('value');
  const allowed = useAllowedValues(tag);
  const pick = ({ name }: Ref): void => {
    if (name !== tag) setValue('');
    setTag(name);
  };
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field
        path="tag"
        label="Nobody reads in clear what is tagged"
        blank={!tag && 'Choose one.'}
        hint="In clear: not masked, hidden or refused."
      >
        {(control) => <NamePicker {...control} kinds={['tag']} placeholder="Choose a tag" value={tag} onPick={pick} />}
      </Field>
      {tag && !allowed && <TextField name="value" label="Value" placeholder="Any" />}
      {!!allowed?.length && (
        <SelectField name="value" label="Value" options={[{ value: '', label: 'Any' }, ...allowed]} />
      )}
    </div>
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
      <TagFields />
      <SubjectsField name="except" label="Except" />
      <ScopeField name="scope" />
    </CheckDialog>
  );
}

const ACTION_OPTIONS = ACTIONS.map((value) => {
  const { verb, on } = ACTION_WORDS[value];
  return { value, label: `${capital(verb)}${on ? ` a ${lower(on)}` : ''} (${value})` };
});

const UNKNOWN = 'Does not exist, so the test fails unless it expects that';

const OUTCOMES = [
  { value: 'yes', label: 'Allowed' },
  { value: 'no', label: 'Refused, for any reason' },
  ...Object.entries(REFUSED_BECAUSE).map(([value, why]) => ({ value, label: `Refused, because ${why}` })),
];

const outcomeOf = ({ allowed, reason }: TestDef['expect']): string =>
  reason && reason !== 'ALLOWED' ? reason : allowed === false ? 'no' : 'yes';

/** The date and the active roles of a test, as phrases. */
export const circumstancesOf = ({ at, activeRoles }: TestDef): string[] => [
  ...(at ? [`as of ${moment(at)}`] : []),
  ...(activeRoles ? [`with ${activeRoles.join(', ') || 'no role'} active`] : []),
];

type TestValues = Pick<TestDef, 'name' | 'comment' | 'user' | 'action' | 'object'> & {
  outcome: string;
  keepsCircumstances: boolean;
  keepsTerms: boolean;
};

const BLANK_TEST: TestDef = { name: '', user: '', action: 'SELECT_TABLE', object: '', expect: { allowed: true } };

/** What a pinned test expects of rows and columns stays only for as long as its outcome does. */
function testOf({ outcome, keepsCircumstances, keepsTerms, ...asked }: TestValues, old: TestDef): TestDef {
  const { at, activeRoles } = old;
  const isKept = keepsTerms && outcome === outcomeOf(old.expect);
  const expect = outcome === 'yes' || outcome === 'no' ? { allowed: outcome === 'yes' } : { reason: outcome as Reason };
  return { ...asked, ...(keepsCircumstances && { at, activeRoles }), expect: isKept ? old.expect : expect };
}

/** The parts of a pinned test that the form has no field for. They are shown, so that none is saved unseen. */
function PinnedParts({ of }: { of: TestDef }): ReactNode {
  const [outcome] = useValue<string>('outcome');
  const [circumstances, terms] = [circumstancesOf(of).join(', '), termsText(of.expect)];
  return (
    <>
      {terms && outcome === outcomeOf(of.expect) && <CheckField name="keepsTerms" label={`With ${terms}`} />}
      {circumstances && <CheckField name="keepsCircumstances" label={`Asked ${circumstances}`} />}
    </>
  );
}

export function TestDialog({ editing }: { editing?: Editable<TestDef> }): ReactNode {
  const [old] = useState(editing?.definition ?? BLANK_TEST);
  const { expect, at, activeRoles, ...asked } = old;
  return (
    <CheckDialog<TestDef, TestValues>
      kind="test"
      editing={editing}
      initial={{ ...asked, outcome: outcomeOf(expect), keepsCircumstances: true, keepsTerms: true }}
      definition={(values) => testOf(values, old)}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <NameField name="user" label="Person" kinds={['user']} orNew={UNKNOWN} />
        <SelectField name="action" label="Action" options={ACTION_OPTIONS} />
      </div>
      <NameField name="object" label="Object" kinds={['object']} types={OBJECT_TYPES} orNew={UNKNOWN} />
      <SelectField
        name="outcome"
        label="Must be"
        options={OUTCOMES}
        hint="To test a row filter, masks, a date or active roles too, open the decision in the Simulator and choose Keep as a test."
      />
      <PinnedParts of={old} />
    </CheckDialog>
  );
}
