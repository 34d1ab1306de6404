import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { UnreadDialog } from '@/components/console/unread-dialog';
import { useView } from '@/components/console/use-view';
import { CheckField, NameField, NamesField, SelectField, TextField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { FormDialog } from '@/components/form/form-dialog';
import { PasswordFields, passwordValues, secretOf } from '@/components/form/password-fields';
import { RowsField } from '@/components/form/rows-field';
import { Select } from '@/components/ui/inputs';
import { addressOf, type ConnectionSummary } from '@/lib/model/connections';
import { ENGINE_KINDS, type EngineKind, ENGINES, isAppliedByServer } from '@/lib/model/engines';
import { quotePart } from '@/lib/model/names';
import { LOGIN_RULES, type TargetDef, type TargetSummary } from '@/lib/model/targets';

const KINDS = ENGINE_KINDS.map((value) => ({ value, label: ENGINES[value].name }));

const valuesOf = (old?: TargetSummary) => ({
  name: old?.name ?? '',
  kind: old?.kind ?? 'postgresql',
  catalog: old?.catalog ?? '',
  connection: '',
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
  ...(values.connection ? { connection: values.connection } : { url: values.url, ...secretOf(values) }),
  rulesFile: (!isAppliedByServer(values) && values.rulesFile) || undefined,
  loginRules: LOGIN_RULES.filter((rule) => values[rule]),
  users: values.users.map(({ user, login }) => ({ user, login: login || undefined })),
  under: values.under || undefined,
  schemas: values.schemas,
  operators: values.operators,
  automatic: isAppliedByServer(values) && old?.automatic,
});

/** Picking a database that Import has also fills in its address, so that another login on it needs only the user changed. */
function EnteredField({ entered }: { entered: readonly ConnectionSummary[] }): ReactNode {
  const [connection, setConnection] = useValue<string>('connection');
  const [, setKind] = useValue<EngineKind>('kind');
  const [, setUrl] = useValue<string>('url');
  const [catalog, setCatalog] = useValue<string>('catalog');
  const options = [
    { value: '', label: 'Enter an address' },
    ...entered.map(({ name, url }) => ({ value: name, label: `${name} (${url})` })),
  ];
  const pick = (name: string): void => {
    setConnection(name);
    const picked = entered.find((one) => one.name === name);
    if (!picked) return;
    setKind(picked.kind);
    setUrl(picked.url);
    if (!catalog) setCatalog(quotePart(picked.catalog ?? addressOf(picked).database));
  };
  const hint = connection
    ? 'It takes the address and password from Import. If that login may only read, choose “Enter an address” and change its user.'
    : 'Pick one that was entered on Import, or enter another.';
  return (
    <Field path="connection" label="Database" hint={hint}>
      {(control) => <Select {...control} value={connection} options={options} onChange={pick} />}
    </Field>
  );
}

function Connection({ old }: { old?: TargetSummary }): ReactNode {
  const { name, url, appliedBy } = ENGINES[useValue<EngineKind>('kind')[0]];
  const isPicked = useValue<string>('connection')[0] !== '';
  return (
    <>
      {!isPicked && (
        <>
          <SelectField name="kind" label="Engine" options={KINDS} />
          <TextField name="url" label="URL" placeholder={url.example} hint={url.hint} />
          <PasswordFields isKept={old?.hasPassword ?? false} />
        </>
      )}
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
            <TextField
              name={`${path}.schema`}
              label="Schema in Tagwarden"
              placeholder="In Tagwarden, such as finance:eu"
            />
            <TextField name={`${path}.as`} label="In the database" placeholder="In the database" />
          </>
        )}
      </RowsField>
      <TextField
        name="under"
        label="Outer schema"
        placeholder="Optional"
        hint="Only if the catalog names its schemas database:schema. Give the database that this target covers."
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

/** `entered` has the databases that were entered on Import. */
export function LinkDialog({
  old,
  entered,
}: {
  old?: TargetSummary;
  entered: readonly ConnectionSummary[];
}): ReactNode {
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
      {entered.length > 0 && <EnteredField entered={entered} />}
      <NameField
        name="catalog"
        label="Catalog"
        placeholder="Choose a catalog"
        kinds={['object']}
        types={['CATALOG']}
        hint="The catalog whose policies this database will enforce."
      />
      <Connection old={old} />
      <details open={Boolean(old)} className="border-t pt-3">
        <summary className="cursor-pointer font-medium">Logins, schema names and operators</summary>
        <div className="mt-3 space-y-4">
          <Names />
        </div>
      </details>
    </FormDialog>
  );
}

export function EditDialog({ name }: { name: string }): ReactNode {
  const { data, error } = useView('targetDefinition', { name }, { fresh: true });
  const connections = useView('connections', {}, { fresh: true });
  if (!data || !connections.data) return <UnreadDialog error={error ?? connections.error} />;
  return <LinkDialog old={data} entered={connections.data.own} />;
}
