import type { ReactNode } from 'react';
import {
  CheckField,
  CommentField,
  MomentField,
  NamesField,
  ScopeField,
  TextField,
  useValue,
} from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Card } from '@/components/ui/card';
import { Checkbox, Select, toggled } from '@/components/ui/inputs';
import { Segmented } from '@/components/ui/segmented';
import type { MaskDef } from '@/lib/model/definitions';
import { EDIT_ACTIONS, NAMED_MASKS, POLICY_ACTIONS, type PolicyAction } from '@/lib/model/vocabulary';
import { POLICY_KINDS } from './badges';
import { CustomField } from './custom-field';
import type { PolicyKind } from './draft';
import { BindingsField } from './selector-builder';
import { MASK_WORDS } from './sentence';
import { SubjectsField } from './subjects-field';

const KINDS = (Object.keys(POLICY_KINDS) as PolicyKind[]).map((value) => ({ value, label: POLICY_KINDS[value].label }));
const MASKS = [
  ...NAMED_MASKS.map((value) => ({ value, label: `${value}: ${MASK_WORDS[value]}` })),
  { value: 'EXPRESSION', label: 'An SQL expression' } as const,
];

function ActionsField(): ReactNode {
  const [actions, set] = useValue<PolicyAction[]>('content.actions');
  return (
    <Field path="content.actions" label="Actions">
      {() => (
        <div className="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-y-1">
          {POLICY_ACTIONS.map((action) => (
            <Checkbox
              key={action}
              checked={actions.includes(action)}
              onChange={(on) => set(toggled(actions, action, on))}
            >
              <span className="name text-xs leading-5">{action}</span>
            </Checkbox>
          ))}
          <Checkbox
            checked={EDIT_ACTIONS.every((action) => actions.includes(action))}
            onChange={(on) => set(EDIT_ACTIONS.reduce((all, action) => toggled(all, action, on), actions))}
          >
            <span className="text-xs leading-5">Every EDIT action</span>
          </Checkbox>
        </div>
      )}
    </Field>
  );
}

function MaskField(): ReactNode {
  const [mask, set] = useValue<MaskDef>('content.mask');
  return (
    <>
      <Field
        path="content.mask"
        label="Mask"
        hint={typeof mask === 'string' && 'On a column whose type it does not fit, a mask gives NULL.'}
      >
        {(control) => (
          <Select
            {...control}
            value={typeof mask === 'string' ? mask : 'EXPRESSION'}
            options={MASKS}
            onChange={(next) => set(next === 'EXPRESSION' ? { expression: '' } : next)}
          />
        )}
      </Field>
      {typeof mask !== 'string' && (
        <TextField
          name="content.mask.expression"
          label="Expression"
          multiline
          placeholder="upper(substr(value, 1, 1))"
          hint="The column’s value is called value."
        />
      )}
    </>
  );
}

export function PolicyFields(): ReactNode {
  const [kind, setKind] = useValue<PolicyKind>('kind');
  const evaluated = kind !== 'CUSTOM';
  return (
    <>
      <Card padded>
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField name="name" label="Name" placeholder="analyst_read_certified" />
          <CommentField />
        </div>
        <div className="flex flex-wrap items-center justify-between gap-3">
          <Segmented label="Kind" value={kind} options={KINDS} onChange={setKind} />
          <CheckField name="enabled" label="Enabled" />
        </div>
        {(kind === 'ALLOW' || kind === 'DENY') && <ActionsField />}
        {kind === 'FILTER' && (
          <TextField
            name="content.filter"
            label="Keep the rows where"
            multiline
            placeholder="region = 'EU'"
            hint="One SQL condition over the table’s columns. It may use current_user and current_date."
          />
        )}
        {kind === 'MASK' && <MaskField />}
        {!evaluated && <CustomField />}
      </Card>
      {evaluated && (
        <Card padded>
          <SubjectsField name="content.subjects" label="Applies to" />
          <SubjectsField name="content.except" label="Except" />
        </Card>
      )}
      <Card padded>
        <BindingsField />
        {evaluated && <ScopeField name="content.scope" />}
      </Card>
      {evaluated && (
        <Card padded>
          <div className="flex flex-wrap gap-3">
            <MomentField className="flex-1 basis-62" name="content.validFrom" label="Valid from (UTC)" />
            <MomentField className="flex-1 basis-62" name="content.validUntil" label="Valid until (UTC)" />
          </div>
          <NamesField
            name="content.supersedes"
            kind="policy"
            label="Supersedes"
            hint="Where both apply, those are set aside. There is no other precedence."
          />
        </Card>
      )}
    </>
  );
}
