import { type ReactNode, useState } from 'react';
import { useForm, useWatch } from 'react-hook-form';
import { Lacks, useLacks } from '@/components/authority/lacks';
import { TypedPermission } from '@/components/authority/permission';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { changeTo, doneTo } from '@/components/form/change-dialog';
import { DeleteButton } from '@/components/form/confirm';
import { Form, FormFaults, invalidAt } from '@/components/form/form';
import { WriteButtons } from '@/components/form/form-dialog';
import { mayLeave, useLeaveGuard } from '@/components/form/use-leave-guard';
import { Button, ButtonLink } from '@/components/ui/button';
import { CloseContext } from '@/components/ui/dialog';
import { Select } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import type { Change } from '@/lib/model/change';
import type { PolicyDef } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { gapIn } from '@/lib/model/row-conditions';
import { subjectsPhrase } from '@/lib/model/sentence';
import { isEqual } from '@/lib/model/values';
import type { LeafType } from '@/lib/model/vocabulary';
import type { AnswerOf } from '@/lib/services/console';
import type { TemplateNames } from '@/lib/services/policies/starts';
import { EntryPreview } from './entry-preview';
import { blankFor, type PolicyForm, fromDraft, toDraft } from './draft';
import { treeFaults } from './json-tree';
import { Matches, useMatches } from './matches';
import { OWNERS_TAG } from './owners-tag';
import { OwnersTagDialog } from './owners-tag-dialog';
import { PolicyFields } from './policy-fields';
import { ReachCard } from './reach';
import { Sentence } from './sentence';
import { templatesFor } from './templates';
import { useEntry } from './use-entry';

type Stored = AnswerOf<'policy'>;

/** Stands in for the name while none is typed, so that the preview need not wait for one. */
const UNNAMED = '(this policy)';

/** Without `seen`, so that a preview is not refused as stale. */
const previewChange = (value: PolicyDef, base: Stored | undefined): Change =>
  changeTo('policy', value, base && { ...base, seen: undefined });

/** The policy as far as it is filled in. Undefined while that is too little to preview. */
function previewable(draft: PolicyForm, base: Stored | undefined): PolicyDef | undefined {
  const bindings = draft.bindings.filter(({ tag }) => tag);
  if (!base && bindings.length === 0) return undefined;
  return fromDraft({ ...draft, name: draft.name.trim() ? draft.name : UNNAMED, bindings });
}

/** Whether the filter or the conditions on people still have an empty field. */
function hasGaps({ kind, builder, content }: PolicyForm): boolean {
  const entries = kind === 'CUSTOM' ? [] : [content.subjects, content.except].flatMap(({ matching = [] }) => matching);
  return (
    (kind === 'FILTER' && (builder.isOpen ? builder.rows.conditions.some(gapIn) : !content.filter.trim())) ||
    entries.some(
      ({ roles, groups, attributes = [] }) =>
        [roles, groups].some((names) => names?.length === 0) ||
        attributes.some(({ name, values, tag }) => !name || !(tag ?? values?.length)),
    )
  );
}

/** What a policy matches does not depend on its filter or its people, so it can be shown before they are filled in. */
const withoutGaps = (draft: PolicyForm): PolicyForm =>
  hasGaps(draft) ? { ...draft, content: { ...draft.content, filter: 'TRUE', subjects: {}, except: {} } } : draft;

/** Whether the filter shows as conditions or as SQL is no edit. */
const isSameDraft = (one: PolicyForm, other: PolicyForm): boolean => isEqual({ ...one, builder: other.builder }, other);

/** Keeps `--words` at the height of the sentence, so that the preview sticks below it however long it is. */
function publishHeight(section: HTMLElement): () => void {
  const observer = new ResizeObserver(() =>
    section.parentElement?.style.setProperty('--words', `${section.offsetHeight}px`),
  );
  observer.observe(section);
  return () => observer.disconnect();
}

interface PolicyEditorProps {
  readonly latest?: Stored;
  readonly gone?: boolean;
  /** The types of object that Read and Write stand for. */
  readonly types: readonly LeafType[];
  /** Given for a new policy. */
  readonly names?: TemplateNames;
  /** A new policy that the Overview's first steps have filled in. Saving it leads back to them. */
  readonly start?: PolicyForm;
}

/** `latest` follows the server. The form stays on the version that it started from until its user decides otherwise. */
export function PolicyEditor({ latest, gone, types, names, start }: PolicyEditorProps): ReactNode {
  const { pathTo, goTo } = useConsole();
  const [base, setBase] = useState(latest);
  const [saving, setSaving] = useState(false);
  const [blank] = useState(() => blankFor(types));
  const initial = base ? toDraft(base.definition, blank, base.rows) : (start ?? blank);
  const form = useForm<PolicyForm>({ defaultValues: initial });
  const draft = useWatch({ control: form.control }) as PolicyForm;
  const lacks = useLacks(base ? { to: 'policy.update', name: base.definition.name } : { to: 'policy.create' });
  const mayEdit = lacks?.length === 0;
  const policy = saving ? undefined : previewable(withoutGaps(draft), base);
  const placed = mayEdit && policy ? [previewChange(policy, base)] : undefined;
  const typed = hasGaps(draft) ? undefined : placed;
  const isCustom = draft.kind === 'CUSTOM';
  const matches = useMatches(policy?.name ?? UNNAMED, isCustom ? undefined : policy && (placed ?? []));
  const matchesCard = !isCustom && <Matches kind={draft.kind} of={matches} />;
  const onColumns = matches.answer?.objects === 0 && matches.answer.columns > 0;
  const entry = useEntry();
  const templates = names ? templatesFor(types, names) : new Map<string, PolicyForm>();
  const [template, setTemplate] = useState(blank);
  const [askingTags, askTags] = useState(false);
  const origin = start ? '' : 'policies';
  const isUntouched = isSameDraft(draft, initial);
  useLeaveGuard(!saving && !isUntouched);

  const submit = async (values: PolicyForm, button?: string): Promise<Result<unknown>> => {
    const faults =
      values.kind === 'CUSTOM' ? treeFaults(values.custom).map((message) => ({ message, path: ['content'] })) : [];
    if (faults.length > 0) return { failure: { kind: 'invalid', faults } };
    // A new mask for nobody would look like protection and give none.
    if (!base && values.kind !== 'CUSTOM' && subjectsPhrase(values.content.subjects).length === 0)
      return invalidAt('content.subjects', 'Choose who it applies to, or tick Everyone.');
    const name = values.name === base?.definition.name ? values.name : values.name.trim();
    setSaving(true);
    const changes = [changeTo('policy', fromDraft({ ...values, name }), base)];
    const result = await entry.write(changes, doneTo('policy', base?.definition.name, name), button === 'draft');
    if (result.failure) setSaving(false);
    else goTo(origin);
    return result;
  };
  const takeTheirs = (theirs: Stored): void => {
    setBase(theirs);
    form.reset(toDraft(theirs.definition, blank, theirs.rows));
  };
  const startFrom = (next: PolicyForm): void => {
    if (!isSameDraft({ ...draft, name: template.name, comment: '' }, template) && !mayLeave()) return;
    setTemplate(next);
    form.reset({
      ...next,
      name: draft.name && draft.name !== template.name ? draft.name : next.name,
      comment: draft.comment,
    });
  };

  const actions = base ? (
    <DeleteButton of={{ kind: 'policy', name: base.definition.name }} then={pathTo('policies')} />
  ) : (
    <Select
      aria-label="Template"
      className="w-64"
      value=""
      disabled={!mayEdit}
      options={[{ value: '', label: 'Start from a template…' }, ...templates.keys(), OWNERS_TAG]}
      onChange={(title) => (title === OWNERS_TAG ? askTags(true) : startFrom(templates.get(title) ?? blank))}
    />
  );

  return (
    <Screen title={base ? <Name>{base.definition.name}</Name> : 'New policy'} actions={actions}>
      {askingTags && (
        <CloseContext value={() => askTags(false)}>
          <OwnersTagDialog
            onDone={() => {
              setSaving(true);
              goTo('policies');
            }}
          />
        </CloseContext>
      )}
      <Form form={form} submit={submit} className="space-y-4">
        <section
          ref={publishHeight}
          aria-label="In words"
          className="sticky top-[calc(0.5rem+var(--top))] z-20 shadow-[0_-10px_0_2px_var(--canvas)] space-y-3 rounded-lg border border-accent/30 bg-surface px-4 py-3"
        >
          <div className="flex items-center gap-2">
            <Sentence
              policy={fromDraft(draft)}
              onColumns={onColumns}
              rows={draft.builder.isOpen ? draft.builder.rows : undefined}
              className="mr-2 max-h-32 min-w-0 flex-1 overflow-y-auto text-[15px]"
            />
            <ButtonLink href={pathTo(origin)}>Cancel</ButtonLink>
            <WriteButtons verb={base ? 'Save' : 'Create policy'} disabled={!mayEdit || saving} />
          </div>
          <FormFaults />
          <TypedPermission changes={typed} />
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
              <Sentence policy={latest.definition} rows={latest.rows} />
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
        {latest && !gone && latest.definition.policyType !== 'custom' && <ReachCard policy={latest.definition} />}
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem] xl:grid-cols-[minmax(0,1fr)_23rem] 2xl:grid-cols-[minmax(0,1fr)_32rem]">
          <fieldset disabled={!mayEdit} className="min-w-0 space-y-3">
            <PolicyFields types={types} stored={base?.definition.name} />
          </fieldset>
          <div className="space-y-3 lg:sticky lg:top-[calc(var(--words,4.5rem)+1.5rem+var(--top))] lg:max-h-[calc(100vh-var(--words,4.5rem)-2.5rem-var(--top))] lg:overflow-y-auto">
            {!saving &&
              (mayEdit && (base || !isCustom) ? (
                <EntryPreview changes={typed} entry={entry} isUntouched={isUntouched && !!base}>
                  {matchesCard}
                </EntryPreview>
              ) : (
                matchesCard
              ))}
          </div>
        </div>
      </Form>
    </Screen>
  );
}
