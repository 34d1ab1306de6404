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
import { Term } from '@/components/help/term';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/inputs';
import { Segmented } from '@/components/ui/segmented';
import type { MaskDef } from '@/lib/model/definitions';
import type { LeafType, NamedMask } from '@/lib/model/vocabulary';
import { ActionsField } from './actions-field';
import { POLICY_KINDS } from './badges';
import { CustomField } from './custom-field';
import type { PolicyKind } from './draft';
import { BindingsField } from './selector-builder';
import { NewGroupButton, SubjectsField } from './subjects-field';

const KINDS = (Object.keys(POLICY_KINDS) as PolicyKind[]).map((value) => ({ value, label: POLICY_KINDS[value].label }));
const MASK_LABELS: Readonly<Record<NamedMask | 'EXPRESSION', string>> = {
  HASH: 'Hash: a code that hides the value, and still joins',
  REDACT: 'Redact: show ****',
  LAST_4: 'Keep the last four characters',
  YEAR: 'Keep the year of a date',
  NULLIFY: 'Empty it: show NULL',
  EXPRESSION: 'Replace it by an SQL expression',
};

const KIND_HINTS: Readonly<Record<PolicyKind, string>> = {
  ALLOW: 'Lets people use what has a tag.',
  DENY: 'Refuses people, whatever else allows them. On a column, it hides just that column.',
  FILTER: 'People who may read a table see only some of its rows. It lets nobody in.',
  MASK: 'People who may read a table see a stand-in for a column’s values. It lets nobody in.',
  CUSTOM: 'Stores content for another system to read. It changes nobody’s access.',
};

function MaskField(): ReactNode {
  const [mask, set] = useValue<MaskDef>('content.mask');
  return (
    <>
      <Field
        path="content.mask"
        label="Mask"
        hint={
          typeof mask === 'string' &&
          'Where it does not fit a column’s type, such as a hash of a number, the column shows NULL.'
        }
      >
        {(control) => (
          <Select
            {...control}
            value={typeof mask === 'string' ? mask : 'EXPRESSION'}
            options={MASK_LABELS}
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

export function PolicyFields({ types }: { types: readonly LeafType[] }): ReactNode {
  const [kind, setKind] = useValue<PolicyKind>('kind');
  const evaluated = kind !== 'CUSTOM';
  return (
    <>
      <Card padded>
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField name="name" label="Name" placeholder="analyst_read_certified" />
          <CommentField />
        </div>
        <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
          <Segmented label="Kind" value={kind} options={KINDS} onChange={setKind} />
          <CheckField name="enabled" label="Enabled" />
          <p className="basis-full text-xs text-muted">{KIND_HINTS[kind]}</p>
        </div>
        {(kind === 'ALLOW' || kind === 'DENY') && (
          <ActionsField label={kind === 'ALLOW' ? 'They may' : 'They may not'} types={types} />
        )}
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
          <div className="space-y-1.5">
            <SubjectsField name="content.subjects" label="Applies to" />
            <NewGroupButton name="content.subjects" />
          </div>
          <SubjectsField name="content.except" label="Except" />
        </Card>
      )}
      <Card padded>
        <BindingsField />
        {evaluated && (
          <ScopeField
            name="content.scope"
            hint={
              <>
                A <Term of="scope">scope</Term> limits it to one catalog, schema or table.
              </>
            }
          />
        )}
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
            hint={
              <>
                For an exception: where both apply, this policy <Term of="supersede">supersedes</Term> those, and counts
                in their place.
              </>
            }
          />
        </Card>
      )}
    </>
  );
}
