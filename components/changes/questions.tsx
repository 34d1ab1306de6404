import type { ReactNode } from 'react';
import { useView } from '@/components/console/use-view';
import { SelectField, TextField, useValue } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Notice } from '@/components/ui/notice';
import type { Fault, Result } from '@/lib/model/faults';

interface Question<T> {
  readonly submit: (answer: T) => Promise<Result<unknown>>;
}

function DraftFields(): ReactNode {
  const [draft] = useValue<string>('draft');
  const drafts = useView('drafts', {}).data?.items.filter(({ mayChange }) => mayChange) ?? [];
  const options = [
    { value: '', label: 'A new draft' },
    ...drafts.map(({ id, name, proposal }) => ({
      value: String(id),
      label: proposal === undefined ? name : `${name} (this withdraws its proposal)`,
    })),
  ];
  return (
    <>
      {drafts.length > 0 && (
        <SelectField name="draft" label="Draft" options={options} hint="The latest ones. Open another under Changes." />
      )}
      {draft === '' && (
        <TextField name="draftName" label="Name of the draft" prose autoFocus placeholder="Such as Open up finance" />
      )}
    </>
  );
}

/** Answers with a draft's id, or the name of a new one. */
export function ChooseDraft({ submit }: Question<number | string>): ReactNode {
  return (
    <FormDialog
      title="Add to a draft"
      verb="Add"
      initial={{ draft: '', draftName: '' }}
      submit={({ draft, draftName }) => submit(draft ? Number(draft) : draftName)}
    >
      <DraftFields />
    </FormDialog>
  );
}

export function ReasonField({ name = 'reason' }: { name?: string }): ReactNode {
  return <TextField name={name} label="Reason for breaking them" prose multiline hint="The history keeps it." />;
}

export function GiveReason({ broken, submit }: Question<string> & { broken: readonly Fault[] }): ReactNode {
  return (
    <FormDialog
      title="This breaks a test or a guardrail"
      verb="Apply all the same"
      danger
      initial={{ reason: '' }}
      submit={({ reason }) => submit(reason)}
    >
      <Notice tone="warn">{broken.map(({ message }) => message).join('\n')}</Notice>
      <ReasonField />
    </FormDialog>
  );
}
