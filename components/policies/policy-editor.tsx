import { type ReactNode, useState } from 'react';
import { useForm, useWatch } from 'react-hook-form';
import { Lacks, useLacks } from '@/components/authority/lacks';
import { TypedPermission } from '@/components/authority/permission';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { useWrite } from '@/components/console/use-write';
import { changeTo, doneTo } from '@/components/form/change-dialog';
import { DeleteButton } from '@/components/form/confirm';
import { Form, FormFaults } from '@/components/form/form';
import { WriteButtons } from '@/components/form/form-dialog';
import { mayLeave, useLeaveGuard } from '@/components/form/use-leave-guard';
import { Preview } from '@/components/preview/preview';
import { Button, ButtonLink } from '@/components/ui/button';
import { CloseContext } from '@/components/ui/dialog';
import { Select } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import type { Change } from '@/lib/model/change';
import type { PolicyDef } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { isEqual } from '@/lib/model/values';
import type { Editable } from '@/lib/services/catalog/definitions';
import { BLANK, type PolicyForm, fromDraft, toDraft } from './draft';
import { treeFaults } from './json-tree';
import { Matches } from './matches';
import { OWNERS_TAG } from './owners-tag';
import { OwnersTagDialog } from './owners-tag-dialog';
import { PolicyFields } from './policy-fields';
import { Sentence } from './sentence';
import { TEMPLATES } from './templates';

/** Stands in for the name while none is typed, so that the preview need not wait for one. */
const UNNAMED = '(this policy)';

/** Without `seen`, so that a preview is not refused as stale. */
const previewChange = (value: PolicyDef, base: Editable<PolicyDef> | undefined): Change =>
  changeTo('policy', value, base && { ...base, seen: undefined });

/** The policy as far as it is filled in. Undefined while that is too little to preview. */
function previewable(draft: PolicyForm, base: Editable<PolicyDef> | undefined): PolicyDef | undefined {
  const bindings = draft.bindings.filter(({ tag }) => tag);
  if (!base && bindings.length === 0) return undefined;
  return fromDraft({ ...draft, name: draft.name.trim() ? draft.name : UNNAMED, bindings });
}

interface ConsequencesProps {
  readonly draft: PolicyForm;
  readonly base: Editable<PolicyDef> | undefined;
  readonly mayEdit: boolean;
}

function Consequences({ draft, base, mayEdit }: ConsequencesProps): ReactNode {
  const policy = previewable(draft, base);
  if (draft.kind === 'CUSTOM' && !base) return null;
  return (
    <>
      {draft.kind !== 'CUSTOM' && (
        <Matches
          policy={policy?.name ?? UNNAMED}
          changes={policy && (mayEdit ? [previewChange({ ...policy, enabled: true }, base)] : [])}
        />
      )}
      {mayEdit && <Preview changes={policy && [previewChange(policy, base)]} />}
    </>
  );
}

interface PolicyEditorProps {
  readonly latest?: Editable<PolicyDef>;
  readonly gone?: boolean;
  /** A new policy that the Overview's first steps have filled in. Saving it leads back to them. */
  readonly start?: PolicyForm;
}

/** `latest` follows the server. The form stays on the version that it started from until its user decides otherwise. */
export function PolicyEditor({ latest, gone, start }: PolicyEditorProps): ReactNode {
  const { pathTo, goTo } = useConsole();
  const [base, setBase] = useState(latest);
  const [saving, setSaving] = useState(false);
  const form = useForm<PolicyForm>({ defaultValues: base ? toDraft(base.definition) : (start ?? BLANK) });
  const draft = useWatch({ control: form.control }) as PolicyForm;
  const lacks = useLacks(base ? { to: 'policy.update', name: base.definition.name } : { to: 'policy.create' });
  const mayEdit = lacks?.length === 0;
  const typed = mayEdit && !saving ? previewable(draft, base) : undefined;
  const [askingTags, askTags] = useState(false);
  const write = useWrite();
  useLeaveGuard(!saving && !isEqual(draft, base ? toDraft(base.definition) : (start ?? BLANK)));

  const submit = async (values: PolicyForm, button?: string): Promise<Result<unknown>> => {
    const faults =
      values.kind === 'CUSTOM' ? treeFaults(values.custom).map((message) => ({ message, path: ['content'] })) : [];
    if (faults.length > 0) return { failure: { kind: 'invalid', faults } };
    const name = values.name === base?.definition.name ? values.name : values.name.trim();
    setSaving(true);
    const result = await write(
      [changeTo('policy', fromDraft({ ...values, name }), base)],
      doneTo('policy', base?.definition.name, name),
      button === 'draft',
    );
    if (result.failure) setSaving(false);
    else goTo(start ? '' : 'policies');
    return result;
  };
  const takeTheirs = (theirs: Editable<PolicyDef>): void => {
    setBase(theirs);
    form.reset(toDraft(theirs.definition));
  };

  const actions = base ? (
    <DeleteButton of={{ kind: 'policy', name: base.definition.name }} then={pathTo('policies')} />
  ) : (
    <Select
      aria-label="Template"
      className="w-64"
      value=""
      disabled={!mayEdit}
      options={[{ value: '', label: 'Start from a template…' }, ...TEMPLATES.keys(), OWNERS_TAG]}
      onChange={(title) =>
        title === OWNERS_TAG
          ? askTags(true)
          : (isEqual({ ...draft, name: '', comment: '' }, BLANK) || mayLeave()) &&
            form.reset({ ...(TEMPLATES.get(title) ?? BLANK), name: draft.name, comment: draft.comment })
      }
    />
  );

  return (
    <Screen title={base ? <Name>{base.definition.name}</Name> : 'New policy'} actions={actions}>
      {askingTags && (
        <CloseContext value={() => askTags(false)}>
          <OwnersTagDialog onDone={() => setSaving(true)} />
        </CloseContext>
      )}
      <Form form={form} submit={submit} className="space-y-4">
        <section
          aria-label="In words"
          className="sticky top-[calc(0.5rem+var(--top))] z-20 shadow-[0_-10px_0_2px_var(--canvas)] space-y-3 rounded-lg border border-accent/30 bg-surface px-4 py-3"
        >
          <div className="flex items-center gap-2">
            <Sentence policy={fromDraft(draft)} className="mr-2 max-h-32 min-w-0 flex-1 overflow-y-auto text-[15px]" />
            <ButtonLink href={pathTo('policies')}>Cancel</ButtonLink>
            <WriteButtons verb={base ? 'Save' : 'Create policy'} disabled={!mayEdit || saving} />
          </div>
          <FormFaults />
          <TypedPermission changes={typed && [previewChange(typed, base)]} />
          {gone && base && !saving && (
            <Notice tone="warn">
              <p className="font-medium">This policy has been deleted or renamed since you opened it.</p>
              <Button small className="text-ink" onClick={() => setBase(undefined)}>
                Make this a new policy
              </Button>
            </Notice>
          )}
          {latest && !gone && latest.seen !== base?.seen && !saving && (
            <Notice tone="warn">
              <p className="font-medium">Someone else has changed this policy since you opened it. It now reads:</p>
              <Sentence policy={latest.definition} />
              {!isEqual(latest.definition.enabled, base?.definition.enabled) && (
                <p>It is now {latest.definition.enabled ? 'enabled' : 'disabled'}.</p>
              )}
              <div className="flex gap-2 text-ink">
                <Button small onClick={() => takeTheirs(latest)}>
                  Load their version
                </Button>
                <Button small onClick={() => setBase(latest)}>
                  Keep mine, to replace theirs
                </Button>
              </div>
            </Notice>
          )}
        </section>
        {!!lacks?.length && (
          <Notice tone="neutral">
            <p className="font-medium">
              {base ? 'You can read this policy, but not change it.' : 'You cannot create a policy.'}
            </p>
            <Lacks lacks={lacks} />
          </Notice>
        )}
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem] xl:grid-cols-[minmax(0,1fr)_23rem] 2xl:grid-cols-[minmax(0,1fr)_32rem]">
          <fieldset disabled={!mayEdit} className="min-w-0 space-y-3">
            <PolicyFields />
          </fieldset>
          <div className="space-y-3 lg:sticky lg:top-[calc(6rem+var(--top))] lg:max-h-[calc(100vh-7rem-var(--top))] lg:overflow-y-auto">
            {!saving && <Consequences draft={draft} base={base} mayEdit={mayEdit} />}
          </div>
        </div>
      </Form>
    </Screen>
  );
}
