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
import { Term } from '@/components/help/term';
import { Card } from '@/components/ui/card';
import { Segmented } from '@/components/ui/segmented';
import type { LeafType } from '@/lib/model/vocabulary';
import { ActionsField } from './actions-field';
import { POLICY_KINDS } from './badges';
import { CustomField } from './custom-field';
import { DimensionField } from './dimension-field';
import type { PolicyKind } from './draft';
import { FilterField } from './filter-field';
import { MaskField } from './mask-field';
import { BindingsField } from './selector-builder';
import { NewGroupButton, SubjectsField } from './subjects-field';

const KINDS = (Object.keys(POLICY_KINDS) as PolicyKind[]).map((value) => ({ value, label: POLICY_KINDS[value].label }));

const KIND_HINTS: Readonly<Record<PolicyKind, string>> = {
  ALLOW: 'Lets people use what has a tag.',
  DENY: 'Refuses people, whatever else allows them. On a column, it hides just that column.',
  FILTER: 'People who may read a table see only some of its rows. It lets nobody in.',
  MASK: 'People who may read a table see a stand-in for a column’s values. It lets nobody in.',
  CUSTOM: 'Stores content for another system to read. It changes nobody’s access.',
};

/** `stored`: the name that the policy has on the server, unless it is new. */
export function PolicyFields({ types, stored }: { types: readonly LeafType[]; stored?: string }): ReactNode {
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
          <>
            <FilterField />
            <DimensionField policy={stored} />
          </>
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
