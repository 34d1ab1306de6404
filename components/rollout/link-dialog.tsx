import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { UnreadDialog } from '@/components/console/unread-dialog';
import { useView } from '@/components/console/use-view';
import { CheckField, NameField, NamesField, SelectField, TextField, useValue } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { PasswordFields, passwordValues, secretOf } from '@/components/form/password-fields';
import { RowsField } from '@/components/form/rows-field';
import { ENGINE_KINDS, type EngineKind, ENGINES, isAppliedByServer } from '@/lib/model/engines';
import { LOGIN_RULES, type TargetDef, type TargetSummary } from '@/lib/model/targets';

const KINDS = ENGINE_KINDS.map((value) => ({ value, label: ENGINES[value].name }));

const valuesOf = (old?: TargetSummary) => ({
  name: old?.name ?? '',
  kind: old?.kind ?? 'postgresql',
  catalog: old?.catalog ?? '',
  url: old?.url ?? '',
  ...passwordValues(old),
  rulesFile: old?.rulesFile ?? '',
  dropDomain: old?.loginRules?.includes('dropDomain'),
  lowerCase: old?.loginRules?.includes('lowerCase'),
  users: (old?.users ?? []).map(({ user, login }) => ({ user, login: login ?? '' })),
  under: old?.under ?? '',
  schemas: [...(old?.schemas ?? [])],
  operators: [...(old?.operators ?? [])],
});

const defOf = (values: ReturnType<typeof valuesOf>, old?: TargetSummary): TargetDef => ({
  kind: values.kind,
  catalog: values.catalog,
  url: values.url,
  ...secretOf(values),
  rulesFile: (!isAppliedByServer(values) && values.rulesFile) || undefined,
  loginRules: LOGIN_RULES.filter((rule) => values[rule]),
  users: values.users.map(({ user, login }) => ({ user, login: login || undefined })),
  under: values.under || undefined,
  schemas: values.schemas,
  operators: values.operators,
  automatic: isAppliedByServer(values) && old?.automatic,
});

function Connection({ old }: { old?: TargetSummary }): ReactNode {
  const { name, url, appliedBy } = ENGINES[useValue<EngineKind>('kind')[0]];
  return (
    <>
      <TextField name="url" label="URL" placeholder={url.example} hint={url.hint} />
      <PasswordFields isKept={old?.hasPassword ?? false} />
      {appliedBy === 'command' && (
        <TextField
          name="rulesFile"
          label="Rules file"
          placeholder="/etc/trino/rules.json"
          hint={`On ${name}’s machine, where the command writes it.`}
        />
      )}
    </>
  );
}

function Names(): ReactNode {
  return (
    <>
      <fieldset className="space-y-1.5">
        <legend className="mb-1 text-xs font-medium">A user’s login is their name, but</legend>
        <CheckField name="dropDomain" label="without a mail domain" />
        <CheckField name="lowerCase" label="in lower case" />
      </fieldset>
      <RowsField name="users" label="Users with another login" noun="user" blank={{ user: '', login: '' }}>
        {(path) => (
          <>
            <NameField name={`${path}.user`} label="User" placeholder="User" kinds={['user']} />
            <TextField name={`${path}.login`} label="Login" placeholder="Login; empty leaves them out" />
          </>
        )}
      </RowsField>
      <RowsField name="schemas" label="Schemas with another name" noun="schema" blank={{ schema: '', as: '' }}>
        {(path) => (
          <>
            <TextField name={`${path}.schema`} label="Our schema" placeholder="Ours, such as finance:eu" />
            <TextField name={`${path}.as`} label="In the engine" placeholder="The engine’s" />
          </>
        )}
      </RowsField>
      <TextField
        name="under"
        label="Outer schema"
        placeholder="Optional"
        hint="Where our schemas are named database:schema, the database whose schemas this target covers."
      />
      <NamesField
        name="operators"
        kind="user"
        label="Operators"
        hint="They may see, roll out and verify this target with no other privilege."
      />
    </>
  );
}

export function LinkDialog({ old }: { old?: TargetSummary }): ReactNode {
  const { metalake, actions, settle, goTo } = useConsole();
  return (
    <FormDialog
      title={old ? `Edit the target ${old.name}` : 'Link a target'}
      verb={old ? 'Save' : 'Link'}
      initial={valuesOf(old)}
      submit={async (values) => {
        const result = await settle(actions.linkTarget(metalake, values.name, defOf(values, old), !old));
        if (!result.failure && !old) goTo('rollout', { target: values.name });
        // A fault of one of the folded fields must not go unseen.
        for (const folded of result.failure ? document.querySelectorAll('form details') : [])
          folded.setAttribute('open', '');
        return result;
      }}
    >
      {!old && <TextField name="name" label="Name" placeholder="warehouse" />}
      <div className="grid gap-3 sm:grid-cols-2">
        <NameField
          name="catalog"
          label="Catalog"
          placeholder="Choose a catalog"
          kinds={['object']}
          types={['CATALOG']}
        />
        <SelectField name="kind" label="Engine" options={KINDS} />
      </div>
      <Connection old={old} />
      <details open={Boolean(old)} className="border-t pt-3">
        <summary className="cursor-pointer font-medium">Names in the engine, and operators</summary>
        <div className="mt-3 space-y-4">
          <Names />
        </div>
      </details>
    </FormDialog>
  );
}

export function EditDialog({ name }: { name: string }): ReactNode {
  const { data, error } = useView('targetDefinition', { name }, { fresh: true });
  return data ? <LinkDialog old={data} /> : <UnreadDialog error={error} />;
}
